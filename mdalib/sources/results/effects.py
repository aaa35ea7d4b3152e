"""One term's effects and their significance, from each tool's layout. Headers decide which layout it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mdalib import text
from mdalib.errors import UserError, how, unknown
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.changes import numbers_of
from mdalib.sources.files.roles import NONE, Options, key
from mdalib.sources.files.signs import NO, sign
from mdalib.sources.results.groups import Groups, split_term
from mdalib.tables.cells import as_text, each, header_key
from mdalib.tables.sheets import Table

# A column for each term: ANCOM-BC's "lfc_groupPD", LinDA's "groupPD.log2FoldChange", ALDEx2's "groupPD:Est".
_WIDE = re.compile(r"(?:lfc|beta)[_.](?P<after>.+)|(?P<before>.+)(?:\.log2FoldChange|[:.]Est)")
_WIDE_TESTS = {
    "q": ("q_{}", "q_val.{}", "q_val_{}", "{}.padj", "{}:pval.padj", "{}:pval.holm"),
    "p": ("p_{}", "p_val.{}", "p_val_{}", "{}.pvalue", "{}:pval"),
}
_VERSUS = re.compile(
    r"(?i)(?:.*[(\[:] ?|.*(?:fc|change)[ _.])?(.+?)(?:[ _.-](?:vs?\.?|versus)[ _.-]|(?-i:vs(?=[A-Z]))| ?/ ?)(.+?)[)\]]?"
)
_A_GROUPING = re.compile(r"(?i)(disease|case|study)?[_. ]?(group|status|state|diagnosis|condition|phenotype|dx)")
_RAISED_IN = re.compile(r"(?i)(?:enriched|higher|increased|elevated|more abundant|up) in (.+)")
_TERMS = ("metadata", "term", "covariate", "variable", "predictor", "contrast", "comparison", "disease", "condition")
_CLASSES = ("highestclass", "classwithhighestmean", "enrichgroup", "group", "class")
_SIZES = ("lda", "ldascore", "eflda", "logldascore", "logarithmicldascore")
_VAGUE = ("estimate", "effect", "effectsize", *_SIZES)
# Where a tool gives several tests, the one that goes with its effect.
_PREFERRED = {"q": ("qval_individual", "wi.eBH", "we.eBH"), "p": ("pval_individual", "wi.ep", "we.ep")}
LEFSE_HEADER = ["taxon", "highest mean", "highest class", "LDA score", "p"]


@dataclass(frozen=True)
class Effects:
    """`rows` has `effect` (above 0 is raised in patients), `p`, `q` and `passed`, by line of the table."""

    rows: pd.DataFrame
    columns: dict[str, str]
    told: str


def _find(table: Table, keys: tuple[str, ...]) -> int | None:
    found = [header_key(title) for title in table.header]
    return next((found.index(own) for own in map(header_key, keys) if own in found), None)


def _cells(table: Table, place: int) -> pd.Series:
    return each(table.body[place], lambda cell: "" if cell in ("NA", "-") else as_text(cell))


def _place(table: Table, role: str, options: Options) -> int | None:
    """The column with a role: the one that an option names, or the one whose header fits."""
    found = options.candidates(table.header, role)
    if role in options.columns:
        if not found and options.columns[role].casefold() != NONE:
            raise unknown("column", options.columns[role], table.header)
    elif (preferred := _find(table, _PREFERRED.get(role, ()))) is not None:
        return preferred
    elif len(found) > 1 and role != "p":
        one, other = (table.header[place] for place in found[:2])
        raise table.error(table.line, f"both {one!r} and {other!r} could be the {role}; give {how(role, one)}.")
    return next(iter(found), None)


def is_header(row: list[str], options: Options) -> bool:
    """Whether a row has a column of effects, or of tests."""
    roles = ("effect", "ratio", "q", "p", "direction", "raised_in")
    named = any(options.candidates(row, role) for role in roles) or set(_SIZES) & set(map(header_key, row))
    return sum(map(bool, row)) > 1 and bool(named or any(map(_WIDE.fullmatch, row)))


def _main_terms(terms: Iterable[str], asked: str | None) -> list[str]:
    """Without the intercept, and without interactions that were not asked for."""
    return [own for own in terms if own and "intercept" not in own.casefold() and (":" not in own or own == asked)]


def _one_term(terms: list[str], term: str | None, label: str) -> str:
    if term is not None:
        for own in (own for own in terms if text.fold(own) == text.fold(term)):
            return own
        raise unknown("term", term, terms)
    if len(terms) > 1:
        listed = ", ".join(map(repr, terms[:12]))
        raise UserError(f"{label} has the terms {listed}; choose the disease's with {how('term', 'TERM')}.")
    return terms[0]


def _term_and_level(
    terms: dict[str, tuple[str, str]], term: str | None, groups: Groups, is_number: bool = False
) -> tuple[str, int, str]:
    """Which of a model's coefficients is meant, and its sign. `terms` gives each one's variable and level.

    `is_number` says that a variable without a level is surely a number, and not one whose level we failed to see.
    """
    typed = text.fold(term or "")
    named = [own for own in terms if text.fold(own) == typed and terms[own][1]]
    variable = terms[named[0]][0] if named else _one_term(list(dict(terms.values())), term, groups.label)
    levels = {level: own for own, (of, level) in terms.items() if of == variable}
    if "" in levels:  # a number, or groups coded as 0 and 1
        if not (groups.positive or is_number or _A_GROUPING.fullmatch(variable)):
            raise UserError(
                f"{groups.label}: cannot tell which group {variable!r} stands for; give positive='cases' if above 0 "
                "is raised in patients, and positive='controls' if not."
            )
        turn, told = groups.unnamed()
        return levels[""], turn, f"The term is {variable!r}. {told}"
    if named and len(levels) > 1 and not groups.given():
        groups = replace(groups, cases=terms[named[0]][1])
    level, turn, told = groups.of_levels(variable, list(levels))
    return levels[level], turn, f"The term is {variable!r}. {told}"


def _wide(table: Table, term: str | None, groups: Groups, options: Options) -> tuple[Options, int, str]:
    """The options that name one term's columns."""
    found = {own["after"] or own["before"]: own[0] for own in map(_WIDE.fullmatch, table.header) if own}
    terms = {own: split_term(own) for own in _main_terms(found, term)}
    if not terms:
        raise table.error(table.line, "the model has only an intercept.")
    for own in terms:  # what the user has typed shows where the variable ends, if the name does not
        for level in (level for level in groups.given() if own.casefold().endswith(level.casefold())):
            terms[own] = own[: -len(level)].rstrip("_. "), level
        if term and own.casefold().startswith(term.casefold()) and len(own) > len(term) and not terms[own][1]:
            terms[own] = term, own[len(term) :].lstrip("_. ")
    chosen, turn, told = _term_and_level(terms, term, groups)
    columns = {"effect": found[chosen], "q": NONE, "p": NONE}
    for role, titles in _WIDE_TESTS.items():
        for title in {title.format(chosen) for title in titles} & set(table.header):
            columns[role] = title
    if f"passed_ss_{chosen}" in table.header:  # ANCOM-BC2's check that the result does not hang on the pseudo-count
        columns["association"] = f"passed_ss_{chosen}"
    if columns["q"] == columns["p"] == NONE and "q" not in options.columns:
        raise table.error(table.line, f"{chosen!r} has no q-value of its own; name one with {how('q', 'COLUMN')}.")
    return replace(options, columns=columns | options.columns), turn, told


def _long(table: Table, term: str | None, groups: Groups, ledger: Ledger) -> tuple[Table, int, str] | None:
    """One term's rows, in a table with a row for each term."""
    places = [place for own in _TERMS if (place := _find(table, (own,))) is not None]
    if not places:
        return None
    place = max(places, key=lambda own: _cells(table, own).nunique() > 1)
    variables, value = _cells(table, place), _find(table, ("value",))
    if header_key(table.header[place]) == "metadata" and value is not None:  # MaAsLin
        levels = _cells(table, value).where(lambda own: own != variables, "")
        names = variables + levels
        terms = dict(zip(names, zip(variables, levels, strict=True), strict=True))
        chosen, turn, told = _term_and_level({own: terms[own] for own in terms if own}, term, groups, is_number=True)
    else:
        names = variables
        found = _main_terms(names.unique(), term)
        if not found:
            return None
        if any(map(_VERSUS.fullmatch, found)):
            chosen = _one_term(found, term, table.label)
            turn, told = _by_title(chosen, groups)
        else:
            chosen, turn, told = _term_and_level({own: split_term(own) for own in found}, term, groups)
    return replace(table, body=ledger.drop(table.body, names != chosen, "of other terms")), turn, told


def _by_title(title: str, groups: Groups) -> tuple[int, str]:
    """The sign of an effect with a title such as "log2FC (control vs PD)"."""
    if found := _VERSUS.fullmatch(title):
        return groups.of_two(found[1], found[2])
    if re.search(r"(?i:control|healthy|ctrl|normal)|HC", title) and not groups.positive:
        raise UserError(f"{groups.label}: {title!r} may be the change in controls; give {how('positive', 'controls')}.")
    return groups.unnamed()


def _measured(table: Table, options: Options) -> tuple[pd.Series, str] | None:
    """The effects as written, with a ratio as its logarithm; and their header."""
    effect, ratio = _place(table, "effect", options), _place(table, "ratio", options)
    if effect is None and "effect" not in options.columns:
        titled = [at for at, own in enumerate(table.header) if re.match(r"(?i)log\d*[\W_]?(fc|fold)", own)]
        effect = _find(table, ("effect", *_SIZES)) if len(titled) != 1 else titled[0]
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
    place = _place(table, "raised_in", options)
    if place is None and header_key(title) in _SIZES and "raised_in" not in options.columns:
        is_a_rank = _find(table, ("phylum", "order")) is not None
        place = _find(table, _CLASSES[:-1] if is_a_rank else _CLASSES)
    if place is not None:
        classes = _cells(table, place)
        signs, told = groups.of_classes(sorted(set(classes) - {""}))
        return classes.map(signs).astype(float), told
    if (place := _place(table, "direction", options)) is None:
        return None
    cells = _cells(table, place)
    if (raised_in := cells.str.extract(_RAISED_IN)[0]).count() == (cells != "").sum() > 0:
        signs, told = groups.of_classes(sorted(raised_in.dropna().unique()))
        return raised_in.map(signs).astype(float), told
    said = each(table.body[place], sign)
    if said.isna().any():
        cell = table.body.at[said.isna().idxmax(), place]
        raise table.error(said.isna().idxmax(), f"{cell!r} is no direction; write up or down, in patients.")
    turn, told = _by_title(table.header[place], groups)
    return turn * said.map({INCREASE: 1, DECREASE: -1, NO: 0}).astype(float), told


def effects(table: Table, term: str | None, groups: Groups, options: Options, ledger: Ledger) -> Effects:
    """One term's effects, turned so that above 0 is raised in patients."""
    turn, told = 0, ""
    if "effect" not in options.columns and any(_WIDE.fullmatch(own) and key(own) != "lfcse" for own in table.header):
        options, turn, told = _wide(table, term, groups, options)
    elif long := _long(table, term, groups, ledger):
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
            turn, told = groups.of_two(aldex[1], aldex[0]) if len(aldex) == 2 else _by_title(title, groups)
        effect = turn * effect

    rows, columns = pd.DataFrame({"effect": effect, "p": np.nan, "q": np.nan, "passed": True}), {"effect": title}
    for role in ("p", "q"):
        if (place := _place(table, role, options)) is not None:
            rows[role], columns[role] = numbers_of(table, place, role), table.header[place]
    if not {"p", "q"} & {*columns, *options.columns} and not stated:
        advice = f"name one with {how('q', 'COLUMN')}, or if every row is a hit, give q='none'"
        raise table.error(table.line, f"no column says which rows are significant; {advice}.")
    if "association" in options.columns and (place := _place(table, "association", options)) is not None:
        rows["passed"], columns["association"] = each(table.body[place], sign) != NO, table.header[place]
    if (place := _find(table, ("error",))) is not None and _find(table, ("model",)) is not None:  # MaAsLin3
        rows = ledger.drop(rows, _cells(table, place) != "", "the model could not be fitted")
    return Effects(rows, columns, told)
