"""All that a table says of its sign: contrasts, direction words, the group with more, and the groups' means."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from mdalib import text
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.sources.files import signs
from mdalib.sources.files.effects import terms
from mdalib.sources.files.effects.groups import OF_CONTROLS, Comparison, comparison, side_of
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reading import Reading
from mdalib.sources.files.roles import NONE
from mdalib.sources.files.signs import NO, WAYS, sign
from mdalib.tables.cells import as_text, each, number

CLEAR = 0.75  # the share of the effects that the groups' means must agree with; adjusted models need not always
_OF_A_GROUP = re.compile(
    r"(?i)(?P<word>.+?)[ _](?:in|(?P<against>than(?: in)?|vs\.?|compared to|compared with|relative to))[ _]"
    r"(?P<group>.+?)(?: (?:than|vs|compared|relative) .*)?|(?P<before>.+?)[ _-](?P<after>enriched|depleted)"
)


def _side_of_each(named: list[str], reading: Reading, disease: str = "") -> dict[str, int]:
    """1 for the patients, -1 for the controls, and 0 for a third group, which says nothing of these two."""
    groups = reading.options.groups.by_name()
    reading.offered += [Comparison(name, raised=name) for name in named]
    if cases := [name for name in named if text.fold(name) in (text.fold(groups.cases or ""), text.fold(disease))]:
        return {name: -1 if groups.side(name) == -1 or len(named) == 2 else 0 for name in named} | {cases[0]: 1}
    if not groups.given() and set(map(side_of, named)) == {-1}:  # the controls, however they are spelt
        return dict.fromkeys(named, -1)
    if named[2:]:
        choices = {f"{name!r} is the patients": {"cases": name} for name in named if side_of(name) != -1}
        reading.table.ask(f"the table has the groups {', '.join(map(repr, named[:12]))}", choices)
    if not 0 < len(named) < 3:
        return {}
    pair = Comparison("", "", *named)  # a group that has no hit does not show
    turn = terms.settled(pair, groups.turn(pair), reading)
    return dict(zip(named, (turn, -turn), strict=False))


def _sides(classes: pd.Series, reading: Reading, every: Iterable[str] = ()) -> pd.Series:
    """The side of the group that each row names. In a table of records, each disease has its own groups."""
    sides = pd.Series(np.nan, classes.index)
    for disease, own in [("", classes)] if reading.diseases is None else classes.groupby(reading.diseases):
        side = _side_of_each(sorted({*own, *every} - {""}), reading, str(disease))
        sides[own.index] = own.map(side).astype(float)
        reading.told += [
            f"{name!r} is the {'patients' if way > 0 else 'controls'}." for name, way in side.items() if way
        ]
    return sides


def _word_and_group(cell: object) -> tuple[object, str]:
    """The change that a cell gives, and in which group: "higher than controls" is a decrease in the controls."""
    found = _OF_A_GROUP.fullmatch(as_text(cell))
    if not found or not (way := WAYS.get(sign(found["word"] or found["after"]))):
        return cell, ""
    return INCREASE if (way > 0) != bool(found["against"]) else DECREASE, found["group"] or found["before"]


def words(reading: Reading, role: str) -> tuple[pd.Series, pd.Series]:
    """What a column of words says of each row; and the group that it says it of, as in "Lower in CD"."""
    split = each(reading.table.body[reading.used[role]], _word_and_group)
    cells, title = split.str[0].astype(object), reading.title(reading.used[role])
    numbers = each(cells, number).astype(float)
    if role == "direction":  # here a sign says which way, and any other number is an effect or a code
        coded = numbers.notna() & ~numbers.isin([-1, 1]) & ((numbers != 0) | ~(numbers == -1).any())
        choices = {"above 0 is raised": {"effect": title}, "above 1 is raised": {"ratio": title}}
        reading.ask_about_cell(role, coded, "is a number", **choices)
        cells = cells.mask(coded, "")
    said = signs.of_cells(cells, reading.table, reading.options.dash, role)
    known = "increase, decrease or no change" if role == "direction" else "yes or no"
    reading.ask_about_cell(role, said.isna(), f"is no {role} that we know, so write {known}")
    return said.fillna(""), split.str[1]


def _means(reading: Reading) -> pd.DataFrame:
    """A column for each group, where the table gives their means, or else their prevalences."""
    groups, by_statistic = reading.options.groups, defaultdict[str, dict](dict)
    for place in sorted(reading.unused, key=lambda place: "prevalence" in reading.title(place).casefold()):
        title, (role, group) = reading.title(place), describe(reading.title(place))
        is_known = groups.side(group) is not None
        if (role == "mean" and group not in ("", "all")) or (not role and (is_known or "size" in reading.used)):
            values = each(reading.table.body[place], lambda cell: number(re.split("[ ±%(]", str(cell))[0])).astype(
                float
            )
            are_sizes = not role and (values % 1 == 0).all() and (reading.diseases is not None or title.endswith("s"))
            if values.nunique() >= min(2, len(values)) and not are_sizes and (is_known or reading.diseases is None):
                by_statistic[title.replace(group, "")][group] = values
    means = pd.DataFrame(next((columns for columns in by_statistic.values() if len(columns) > 1), {}))
    compared = [group for group in means if groups.side(group) == -1 or group == groups.cases]
    known = compared if groups.cases in compared else [group for group in means if groups.side(group)]
    return means[known] if known[1:] else means


def _set_beside(effect: pd.Series, stated: pd.Series, role: str, reading: Reading) -> pd.Series:
    """The effects, given the directions in patients that the table states. They show which way the effects go."""
    agree = (np.sign(effect) * stated).replace(0, np.nan).dropna()
    share = np.average(agree > 0, weights=effect[agree.index].abs().rank()) if len(agree) else 0.5
    is_size = "size" in reading.used or not {"effect", "ratio", "direction"} & set(reading.used)
    is_signed, is_sure = (effect < 0).any(), role in reading.used
    if not is_size and max(share, 1 - share) >= (CLEAR if is_signed and not is_sure else 1 - 1e-9):
        reading.turns[repr(reading.title(reading.used[role])) if is_sure else role] = 1 if share > 0.5 else -1
    elif (is_size or not is_signed) and (len(agree) or is_sure):  # the effects are only sizes
        if (
            role == "raised_in"
            and "size" in reading.used
            and (blank := stated.isna() & effect.notna() & stated.notna().any()).any()
        ):
            reading.table.ask("the row has a score but no group; fill it in.", line=blank.idxmax())
        reading.turns, reading.is_stated = {}, True
        return stated * effect.abs().fillna(1)
    elif is_sure and len(agree):
        _ask_which_is_right(reading, role)
    return effect


def _ask_which_is_right(reading: Reading, role: str) -> None:
    measure = next(own for own in ("effect", "ratio", "size", "direction") if own in reading.used)
    one, other = reading.title(reading.used[measure]), reading.title(reading.used[role])
    choices = {f"{other!r} is right": {measure.replace("size", "effect"): NONE}, f"{one!r} is right": {role: NONE}}
    reading.table.ask(f"{one!r} goes against {other!r}", choices)


def signed(effect: pd.Series | None, reading: Reading) -> tuple[pd.Series, pd.Series]:
    """The effects as the table has them, with what turns them in `reading.turns`; and the rows marked as unchanged."""
    ones = pd.Series(1.0, reading.table.body.index)
    unchanged, stated = ones == 0, {}
    if "direction" in reading.used:
        (said, groups), title = words(reading, "direction"), reading.title(reading.used["direction"])
        way, unchanged = said.map(WAYS).astype(float), said == NO
        of_title = comparison(describe(title)[1])
        title_names_a_group = any(map(reading.options.groups.side, of_title.groups)) or OF_CONTROLS.search(title)
        if (groups != "").any():
            stated["direction"] = way * _sides(groups, reading).mask(groups == "", 1)
        elif title_names_a_group:  # "Change in controls"
            reading.offered.append(of_title)
            stated["direction"] = way * terms.settled(of_title, reading.options.groups.turn(of_title), reading)
        elif effect is None or not ((effect < 0).any() or (reading.turns and not (way > 0).any())):
            effect = way if effect is None else way.fillna(np.nan if (way < 0).any() else 1) * effect.fillna(1)
        elif (way * effect < 0).any():  # bare words are relative to the contrast, as the effect is
            _ask_which_is_right(reading, "direction")
        else:
            effect = effect.fillna(way)
    if "raised_in" in reading.used:
        stated["raised_in"] = _sides(reading.labels(reading.used["raised_in"]), reading)
    for role, directions in stated.items():
        effect = _set_beside(ones * np.nan if effect is None else effect, directions, role, reading)
    if not stated and (means := _means(reading)).size:
        is_clear = means.shape[1] == 2 and reading.options.groups.by_name().turn(Comparison("", "", *means))
        if is_clear or "size" in reading.used or not (reading.turns or reading.options.groups.positive):
            highest = means.eq(means.max(axis=1), axis=0)
            sides = _sides(highest.idxmax(axis=1).where(highest.sum(axis=1) == 1, ""), reading, means.columns)
            effect = _set_beside(ones if effect is None else effect, sides, "the groups' means", reading)
    return ones * np.nan if effect is None else effect, unchanged
