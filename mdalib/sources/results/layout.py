"""Where a result file has its header and its taxa."""

import re

import pandas as pd

from mdalib.errors import UserError, how
from mdalib.names import lineages, taxa
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.reader import one_sheet
from mdalib.sources.files.roles import EFFECT_ROLES, RANK_HEADERS, Options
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


def _has_taxa(cells: pd.Series) -> bool:
    return any(taxa.resolve(cell).taxon for cell in cells.unique()[:50] if number(cell) is None)


def names(table: Table, options: Options) -> tuple[pd.DataFrame, list[int], list[int]]:
    """Each row's name as `given`, and any `feature` that identifies it; the names' columns; and the other columns."""
    header, free = table.header, options.free(table.header)
    chosen = [
        place for role in ("microbe", "taxid") if role in options.columns for place in options.named(header, role)
    ]
    named, ranks = options.candidates(header, "microbe"), options.rank_columns(header)
    lineage, ids = options.candidates(header, "lineage"), options.candidates(header, "taxid")
    features = [place for place in free if _FEATURE.fullmatch(header_key(header[place])) and place not in ids]
    likely = chosen or [*lineage, *named, *ranks.values(), *features, *ids]
    cells = {place: each(table.body[place], as_text) for place in {*likely, *features}}
    if len(ranks) > 1 and not lineage and not chosen:
        by_rank = pd.DataFrame({rank: cells[at].replace("NA", "") for rank, at in ranks.items()}).to_dict("records")
        given, origin = pd.Series([lineages.joined(row) for row in by_rank], table.body.index), list(ranks.values())
        if named:  # a species beside the ranks down to its genus
            given = given.mask(cells[named[0]].str.fullmatch(r"[A-Z][a-z]+[ _][a-z]{3,}").astype(bool), cells[named[0]])
    else:  # an ASV's identifier often has the best header, and its taxon another
        origin = [place for place in likely if _has_taxa(cells[place])][:1]
        others = [place for place in free if not (chosen or origin or describe(header[place])[0])]
        cells |= {place: each(table.body[place], as_text) for place in others}
        origin = origin or [place for place in others if _has_taxa(cells[place])] or (chosen or ids or likely)[:1]
        if not origin:
            raise table.error(table.line, f"there is no column of taxa; name it with {how('microbe', 'COLUMN')}.")
        place = origin[0]
        given = cells[place].str.cat([cells[at] for at in origin[1:]], ";") if origin[1:] else cells[place]  # a lineage
        numbers = [int(cell) for cell in given.unique()[:200] if cell.isdecimal()]
        is_named = header_key(header[place]) in ("taxon", "microbe", "given") and max(numbers, default=0) > 2 * len(
            given
        )
        if 2 * len(numbers) > min(given.nunique(), 200) and place not in ids and not is_named:
            title = header[place] or f"column {place + 1}"
            problem = f"{title!r} holds numbers, and an OTU's number does not say which taxon it is, so add the taxa"
            table.ask(problem, {"they are NCBI's identifiers": {"taxid": title}})
    feature = [place for place in [*features, *named] if place not in origin and place in cells]
    found = pd.DataFrame({"given": given} | ({"feature": cells[feature[0]]} if feature else {}))
    of_taxa = {*likely, *features, *origin, *(at for at in free if header_key(header[at]) in RANK_HEADERS)}
    classes = {at for at in free if header[at].casefold() == "class" and not ranks}  # LEfSe's groups
    return found, origin, [place for place in free if place not in of_taxa - classes]
