"""Which of a model's terms is the disease, in tables with a column or a row for each."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mdalib import text
from mdalib.errors import UserError, how, unknown
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.roles import NONE, Options
from mdalib.sources.results.columns import find, labels
from mdalib.sources.results.groups import Groups, split_term
from mdalib.tables.cells import header_key
from mdalib.tables.sheets import Table

# A column for each term: ANCOM-BC's "lfc_groupPD", LinDA's "groupPD.log2FoldChange", ALDEx2's "groupPD:Est".
TERM_COLUMN = re.compile(r"(?:lfc|beta)[_.](?P<after>.+)|(?P<before>.+)(?:\.log2FoldChange|[:.]Est)")
_WIDE_TESTS = {
    "q": ("q_{}", "q_val.{}", "q_val_{}", "{}.padj", "{}:pval.padj", "{}:pval.holm"),
    "p": ("p_{}", "p_val.{}", "p_val_{}", "{}.pvalue", "{}:pval"),
}
_VERSUS = re.compile(
    r"(?i)(?:.*[(\[:] ?|.*(?:fc|change)[ _.])?(.+?)(?:[ _.-](?:vs?\.?|versus)[ _.-]|(?-i:vs(?=[A-Z]))| ?/ ?)(.+?)[)\]]?"
)
_A_GROUPING = re.compile(r"(?i)(disease|case|study)?[_. ]?(group|status|state|diagnosis|condition|phenotype|dx)")
_TERMS = ("metadata", "term", "covariate", "variable", "predictor", "contrast", "comparison", "disease", "condition")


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


def from_columns(table: Table, term: str | None, groups: Groups, options: Options) -> tuple[Options, int, str]:
    """The options that name one term's columns."""
    found = {own["after"] or own["before"]: own[0] for own in map(TERM_COLUMN.fullmatch, table.header) if own}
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


def from_rows(table: Table, term: str | None, groups: Groups, ledger: Ledger) -> tuple[Table, int, str] | None:
    """One term's rows, in a table with a row for each term."""
    places = [place for own in _TERMS if (place := find(table, (own,))) is not None]
    if not places:
        return None
    place = max(places, key=lambda own: labels(table, own).nunique() > 1)
    variables, value = labels(table, place), find(table, ("value",))
    if header_key(table.header[place]) == "metadata" and value is not None:  # MaAsLin
        levels = labels(table, value).where(lambda own: own != variables, "")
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
            turn, told = sign_of_title(chosen, groups)
        else:
            chosen, turn, told = _term_and_level({own: split_term(own) for own in found}, term, groups)
    return replace(table, body=ledger.drop(table.body, names != chosen, "of other terms")), turn, told


def sign_of_title(title: str, groups: Groups) -> tuple[int, str]:
    """The sign of an effect with a title such as "log2FC (control vs PD)"."""
    if found := _VERSUS.fullmatch(title):
        return groups.of_two(found[1], found[2])
    if re.search(r"(?i:control|healthy|ctrl|normal)|HC", title) and not groups.positive:
        raise UserError(f"{groups.label}: {title!r} may be the change in controls; give {how('positive', 'controls')}.")
    return groups.unnamed()
