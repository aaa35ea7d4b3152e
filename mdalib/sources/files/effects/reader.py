"""Each row's effect in patients, and whether it is significant."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.sources.files.effects import orientation, terms, unused
from mdalib.sources.files.effects.groups import WHO, Comparison
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reading import Reading
from mdalib.sources.files.roles import NONE
from mdalib.sources.files.signs import NO, NOTHING, WAYS, YES
from mdalib.tables.cells import header_key

ASSUMED = (
    "The table does not say which way its effects go, so above 0 is taken as raised in patients. "
    "If that is wrong, give positive='controls'."
)
# Of a tool's several tests, the one that goes with its effect.
_PREFERRED = re.compile(r"[pPq]|(?i:.*individual|wi\..*)")


class Effects(NamedTuple):
    rows: pd.DataFrame  # `effect` in patients, `direction`, `p`, `q`, `tested` and `significant`, by line
    places: dict[str, int]  # of the columns that were used, by role
    sign: str  # how the sign was told
    is_turned: bool


def _find_columns(reading: Reading) -> None:
    given = reading.options.columns
    measures = sorted(("effect", "size", "ratio"), key=lambda role: given.get(role, NONE) == NONE)
    found = {role: [] if role == "size" and "effect" in given else reading.candidates(role) for role in measures}
    measure = next((role for role in measures if found[role]), "effect")
    if reading.diseases is None or found[measure] or reading.candidates("direction"):
        terms.in_rows(reading)
    reading.use(measure, terms.in_columns(reading, found[measure]))
    term = reading.term(reading.used[measure]) if measure in reading.used else ""
    for role in ("se", "q", "p", "raised_in", "direction", "association"):
        places = reading.candidates(role, vague=role != "association" or not {"p", "q"} & set(reading.used))
        places = places or (reading.candidates("log q") if role == "q" and role not in given else [])
        of_term = [place for place in places if reading.term(place) == term]
        best = [place for place in of_term if _PREFERRED.fullmatch(reading.title(place))] or of_term or places
        is_needed = role != "se" and (role != "p" or "q" not in reading.used)
        reading.use(role, best if is_needed or not best[1:] else [])
    of_term = [place for place in reading.unused if term and reading.term(place) == term]
    reading.account_for([place for place in of_term if describe(reading.title(place))[0] != "mean"])
    if "size" in reading.used and "raised_in" not in (*reading.used, *given):  # LEfSe's class
        reading.use("raised_in", reading.titled("group", header_key("class"))[:1])


def _as_written(reading: Reading) -> pd.Series | None:
    """The effects, with a ratio as its logarithm."""
    if "ratio" not in reading.used:
        role = next((role for role in ("effect", "size") if role in reading.used), None)
        return role and reading.numbers(role) - reading.numbers("null").fillna(0)
    values, as_effect = reading.numbers("ratio"), {"effect": reading.title(reading.used["ratio"])}
    mixed = values.between(0, 1, "neither") & (values < 0).any()
    reading.ask_about_cell("ratio", mixed, "is below 1 beside negative values", **{"these are logarithms": as_effect})
    with np.errstate(divide="ignore"):  # some write a halving as -2
        return np.log2(values.abs()) * np.where(values < 0, -1, 1)


def _check_it_has_a_sign(reading: Reading, effect: pd.Series) -> None:
    role = "size" if "size" in reading.used else "effect"
    title = reading.title(reading.used[role]) if role in reading.used else ""
    is_vague = role == "size" or header_key(title) in ("estimate", "effect", "effectsize")
    is_told = reading.turns or reading.is_stated or "direction" in reading.used or "effect" in reading.options.columns
    if is_vague and not is_told and not (effect < 0).any():
        choices = {"above 0 is raised": {"effect": title}, "above 1 is raised": {"ratio": title}}
        reading.table.ask(f"{title!r} has no negative value, so it may be a ratio or a size", choices)


def _turn(reading: Reading) -> tuple[pd.Series | int, str]:
    """1 or -1 for each row, so that above 0 is raised in patients; and a sentence on why."""
    groups, index, has_numbers = reading.options.groups, reading.table.body.index, reading.has_numbers()
    # ALDEx2's effect is its second group less its first.
    aldex = [title.removeprefix("rab.win.") for title in reading.table.header if title.startswith("rab.win.")]
    if len(aldex) == 2 and not reading.turns and not reading.is_stated:
        reading.offered.append(pair := Comparison(" vs ".join(aldex[::-1]), "", *aldex[::-1]))
        reading.turns[repr(pair.name)] = terms.settled(pair, groups.turn(pair), reading)
    if reading.is_stated:
        if groups.positive == "controls":
            reading.table.ask("the table says which group has more, so name the groups with cases= and not positive=.")
        return 1, ""
    if groups.positive:
        return groups.turn(Comparison("")) or 1, f"Above 0 is raised in {WHO[groups.positive]}, as you say."
    turns = pd.DataFrame(reading.turns, index).replace(0, np.nan)
    sources, turn = " and ".join(reading.turns), turns.max(axis=1).astype(float).fillna(1)
    if (turns.min(axis=1) < turns.max(axis=1)).any():
        reading.table.ask(f"{sources} disagree on the sign", groups.choices(Comparison("")))
    elif (turn == -1).all():
        return turn, f"Going by {sources}, above 0 is raised in controls, so the signs are turned round."
    elif "raised_in" not in reading.used:
        unused.against_the_sign(reading, has_numbers and not reading.turns)
    if not sources:
        return 1, ASSUMED if has_numbers or reading.diseases is None else ""
    others = ", but in some rows in controls, whose signs are turned round" if (turn < 0).any() else ""
    return turn, f"Going by {sources}, above 0 is raised in patients{others}."


def _check_adjusted(reading: Reading, rows: pd.DataFrame) -> None:
    """An adjusted value that makes a hit is not below its p-value, but for rounding and Storey's method."""
    hits = rows[rows["q"].between(0, reading.options.threshold, "neither") & rows["p"].notna()]
    below = hits["q"] < 0.5 * hits["p"]
    if "q" not in reading.options.columns and (below.mean() > 0.5 or (below & (hits["p"] > 0.1)).any()):
        q, p = (reading.title(reading.used[role]) for role in "qp")
        choices = {f"{p!r} is the adjusted one": {"q": p, "p": q}, f"{q!r} is right": {"q": q}}
        reading.table.ask(f"{q!r} is below {p!r}, which an adjusted p-value cannot be", choices, below.idxmax())


def _significant(reading: Reading, rows: pd.DataFrame, marked: pd.Series, unchanged: pd.Series) -> pd.Series:
    """Whether nothing speaks against a row. Records that are left out are accounted for."""
    test, is_measured = next((role for role in "qp" if role in reading.used), None), reading.has_numbers()
    said = {*reading.used, *(role for role in "pq" if role in reading.options.columns)}
    against = {"left unmarked where others are marked": (marked == NOTHING) & marked.isin([YES, NO]).any()}
    against["marked as not associated"] = (marked == NO) | unchanged | (rows["effect"] == 0)
    if test:
        title = reading.title(reading.used[test])
        against[f"{title!r} is not below {reading.options.threshold:g}"] = rows[test] >= reading.options.threshold
        # A tool leaves it empty where it made no test; a reviewer, where a paper gave none.
        against[f"{title!r} is missing"] = rows[test].isna() & (is_measured or test == "q")
    elif is_measured and not (said & {"direction", "association", "raised_in", "p", "q"}):
        choices = {"every row is a finding": {"q": NONE}} | reading.could_be("q") | reading.could_be("association")
        reading.table.ask("no column says which rows are significant", choices)
    significant = rows["tested"].copy()
    for reason, failed in against.items():
        reading.ledger.add("rows", "dropped", reason, (significant & failed).sum() * (reading.diseases is not None))
        significant &= ~failed
    return significant


def effects(reading: Reading, features: pd.Series | None = None) -> Effects:
    """`features` tells the rows of one study's results apart. What is open is left in the table's questions."""
    reading.use("error", reading.titled("error") if reading.titled("metadata") else [])
    reading.use("null", reading.titled(header_key("null_hypothesis")))  # MaAsLin3 tests against it, and not against 0
    _find_columns(reading)
    if features is not None:
        unused.groupings(reading, features)
    rows = pd.DataFrame({role: reading.numbers(role) for role in ("p", "q")})
    _check_adjusted(reading, rows)
    effect, unchanged = orientation.signed(_as_written(reading), reading)
    test = rows["q"].fillna(rows["p"])
    unused.roles(reading, test)
    marked = pd.Series(NOTHING, rows.index, dtype=object)
    if "association" in reading.used:
        marked = orientation.words(reading, "association")[0]
    effect = effect.fillna(marked.map(WAYS).astype(float))
    _check_it_has_a_sign(reading, effect)
    turn, sign = _turn(reading) if effect.notna().any() else (1, "")
    terms.check_all_were_used(reading)

    failed = reading.labels(reading.used["error"]) != "" if "error" in reading.used else unchanged & False
    absent = (reading.numbers("se") == 0) & (test == 0)  # ANCOM-BC's structural zero
    reading.ledger.add("rows", "dropped", "the model could not be fitted", failed.sum())
    reading.ledger.add("rows", "dropped", "absent from a group, so the effect has no direction", absent.sum())
    rows = rows.assign(effect=turn * effect).mask(failed | absent)
    is_blank = rows[["p", "q"] if {"p", "q"} & set(reading.used) else ["effect"]].isna().all(axis=1) & ~unchanged
    # LEfSe and its like write nothing for a taxon that they tested and did not find.
    rows["tested"] = ~(failed | absent | (is_blank & (features is not None and not reading.is_stated)))
    rows["direction"] = np.sign(rows["effect"]).map({1: INCREASE, -1: DECREASE}).astype("str")
    rows["significant"] = _significant(reading, rows, marked, unchanged)
    return Effects(
        rows, reading.used, " ".join([sign, *dict.fromkeys(reading.told[:4])]).strip(), bool(np.any(turn < 0))
    )
