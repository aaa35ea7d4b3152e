"""The widget for what is known: the signature of a disease or a microbe, and the papers behind each row."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib import plots, text
from mdalib.errors import UserError
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import INCREASE
from mdalib.evidence.selection import Selection
from mdalib.evidence.votes import STRONG
from mdalib.names import familiar
from mdalib.names.ranks import RANKS
from mdalib.signatures.known import behind, disease_or_microbe, known_in
from mdalib.sources.measured import cohorts_for
from mdalib.widgets import markup
from mdalib.widgets.panel import Panel, Progress, site_menu

SHOWN = 15
COLUMNS = ["direction", "strength", "up", "down", "fdr", "newest", "generic", "drugs", "studies"]


def _menu(choices: list[str], value: str | None = None) -> ipw.Dropdown:
    return ipw.Dropdown(
        options=[("any", ""), *((own, own) for own in choices)], value=value if value in choices else ""
    )


def _firm_findings(table: Answer) -> str:
    firm, sentences = table[table["strength"] == STRONG], []
    for direction, rows in firm.groupby("direction", sort=False):
        names, more = rows.iloc[:5, 0], f"; and {len(rows) - 5} more" if len(rows) > 5 else ""
        way = "raised" if direction == INCREASE else "lowered"
        sentences.append(f"Firmly {way}{' in' if table.columns[0] == 'disease' else ':'} {'; '.join(names)}{more}.")
    return " ".join(sentences) or "No finding is strongly supported."


def _details(selection: Selection, row: pd.Series) -> str:
    reports, measured = behind(selection, row["disease"], row["microbe"])
    forest = markup.words("No public cohort of this disease has measured it here.")
    if len(measured):
        name = text.file_name(row["microbe"], row["disease"], "cohorts")
        forest = markup.picture(lambda ax: plots.forest(measured, ax), 5.2, 1.5 + 0.22 * len(measured), name=name)
    others = f"Among other diseases, {row['others_up']} have it raised and {row['others_down']} lowered."
    drugs = f" These drugs move it the same way: {row['drugs']}." if row["drugs"] else ""
    heading = markup.words(f"{familiar.with_former(row['microbe'])} in {row['disease']}", "h4")
    papers = f'<div style="max-height:380px;min-width:520px;overflow:auto">{markup.table(reports)}</div>'
    listed = f"The list has {text.counted(len(reports), 'report')}{', and scrolls' if len(reports) > 6 else ''}. "
    return heading + markup.words(listed + others + drugs) + markup.beside(papers, forest)


class Known(Panel):
    def __init__(self, data: Associations, disease: str | None, site: str | None, rank: str | None) -> None:
        super().__init__()
        self.data = data
        self._overview = lru_cache(maxsize=1)(self._overview_of)  # choosing a row does not draw it all again
        self._signature = lru_cache(maxsize=1)(self._signature_of)
        genera = data.microbes[data.microbe_info["rank"] == "genus"]
        self.use(
            {
                "disease": ipw.Combobox(
                    disease or data.best_studied,
                    options=[*data.diseases, *genera],
                    description="disease or microbe",
                    continuous_update=False,
                ),
                "site": site_menu(data, site),
                "rank": _menu([own for own in RANKS if (data.microbe_info["rank"] == own).any()], rank),
                "assay": _menu(sorted(set(data.field("assay")) - {None})),
                "since": ipw.BoundedIntText(0, max=9999, description="from the year"),
                "min_cases": ipw.BoundedIntText(0, max=10**6, description="fewest patients"),
                "row": ipw.Dropdown(description="show the papers on"),
            }
        )
        with self._quietly():
            self.changed("disease")
        self.start()

    def _signature_of(self, disease: str, rank: str, **filters: Any) -> tuple[Selection, Answer]:
        asked = disease_or_microbe(self.data, disease) | {name: value for name, value in filters.items() if value}
        selection = Selection(self.data, **asked, cohorts=cohorts_for(self.data))
        return selection, known_in(selection, rank if selection.choice else None)

    def changed(self, name: str) -> None:
        if name != "row":
            rows = []
            with suppress(UserError):  # `answer` meets it again, and shows it
                table = self._signature(**{name: own for name, own in self._values().items() if name != "row"})[1]
                rows = list(table.iloc[:, 0].drop_duplicates())
            self.controls["row"].options = rows
            self.controls["row"].value = next(iter(rows), None)

    def _overview_of(self, **asked: Any) -> tuple[str, str]:
        """What comes before the chosen row's papers, and what comes after."""
        selection, table = self._signature(**asked)
        rows, top = table.columns[0], table.head(SHOWN)
        subject = top["disease" if selection.choice else "microbe"].iloc[0]
        rank, filters = asked["rank"] if selection.choice else None, selection.filters
        since, size = filters.since and f"since {filters.since}", filters.min_cases and f"{filters.min_cases} cases"
        name = text.file_name(subject, filters.site, filters.specimen, rank, filters.assay, since, size)
        before = [
            markup.words(" ".join(table.notes)),
            markup.words(_firm_findings(table), "b"),
            markup.downloads(table.assign(dataset=self.data.title), name),
        ]
        after = [markup.words(f"The {len(top)} best supported", "h4"), markup.table(top[[rows, *COLUMNS]])]
        if top[["up", "down"]].any(axis=None):
            after.append(markup.picture(lambda ax: plots.votes(top, SHOWN, ax), 8, 1.3 + 0.2 * len(top), name=name))
        return "".join(before), "".join(after)

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        chosen = values.pop("row")
        (selection, table), (before, after) = self._signature(**values), self._overview(**values)
        return before + _details(selection, table[table.iloc[:, 0] == chosen].iloc[0]) + after


def known(data: Associations, disease: str | None = None, site: str | None = None, rank: str | None = "genus") -> Panel:
    """Type a disease or a microbe, see the papers behind each finding, and download the table and its references.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str, optional
        The disease or microbe to show at first.
    site : str, optional
        A group of body sites, such as "gut", or a specimen, such as "stool". By default it is the main site.
    rank : str, default "genus"
        A taxonomic rank, such as "genus".

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.known(mda.load("combined"), "colorectal cancer")
    """
    return Known(data, disease, site, rank)
