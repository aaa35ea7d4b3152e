"""What every notebook shares: checked parameters, and tables, figures and sentences that are saved as they show."""

import ast
import json
import logging
from pathlib import Path
from typing import Any, TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, display

from mdalib import downloads, storage, text
from mdalib.efforts import EFFORTS, checked_effort
from mdalib.errors import UserError, unknown, whole_number
from mdalib.evaluation import protocols
from mdalib.evaluation.folds import Splits
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.names import sites
from mdalib.sources import catalogue
from mdalib.sources.measured import cohorts_for
from mdalib.style import plain
from mdalib.tables import files, qiime2
from mdalib.widgets import markup

T = TypeVar("T")
LEAST_RECORDS = 20  # for the methods to have a table to fit, once a cohort's papers are held out


def assigned(source: str) -> list[str]:
    """The names that a cell assigns."""
    nodes = ast.walk(ast.parse(source))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _check_injected() -> None:
    """papermill only warns of a parameter that a notebook lacks, so the notebook itself must refuse it."""
    cells = shell.user_ns.get("In", []) if (shell := get_ipython()) else []
    for place, cell in enumerate(cells):
        if cell.startswith("# Parameters\n"):
            declared = assigned(cells[place - 1])
            for name in assigned(cell):
                if name not in declared:
                    raise unknown("parameter", name, declared)


class Report:
    """One notebook's data and its folder of results, `output_dir/name`, which never holds two tables' results.

    Parameters
    ----------
    name : str
        The notebook's name, and its folder's.
    dataset : str or Path
        A name or a file, as for `mda.dataset`.
    seed : int
        For the random choices, so that they can be repeated.
    output_dir : str
        Where the folder goes.
    effort : str
        "quick", "normal" or "full".
    default : str, default "hmdad"
        The table if `dataset` is None.
    file : str or Path, optional
        A further input of the user's, such as a table of results.

    Examples
    --------
    >>> report = mda.Report("mine", "simulated", 0, "results", "quick")
    >>> report.size(quick=1, normal=10, full=100)
    1
    """

    def __init__(
        self, name: str, dataset: Any, seed: int, output_dir: str, effort: str, default: str = "hmdad", file: Any = None
    ) -> None:
        _check_injected()
        self.effort, self.seed = checked_effort(effort), whole_number("seed", seed, 0)
        self._home, self._named = Path(str(output_dir), name), bool(dataset)
        path = Path(str(file).partition("::")[0]).expanduser() if isinstance(file, str | Path) else None
        path = path and files.checked(path / qiime2.EFFECTS if path.is_dir() else path)
        self._file = {path.name: downloads.sha256(path)} if path else {}
        self._first = catalogue.dataset(dataset, default)
        self.data = self._first
        pd.set_option(
            "display.html.use_mathjax", False, "display.float_format", "{:.4g}".format, "display.max_colwidth", 120
        )
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

    @property
    def data(self) -> Associations:
        return self._data

    @data.setter
    def data(self, data: Associations) -> None:
        """A table that takes the first one's place, such as an upload, gets a folder of its own inside."""
        self._data, self.folder = data, self._home
        if data.checksum != self._first.checksum:
            self.folder = self._home / f"{text.file_name(data.name)}-{data.checksum[:6]}"
            self.say(f"The results for {data.name} go to {self.folder}.")
        self._used: dict[str, str] = {}
        self._versions: dict[str, dict[str, str]] = {}
        self._question = ""
        self._noted(data)
        self._set_aside_other_results()
        self.folder.mkdir(parents=True, exist_ok=True)
        self._record()

    def _set_aside_other_results(self) -> None:
        """Move the files of another table out of the way. The first table in a folder's record is its owner."""
        try:
            record = json.loads((self.folder / "record.json").read_text(encoding="utf-8"))
        except FileNotFoundError:
            return
        owner, checksum = next(iter(record["data"].items()))
        owner, same_file = next(iter(record.get("file", {})), owner), record.get("file", {}) == self._file
        if checksum == self.data.checksum and same_file:
            self._question = record.get("question", "")
        else:
            self._set_aside(owner)

    def _set_aside(self, owner: str) -> None:
        saved = [path for path in self.folder.iterdir() if path.is_file()]
        if len(saved) > 1:
            aside = storage.unused_beside(self.folder, text.file_name(owner))
            aside.mkdir()
            for path in saved:
                path.rename(aside / path.name)
            self.say(f"The earlier results, for {owner}, are now in {aside}.")

    def about(self, *question: str | None) -> str:
        """Say what the results are about, such as a disease and a site, and get that as a name for files.

        The results for another question are moved aside, so that none is overwritten or taken for the new one's.
        """
        name = text.file_name(*question)
        if name != self._question:
            self._set_aside(self._question or "an earlier question")
        self._question = name
        self._record()
        return name

    def size(self, quick: T, normal: T, full: T) -> T:
        """One of three, by `effort`."""
        return (quick, normal, full)[EFFORTS.index(self.effort)]

    def also(self, name: str) -> Associations:
        """A second data set that suits one section better; but the reader's, if they named one."""
        return self.data if self._named else self._noted(catalogue.dataset(None, name))

    def with_directions(self) -> Associations:
        """The data, if they say which way microbes change and in which papers. Else the databases stand in."""
        if not self.data.votes()[["up", "down"]].any(axis=None):
            lacking, self.data = self.data.name, catalogue.dataset(None, "combined")
            self.say(f"{lacking} has no directions with their papers, so this notebook shows {self.data.name}.")
        return self.data

    def with_cohorts(self) -> tuple[Associations, Cohorts]:
        """The data and their cohorts, if they have gut papers on species to forecast from. Else others stand in."""
        data = self.with_directions()
        records = data.records.reindex(columns=["study", "site", "rank"])
        usable = sites.in_group(records["site"], "gut") & records["study"].notna() & (records["rank"] == "species")
        if usable.sum() < LEAST_RECORDS:
            self.data = catalogue.dataset(None, "combined")
            self.say(f"{data.name} has too few gut species with their papers, so this notebook shows {self.data.name}.")
        if not len(cohorts_for(self.data)):
            self.data = catalogue.load("simulated")
            self.say("The public cohorts are out of reach, so this notebook shows simulated data.")
        return self.data, cohorts_for(self.data)

    def disease(self, wanted: str | None, preferred: str = "Asthma") -> str:
        """The disease that was asked for; or else `preferred`, or failing that the best-studied one."""
        try:
            return self.data.find_disease(wanted or preferred)
        except UserError:
            if wanted:
                raise
            return self.data.best_studied

    def splits(self) -> Splits:
        """Leave-one-out where the table and the effort allow it, and else one round of `kfold`."""
        if self.effort == "quick":
            return protocols.splits(self.data, "kfold", self.seed, repeats=1)
        return protocols.splits(self.data) if self.effort == "full" else protocols.affordable(self.data, self.seed)

    def table(self, name: str, table: pd.DataFrame | pd.Series, data: Associations | str | None = None) -> pd.DataFrame:
        """Save a table as CSV, labelled with its data set, and return it for display. Timings are left out."""
        table = table.to_frame() if isinstance(table, pd.Series) else table
        table = table.drop(columns="seconds", errors="ignore").assign(dataset=self._name(data))
        storage.write_text(self.folder / f"{name}.csv", text.to_csv(table.round(10)))
        self._record()
        return table

    def figure(self, name: str, ax: Any, data: Associations | str | None = None) -> None:
        """Show the figure of an `ax` and save it as PNG and SVG, labelled with its data set."""
        figure = ax.figure
        figure.supxlabel(f"Data: {plain(self._name(data), 120)}", x=0.995, ha="right", fontsize=7.5, color="#555555")
        with storage.replacing(self.folder / f"{name}.png") as partial:
            figure.savefig(partial, format="png", dpi=200)
        # The salt makes a rerun write the same bytes.
        with plt.rc_context({"svg.hashsalt": "mdalib"}), storage.replacing(self.folder / f"{name}.svg") as partial:
            figure.savefig(partial, format="svg", dpi=200, metadata={"Date": None})
        display(figure)  # now, so that it comes before the sentence that reads it
        plt.close(figure)

    def say(self, *sentences: str) -> None:
        """Show a paragraph whose numbers were computed."""
        display(HTML(markup.page(markup.words(" ".join(sentences)))))

    def _name(self, data: Associations | str | None) -> str:
        return data if isinstance(data, str) else self._noted(self.data if data is None else data).title

    def _noted(self, data: Associations) -> Associations:
        self._used[data.title] = data.checksum
        self._versions |= {version.sha256: version._asdict() for version in data.versions}
        return data

    def _record(self) -> None:
        record = {"seed": self.seed, "effort": self.effort, "data": self._used, "files": downloads.USED}
        record |= {"file": self._file} if self._file else {}
        record |= {"question": self._question} if self._question else {}
        record["releases"] = list(self._versions.values())
        storage.write_text(self.folder / "record.json", json.dumps(record, indent=1))
