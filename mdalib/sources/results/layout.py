"""Where a result file has its header and its taxa."""

import re

import pandas as pd

from mdalib.errors import UserError, how
from mdalib.names import taxa
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.reader import one_sheet
from mdalib.sources.files.roles import EFFECT_ROLES, RANK_HEADERS, Options
from mdalib.sources.files.rows import from_ranks
from mdalib.tables.cells import as_text, each, header_key, number
from mdalib.tables.sheets import Sheet, Table

MODELS = {"abundance", "prevalence", "linear", "logistic", "LM"}  # MaAsLin3's
_LEFSE_HEADER = ["taxon", "highest mean", "highest class", "LDA score", "p"]
_FEATURE = re.compile(r"|x|unnamed0|index|(row)?name|clade(name)?|.*(otu|asv|feature|sequence).*|.*id")


def _is_lefse(row: list[str]) -> bool:
    """LEfSe writes no header: a name, a mean, the class and score of a hit, and a p-value or a dash."""
    if len(row) < 5 or any(row[5:]) or number(row[1]) is None:
        return False
    return bool(row[2]) == (number(row[3]) is not None) and (row[4] == "-" or number(row[4]) is not None)


def _header(sheet: Sheet, options: Options) -> int | None:
    """The first row with a column of effects, or of tests."""
    for top, row in enumerate(sheet.head):
        named = any(options.named(row, role, strictly=False) for role in options.columns)
        described = any(describe(cell)[0] in (*EFFECT_ROLES, "size") for cell in row[1:] if len(cell) < 80)
        if sum(map(bool, row)) > 1 and not _is_lefse(row) and (named or described):
            return top
    return None


def table(sheets: dict[str, Sheet], options: Options, is_chosen: bool) -> Table:
    title = next(iter(sheets))
    if not is_chosen:
        title = one_sheet(sheets, options, "The workbook", lambda *sheet: _header(*sheet) is not None)
    sheet = sheets[title]
    if (top := _header(sheet, options)) is not None:
        lacks_corner = sheet.lacks_corner(top)
        return sheet.table(top, bool(describe(sheet.head[top][0])[0] if lacks_corner is None else lacks_corner))
    titles = next((top for top, row in enumerate(sheet.head) if _is_lefse(row)), None)
    if titles is None or not all(_is_lefse(row) or not any(row[1:]) for row in sheet.head[titles:]):
        raise UserError(
            f"Found no effects or q-values in {sheet.label}, among {', '.join(map(repr, sheet.head[0][:8]))}; "
            f"name them with {how('effect', 'COLUMN')} and q='COLUMN'."
        )
    rows = sheet.filled() if sheet.frame is None else enumerate(sheet.frame.to_numpy(object, na_value=""), 1)
    results = [(0, _LEFSE_HEADER), *(row for row in rows if _is_lefse(list(map(as_text, row[1]))))]
    if sheet.frame is not None and titles == 0:  # pandas took the first result for a header
        results.insert(1, (-1, [re.sub(r"Unnamed: \d", "", cell) for cell in sheet.head[0]]))
    return Sheet(sheet.label, lambda: iter(results)).table(0)


def _with_taxa(table: Table, places: list[int]) -> list[int]:
    samples = {place: map(as_text, table.body[place].dropna().unique()[:50]) for place in places}
    return [
        place for place in places if any(taxa.resolve(cell).taxon for cell in samples[place] if not cell.isdecimal())
    ]


def _check_numbers(table: Table, place: int, given: pd.Series) -> None:
    """Numbers are NCBI's only under a header that says so, and if they do not just count the rows."""
    title, names = table.title(place), given.unique()[:200]
    numbers = [int(name) for name in names if name.isdecimal()]
    are_ids = header_key(title) in ("taxon", "microbe", "given") and max(numbers, default=0) > 2 * len(given)
    if 2 * len(numbers) > len(names) and not are_ids:
        problem = f"{title!r} holds numbers, and an OTU's number does not say which taxon it is, so add the taxa"
        table.ask(problem, {"they are NCBI's identifiers": {"taxid": title}})


def names(table: Table, options: Options) -> tuple[pd.DataFrame, list[int], list[int]]:
    """Each row's name as `given`, and any `feature` that identifies it; the names' columns; and the other columns."""
    header, free, ranks = table.header, table.plain(options.free(table.header)), options.rank_columns(table.header)
    named, lineage, ids = (options.candidates(header, role) for role in ("microbe", "lineage", "taxid"))
    features = [place for place in free if _FEATURE.fullmatch(header_key(header[place])) and place not in ids]
    likely = [*lineage, *named, *ranks.values(), *features, *ids]
    if "microbe" in options.columns:
        origin = options.named(header, "microbe")
    elif len(ranks) > 1 and not lineage:
        origin = list(ranks.values())
    else:  # an ASV's identifier often has the best header, and its taxon another, or several such as "Rank6"
        others = [place for place in free if not describe(header[place])[0]]
        origin = _with_taxa(table, likely)[:1] or _with_taxa(table, others) or (ids or likely)[:1]
    if not origin:
        raise table.error(table.line, f"there is no column of taxa; name it with {how('microbe', 'COLUMN')}.")

    features = [place for place in [*features, *named] if place not in origin]
    cells = {place: each(table.body[place], as_text) for place in {*origin, *features[:1], *named}}
    if origin == list(ranks.values()) and origin[1:]:
        given = from_ranks(table, ranks)
        for place in named[:1]:  # a species beside the ranks down to its genus
            given = given.mask(cells[place].str.fullmatch(r"[A-Z][a-z]+[ _][a-z]{3,}").astype(bool), cells[place])
    else:
        given = (
            cells[origin[0]].str.cat([cells[place] for place in origin[1:]], ";") if origin[1:] else cells[origin[0]]
        )
    if origin[0] not in ids:
        _check_numbers(table, origin[0], given)
    found = pd.DataFrame({"given": given} | ({"feature": cells[features[0]]} if features else {}))
    ranked = [place for place in free if header_key(header[place]) in RANK_HEADERS]
    if not ranks:  # then "Class" is LEfSe's group
        ranked = [place for place in ranked if header[place].casefold() != "class"]
    return found, origin, [place for place in free if place not in (*likely, *origin, *ranked)]
