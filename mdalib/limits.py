"""The largest table that we take."""

from mdalib.errors import UserError

MOST_DISEASES, MOST_MICROBES, MOST_CELLS = 10_000, 100_000, 100_000_000
MOST_ROWS, MOST_RESULTS = 10_000_000, 1_000_000  # one study's results have a row for each taxon and term
MOST_BYTES = 250_000_000
MOST_UNPACKED = 2_000_000_000  # a workbook is a zip of XML, at some 30 bytes a cell


def check_size(diseases: int, microbes: int, *, at_least: bool = False) -> None:
    """Refuse a matrix past the stated limits, before it is made."""
    if diseases > MOST_DISEASES or microbes > MOST_MICROBES or diseases * microbes > MOST_CELLS:
        size = f"{'At least ' if at_least else ''}{diseases:,} diseases x {microbes:,} microbes"
        limit = f"{MOST_DISEASES:,} diseases, {MOST_MICROBES:,} microbes and {MOST_CELLS:,} cells"
        raise UserError(f"{size} is past the limit of {limit}; keep fewer, such as one rank or one site.")


def check_table(name: str, most_rows: int, rows: int, cells: int = 0, characters: int = 0) -> None:
    """Refuse a table past the stated limits, which are the same for every format."""
    limits = {"rows": (rows, most_rows), "cells": (cells, MOST_CELLS), "characters": (characters, MOST_BYTES)}
    for unit, (size, most) in limits.items():
        if size > most:
            raise UserError(f"{name} is past the limit of {most:,} {unit}; keep less of it, such as one rank.")


def check_bytes(name: str, size: int) -> None:
    """Refuse a file past the stated limit, before it is read."""
    if size > MOST_BYTES:
        raise UserError(f"{name} has {size / 1e6:,.0f} MB, past the limit of {MOST_BYTES / 1e6:.0f} MB.")
