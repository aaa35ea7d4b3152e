"""One term's effects and their significance, from each tool's layout. Headers decide which layout it is."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdalib.errors import UserError, how
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.changes import numbers_of
from mdalib.sources.files.roles import NONE, Options, key
from mdalib.sources.files.signs import NO, sign
from mdalib.sources.results.columns import find, labels, with_role
from mdalib.sources.results.groups import Groups
from mdalib.sources.results.terms import TERM_COLUMN, from_columns, from_rows, sign_of_title
from mdalib.tables.cells import each, header_key
from mdalib.tables.sheets import Table

_RAISED_IN = re.compile(r"(?i)(?:enriched|higher|increased|elevated|more abundant|up) in (.+)")
_CLASSES = ("highestclass", "classwithhighestmean", "enrichgroup", "group", "class")
_SIZES = ("lda", "ldascore", "eflda", "logldascore", "logarithmicldascore")
_VAGUE = ("estimate", "effect", "effectsize", *_SIZES)
LEFSE_HEADER = ["taxon", "highest mean", "highest class", "LDA score", "p"]


@dataclass(frozen=True)
class Effects:
    """`rows` has `effect` (above 0 is raised in patients), `p`, `q` and `passed`, by line of the table."""

    rows: pd.DataFrame
    columns: dict[str, str]
    told: str


def is_header(row: list[str], options: Options) -> bool:
    """Whether a row has a column of effects, or of tests."""
    roles = ("effect", "ratio", "q", "p", "direction", "raised_in")
    named = any(options.candidates(row, role) for role in roles) or set(_SIZES) & set(map(header_key, row))
    return sum(map(bool, row)) > 1 and bool(named or any(map(TERM_COLUMN.fullmatch, row)))


def _measured(table: Table, options: Options) -> tuple[pd.Series, str] | None:
    """The effects as written, with a ratio as its logarithm; and their header."""
    effect, ratio = with_role(table, "effect", options), with_role(table, "ratio", options)
    if effect is None and "effect" not in options.columns:
        titled = [at for at, own in enumerate(table.header) if re.match(r"(?i)log\d*[\W_]?(fc|fold)", own)]
        effect = find(table, ("effect", *_SIZES)) if len(titled) != 1 else titled[0]
    if effect is not None and "ratio" not in options.columns:
        return numbers_of(table, effect, "effect"), table.header[effect]
    if ratio is None:
        return None
    values = numbers_of(table, ratio, "ratio")
    if (values < 0).any() and values.between(0, 1, "neither").any():
        title = table.header[ratio]
        raise table.error(
            table.line, f"{title!r} has negative values; if it is a logarithm, give {how('effect', title)}."
        )
    with np.errstate(divide="ignore"):  # some write a halving as -2
        return np.log2(values.abs()) * np.where(values < 0, -1, 1), table.header[ratio]


def _stated_signs(table: Table, groups: Groups, options: Options, title: str) -> tuple[pd.Series, str] | None:
    """Each row's sign, where a column names the group with more of it, or says "up" and "down"."""
    place = with_role(table, "raised_in", options)
    if place is None and header_key(title) in _SIZES and "raised_in" not in options.columns:
        is_a_rank = find(table, ("phylum", "order")) is not None
        place = find(table, _CLASSES[:-1] if is_a_rank else _CLASSES)
    if place is not None:
        classes = labels(table, place)
        signs, told = groups.of_classes(sorted(set(classes) - {""}))
        return classes.map(signs).astype(float), told
    if (place := with_role(table, "direction", options)) is None:
        return None
    cells = labels(table, place)
    if (raised_in := cells.str.extract(_RAISED_IN)[0]).count() == (cells != "").sum() > 0:
        signs, told = groups.of_classes(sorted(raised_in.dropna().unique()))
        return raised_in.map(signs).astype(float), told
    said = each(table.body[place], sign)
    if said.isna().any():
        cell = table.body.at[said.isna().idxmax(), place]
        raise table.error(said.isna().idxmax(), f"{cell!r} is no direction; write up or down, in patients.")
    turn, told = sign_of_title(table.header[place], groups)
    return turn * said.map({INCREASE: 1, DECREASE: -1, NO: 0}).astype(float), told


def effects(table: Table, term: str | None, groups: Groups, options: Options, ledger: Ledger) -> Effects:
    """One term's effects, turned so that above 0 is raised in patients."""
    turn, told = 0, ""
    has_term_columns = any(TERM_COLUMN.fullmatch(own) and key(own) != "lfcse" for own in table.header)
    if has_term_columns and "effect" not in options.columns:
        options, turn, told = from_columns(table, term, groups, options)
    elif long := from_rows(table, term, groups, ledger):
        table, turn, told = long
    elif term is not None:
        raise UserError(f"{table.label} has no terms; leave out term={term!r}.")

    measured = _measured(table, options)
    effect, title = measured or (pd.Series(1.0, table.body.index), "")
    stated = _stated_signs(table, groups, options, title)
    aldex = [own.removeprefix("rab.win.") for own in table.header if own.startswith("rab.win.")]
    if stated:
        if ((stated[0] * effect < 0).any() and (stated[0] * effect > 0).any()) and (effect < 0).any():
            raise table.error(table.line, f"{title!r} goes against the stated directions; give {how('effect', NONE)}.")
        effect, told = stated[0] * effect.abs().fillna(1), stated[1]
    elif not measured:
        raise table.error(table.line, f"there is no column of effects; name it with {how('effect', 'COLUMN')}.")
    elif not (effect < 0).any() and not (turn or aldex) and key(title) in _VAGUE and "effect" not in options.columns:
        advice = f"if above 0 is raised give {how('effect', title)}, and if above 1 is, ratio={title!r}"
        raise table.error(table.line, f"{title!r} has no negative value, so it may be a ratio or a size; {advice}.")
    if not stated:
        if not turn:  # ALDEx2's effect is its second group less its first
            turn, told = groups.of_two(aldex[1], aldex[0]) if len(aldex) == 2 else sign_of_title(title, groups)
        effect = turn * effect

    rows, columns = pd.DataFrame({"effect": effect, "p": np.nan, "q": np.nan, "passed": True}), {"effect": title}
    for role in ("p", "q"):
        if (place := with_role(table, role, options)) is not None:
            rows[role], columns[role] = numbers_of(table, place, role), table.header[place]
    if not {"p", "q"} & {*columns, *options.columns} and not stated:
        advice = f"name one with {how('q', 'COLUMN')}, or if every row is a hit, give q='none'"
        raise table.error(table.line, f"no column says which rows are significant; {advice}.")
    if "association" in options.columns and (place := with_role(table, "association", options)) is not None:
        rows["passed"], columns["association"] = each(table.body[place], sign) != NO, table.header[place]
    if (place := find(table, ("error",))) is not None and find(table, ("model",)) is not None:  # MaAsLin3
        rows = ledger.drop(rows, labels(table, place) != "", "the model could not be fitted")
    return Effects(rows, columns, told)
