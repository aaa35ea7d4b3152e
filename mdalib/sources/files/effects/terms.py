"""Which comparison is the disease's, in tables with a column or a row for each."""

import re
from dataclasses import replace

import pandas as pd

from mdalib import text
from mdalib.errors import unknown
from mdalib.sources.files.effects.groups import Comparison, comparison, side_of, versus
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reading import Reading
from mdalib.tables.cells import header_key

_TERMS = ("metadata", "term", "covariate", "variable", "predictor", "parameter", "coefname", "numerator")


def _as_typed(own: Comparison, group: str) -> Comparison:
    """A group that the user has typed shows where a variable ends and its level starts, if the names do not."""
    at_its_end = re.compile(rf".*(?:[_. ]|[a-z](?=[A-Z\d]))(?i:{re.escape(group)})")
    if not own.raised and own.name.endswith(group):
        return Comparison(own.name, own.name.removesuffix(group), group)
    sides = own.raised, own.reference
    raised, reference = (group if at_its_end.fullmatch(name) and not side_of(name) else name for name in sides)
    return Comparison(own.name, own.variable, raised, reference)


def _against_controls(found: list[Comparison], reading: Reading) -> list[Comparison]:
    """Where the controls are a level of their own, the model's other levels are compared with other patients."""
    side = reading.options.groups.side
    healthy = {own.variable for own in found if not own.reference and side(own.raised) == -1}
    return [own for own in found if own.reference or own.variable not in healthy or side(own.raised) == -1]


def choose(found: list[Comparison], reading: Reading, are_numbers: bool = False) -> Comparison:
    """The comparison that the options mean. `are_numbers` says that a term without a level surely has none."""
    groups, terms = reading.options.groups, reading.options.terms
    found = [own for own in found if "intercept" not in own.name.casefold()] or found
    found = [own for own in found if not re.search("[^:]:[^:]", own.name) or text.fold(own.name) in terms] or found
    for group in groups.given():
        if not any(own.has(group) for own in found):
            found = [_as_typed(own, group) for own in found]
    reading.offered += found
    in_full = [own for own in found if text.fold(own.name) in terms]
    named = in_full or [own for own in found if text.fold(own.variable) in terms]
    left = wanted = named or found
    for group in groups.given():
        left = [own for own in left if own.has(group)] or left
    if groups.given() and len(left) < len(wanted):
        left = [own for own in left if not own.reference or -1 in map(groups.side, own.groups)] or left
    valid = _against_controls(found, reading)
    usable = [own for own in left if own in valid]
    chosen = (usable or left)[0]
    turn = groups.turn(chosen, bool(named) and (are_numbers or bool(chosen.raised)))
    if turn is None and in_full and found[1:] and chosen.raised and not chosen.reference and not side_of(chosen.raised):
        turn = 1  # of several levels, the user has named the disease's
    if len(usable) != 1 or (left[1:] and not groups.given()):
        _ask_which(left if usable else found, valid, reading)
    elif turn := settled(chosen, turn, reading):
        reading.turns[repr(chosen.name)] = turn
    return chosen


def settled(chosen: Comparison, turn: int | None, reading: Reading) -> int:
    """What a comparison says of the sign. If that is unclear, it asks, and the reading goes on with 1."""
    groups, named = reading.options.groups, text.in_a_list(list(map(repr, chosen.groups)) or [""])
    lacking = [group for group in groups.given() if not chosen.has(group)]
    # One group that is not there can be a model's reference, if the level that is there is plainly the other side.
    is_reference = not chosen.reference and groups.side(chosen.raised) == (-1 if groups.cases in lacking else 1)
    if named and lacking and not (is_reference and len(lacking) == 1):
        reading.table.ask(f"there is no group {lacking[0]!r}, only {named}", groups.choices(chosen))
    elif turn is None:
        problem = f"who the patients are, from {named}" if named else f"which group {chosen.name!r} stands for"
        reading.table.ask(f"cannot tell {problem}", groups.choices(chosen))
    return 1 if turn is None else turn


def _ask_which(listed: list[Comparison], usable: list[Comparison], reading: Reading) -> None:
    groups, choices = reading.options.groups, {}
    variables = list(dict.fromkeys(own.variable or own.name for own in listed))
    levels = list(dict.fromkeys(own.raised for own in listed))
    if variables[1:] or listed[0].reference:
        problem = f"the table has the terms {', '.join(map(repr, variables[:12]))}"
    elif healthy := [own.raised for own in listed if not own.reference and groups.side(own.raised) == -1]:
        problem = f"{healthy[0]!r} is not the reference, so the other levels are compared with other patients"
    else:
        problem = f"the table has the groups {', '.join(map(repr, levels[:12]))}, so name the patients with cases="
    for own in sorted((own for own in listed if own in usable), key=lambda own: not groups.turn(own)):
        if groups.turn(own) is not None:
            choices[f"{own.name!r} is the one to read"] = {"term": own.name}
        else:
            ways = groups.choices(own).items()
            choices |= {f"{own.name!r} is the one, and {case}": {"term": own.name} | way for case, way in ways}
    reading.table.ask(problem, choices)
    reading.turns[repr(listed[0].name)] = 0  # so that the sign is not asked for again


def in_columns(reading: Reading, effects: list[int]) -> list[int]:
    """Of a table's columns of effects, those of the disease's term. The other terms' columns are set aside."""
    terms = {place: reading.term(place) for place in effects}
    if reading.options.columns.keys() & {"effect", "ratio"}:  # a column that the user names may be called anything
        terms = {place: term for place, term in terms.items() if comparison(term).groups}
    if not terms or not all(terms.values()):
        return [place for place in effects if not terms.get(place)]
    chosen = choose([comparison(term) for term in dict.fromkeys(terms.values())], reading).name
    others = set(terms.values()) - {chosen}
    reading.account_for([place for place in reading.unused if reading.term(place) in others])
    return [place for place, term in terms.items() if term == chosen]


def in_rows(reading: Reading) -> None:
    """Keep the rows of the disease's term. A table of records keeps every comparison of patients with controls."""
    of_model, is_study = reading.titled(*_TERMS), reading.diseases is None
    contrasts = reading.titled("contrast", "comparison") if is_study else []
    unnamed = [place for place in reading.unused if describe(reading.title(place))[0] != "direction"]
    contrasts += [place for place in unnamed if _holds_contrasts(reading.sample(place)[:20])]
    for place in dict.fromkeys([*of_model, *contrasts]):
        names, value = reading.labels(place), reading.titled("value")
        if is_maaslin := header_key(reading.title(place)) == "metadata" and bool(value):
            variables, levels = names, reading.labels(value[0])
            levels = levels.where(levels != variables, "")  # a number has its own name for a level
            names = variables + levels
            found = dict(zip(names, map(Comparison, names, variables, levels), strict=True))
            reading.account_for(value + reading.titled("name"))
        else:
            found = {name: comparison(name) for name in names.unique()[:1000]}
        reading.account_for([place])
        if not (listed := [own for name, own in found.items() if name]):
            continue
        turns = names.map({own.name: reading.options.groups.turn(own) for own in _against_controls(listed, reading)})
        if not is_study and not reading.options.terms and (place not in of_model or turns.notna().all()):
            _for_each_row(reading, place, turns.astype(float), names)
        else:
            chosen = choose(listed, reading, is_maaslin).name
            keep(reading, names == chosen, "of other terms")


def _holds_contrasts(cells: list[str]) -> bool:
    contrasts = [own for cell in cells if len(cell) < 80 and (own := versus(cell)) and own.reference]
    return 2 * len(contrasts) > len(cells) and any(side_of(group) for own in contrasts for group in own.groups)


def _for_each_row(reading: Reading, place: int, turns: pd.Series, names: pd.Series) -> None:
    if (unclear := turns.isna() & (names != "")).any():
        problem = f"cannot tell who the patients are in {names[unclear].iloc[0]!r}, under {reading.title(place)!r}"
        reading.table.ask(problem, {"every change is that of the patients": {"positive": "cases"}}, unclear.idxmax())
    reading.turns[repr(reading.title(place))] = turns.fillna(0)


def keep(reading: Reading, rows: pd.Series, why_not: str) -> None:
    reading.table = replace(reading.table, body=reading.ledger.drop(reading.table.body, ~rows, why_not))


def check_all_were_used(reading: Reading) -> None:
    """A term or a group that the table does not have is a mistake, however well the rest can be read."""
    names = [name for own in reading.offered for name in own if name]
    for term in (term for term in reading.options.terms if term not in map(text.fold, names)):
        nearest = unknown("term", term, names) if names else f"the table has no terms, so leave out term={term!r}."
        raise reading.table.error(reading.table.line, str(nearest))
    if reading.options.groups.given() and not any(own.raised or own.reference for own in reading.offered):
        reading.table.ask("the table names no group", reading.options.groups.choices(Comparison("")))
