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
from mdalib.sources import catalogue, vocabulary
from mdalib.style import plain
from mdalib.widgets import markup

T = TypeVar("T")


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
    """One notebook's data and its folder of results, `output_dir/name`."""

    def __init__(
        self, name: str, dataset: Any, seed: int, output_dir: str, effort: str, default: str = "hmdad"
    ) -> None:
        _check_injected()
        self.effort, self.seed = checked_effort(effort), whole_number("seed", seed, 0)
        self.folder, self._named = Path(str(output_dir), name), bool(dataset)
        self._used: dict[str, str] = {}
        self._versions: dict[str, dict[str, str]] = {}
        self.data = self._noted(catalogue.dataset(dataset, default))
        self.folder.mkdir(parents=True, exist_ok=True)
        pd.set_option(
            "display.html.use_mathjax", False, "display.float_format", "{:.4g}".format, "display.max_colwidth", 120
        )
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

    def size(self, quick: T, normal: T, full: T) -> T:
        """One of three, by `effort`."""
        return (quick, normal, full)[EFFORTS.index(self.effort)]

    def also(self, name: str) -> Associations:
        """A second data set that suits one section better; but the reader's, if they named one."""
        return self.data if self._named else self._noted(catalogue.dataset(None, name))

    def disease(self, wanted: str | None, preferred: str = "Asthma") -> str:
        """The disease that was asked for; or else `preferred`, or failing that the best-studied one."""
        try:
            return vocabulary.find_disease(self.data, wanted or preferred)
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
        table = pd.DataFrame(table).drop(columns="seconds", errors="ignore").assign(dataset=self._name(data))
        storage.write_text(self.folder / f"{name}.csv", text.to_csv(table.round(10)))
        self._record()
        return table

    def figure(self, name: str, ax: Any, data: Associations | str | None = None) -> None:
        """Show the figure of an `ax` and save it as PNG and SVG, labelled with its data set."""
        figure = ax.figure
        figure.supxlabel(f"Data: {plain(self._name(data), 120)}", x=0.995, ha="right", fontsize=7.5, color="#555555")
        figure.savefig(self.folder / f"{name}.png", dpi=200)
        with plt.rc_context({"svg.hashsalt": "mdalib"}):  # so that a rerun writes the same bytes
            figure.savefig(self.folder / f"{name}.svg", dpi=200, metadata={"Date": None})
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
        record["releases"] = list(self._versions.values())
        storage.write_text(self.folder / "record.json", json.dumps(record, indent=1))
