"""The largest table that we take."""

from mdalib.errors import UserError

MOST_DISEASES, MOST_MICROBES, MOST_CELLS = 10_000, 100_000, 100_000_000
MOST_BYTES = 250_000_000


def check_size(diseases: int, microbes: int) -> None:
    """Refuse a matrix past the stated limits, before it is made."""
    if diseases > MOST_DISEASES or microbes > MOST_MICROBES or diseases * microbes > MOST_CELLS:
        raise UserError(
            f"{diseases:,} diseases x {microbes:,} microbes is past the limit of {MOST_DISEASES:,} diseases, "
            f"{MOST_MICROBES:,} microbes and {MOST_CELLS:,} cells; keep fewer, such as one rank or one site."
        )
