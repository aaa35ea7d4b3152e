"""The command line. Tables go to standard output, as CSV unless it is a terminal; messages go to standard error."""

import ast
import io
import logging
import re
import runpy
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import cyclopts
import pandas as pd
from cyclopts import Parameter

import mdalib as mda
from mdalib import text
from mdalib.errors import UserError, unknown, whole_number
from mdalib.evaluation.patients.results import usual_baseline
from mdalib.evaluation.runner import labelled
from mdalib.methods import Method, registry
from mdalib.scout.forecasting import answers
from mdalib.sources.catalogue import CURRENT, parse_options
from mdalib.sources.measured import cohorts_for
from mdalib.tables import files

LOG = logging.getLogger("mdalib")
app = cyclopts.App(
    "mdalib",
    help=mda.__doc__,
    version=mda.__version__,
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
)
Settings = Annotated[list[tuple[str, str]] | None, Parameter(name=["--parameter", "-p"], allow_leading_hyphen=True)]


def _value(typed: str) -> Any:
    try:
        value = ast.literal_eval(typed)
    except (ValueError, SyntaxError):
        return typed
    return value if isinstance(value, int | float | list | None) else typed


def _settings(pairs: list[tuple[str, str]] | None) -> dict[str, Any]:
    names = [name for name, _ in pairs or ()]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"{twice[0]} is given twice; keep one value.")
    return {name: _value(typed) for name, typed in pairs or ()}


def _methods(names: tuple[str, ...], settings: dict[str, Any]) -> list[Method]:
    """Methods by name, or all those in a Python file. A parameter goes to the methods that have it."""
    found: list[Any] = []
    for name in names:
        if name.endswith(".py"):
            defined = runpy.run_path(str(files.checked(name)), run_name="mdalib_user_method").values()
            own = [c for c in defined if isinstance(c, type) and issubclass(c, Method) and not c.is_built_in()]
            if not own:
                raise UserError(f"{name} defines no subclass of mda.Method.")
        found += own if name.endswith(".py") else [name]
    made = [mda.method(method) for method in found]
    takes = [set(method.__dataclass_fields__) for method in made]
    for setting in settings.keys() - set().union(*takes):
        raise unknown("parameter", setting, set().union(*takes))
    return [m.but(**{k: v for k, v in settings.items() if k in own}) for m, own in zip(made, takes, strict=True)]


def _write(content: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(content)


def _print(table: pd.DataFrame, data: mda.Associations | None = None) -> None:
    if data is not None and data.name == "simulated":
        table = table.assign(dataset=data.name)
    if sys.stdout.isatty():
        print(table.to_string(index=any(table.index.names), float_format="{:.4g}".format, na_rep="", max_colwidth=60))
    else:
        _write(text.to_csv(table))


def _print_answer(answer: pd.DataFrame, data: mda.Associations, top: int | None = None) -> None:
    """A terminal gets the notes and the main columns. Anything else gets every column, and the notes go apart."""
    top = top if top is None else whole_number("top", top, 1)
    if sys.stdout.isatty():
        print(answer.in_words(top, linked=True))
        return
    LOG.info("\n".join(answer.notes))
    _print(answer if top is None else answer.head(top), data)


@app.command
def run(
    *notebooks: str,
    dataset: str | None = None,
    parameter: Settings = None,
    grid: list[tuple[str, str]] | None = None,
    out: Path = Path("results/report"),
    jobs: int = -1,
) -> None:
    """Run notebooks into a report of pages, tables and figures.

    Args:
        notebooks: Paths, or ours by name or number; all of ours by default.
        dataset: A built-in name, or a file. By default HMDAD, or simulated data where that is out of reach.
        parameter: NAME VALUE, for the notebooks that have it.
        grid: NAME A,B,C runs every value, and collects sweep.csv.
        out: The report's folder. An earlier report there is set aside.
        jobs: Notebooks at a time; -1 is one for each core.
    """
    from mdalib.batch.run import run as run_all

    values = _settings([*(parameter or ()), *([("dataset", dataset)] if dataset else ())])
    varied = {name: [_value(part.strip()) for part in str(typed).split(",")] for name, typed in _settings(grid).items()}
    print(run_all(notebooks, out, values, varied, jobs) / "index.html")


@app.command
def predict(
    disease: str,
    *,
    dataset: str = CURRENT,
    method: str = "Scout",
    top: int = 20,
    site: str | None = None,
    rank: str | None = None,
    new: bool = False,
    by: str = "probability",
    restatements: bool = False,
    parameter: Settings = None,
) -> None:
    """List the microbes most worth testing for a disease.

    Args:
        disease: A name, synonym or abbreviation.
        dataset: A built-in name, or a file.
        method: A method's name, or a Python file that defines one.
        top: How many to list.
        site: A group of body sites such as gut, a specimen such as stool, or all. By default it is the main site.
        rank: A taxonomic rank, such as genus.
        new: The disease is a MeSH term that the data lacks. Scout only.
        by: Rank by the probability of a report, or by the forecast of a change in patients. Scout only.
        restatements: Keep the taxa that may only restate a known one at another rank.
        parameter: NAME VALUE, for the method.
    """
    model, data = _methods((method,), _settings(parameter))[0], mda.dataset(dataset)
    if new and model.name != "Scout":
        raise UserError("Only Scout predicts for a new disease; leave out --method.")
    if new:
        table = mda.discover(data, **model.changes).new_disease(disease, site, n=top, rank=rank, by=by)
    else:
        table = mda.predict(disease, data, model, top, site, rank, by=by, restatements=restatements)
    _print_answer(table, data, top)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Papers:
    """Which papers count.

    Args:
        dataset: A built-in name, or a file.
        site: A group of body sites such as gut, a specimen such as stool, or all. By default it is the main site.
        assay: Such as 16S or shotgun.
        since: The first year.
        until: The last year.
        min_cases: The fewest patients in a comparison.
        without: PubMed ids or DOIs to leave out, such as your own paper's.
    """

    dataset: str = CURRENT
    site: str | None = None
    assay: str | None = None
    since: int | None = None
    until: int | None = None
    min_cases: int | None = None
    without: list[str] | None = None

    def options(self) -> dict[str, Any]:
        given = asdict(self)
        return {"data": mda.dataset(given.pop("dataset")), **given}


ALL_PAPERS = Papers()


@app.command
def signature(
    disease: str | None = None,
    *,
    microbe: str | None = None,
    rank: str | None = None,
    top: int | None = None,
    papers: Papers = ALL_PAPERS,
) -> None:
    """List the taxa that papers report up or down in a disease, the best supported first.

    Args:
        disease: A name, synonym or abbreviation.
        microbe: List the diseases that report this microbe.
        rank: A taxonomic rank, such as genus.
        top: How many to list; by default 20 in a terminal, and otherwise all.
    """
    options = papers.options()
    _print_answer(mda.signature(disease, microbe=microbe, rank=rank, **options), options["data"], top)


@app.command(name="papers")
def cite(
    *asked: str,
    microbe: str | None = None,
    rank: str | None = None,
    top: int | None = None,
    format: Literal["table", "bibtex", "ris"] = "table",
    papers: Papers = ALL_PAPERS,
) -> None:
    """List the papers behind a signature, or write them for a reference manager.

    Args:
        asked: A disease; or PubMed ids or DOIs.
        microbe: Only the papers on this microbe.
        rank: A taxonomic rank, such as genus.
        top: Only the papers behind this many of the signature's first rows.
        format: A table, BibTeX or RIS.
    """
    options = papers.options()
    if asked and all(re.search(r"(?<![A-Z\d])\d{5,}|10\.\d{4,9}/|^\w+:\d+$", name) for name in asked):
        cited = mda.papers(asked, options["data"])
    else:
        known = mda.signature(" ".join(asked) or None, microbe=microbe, rank=rank, **options)
        LOG.info("\n".join(known.notes))
        cited = mda.papers(known if top is None else known.head(whole_number("top", top, 1)))
    if format == "table":
        _print_answer(cited, options["data"], len(cited) or None)
    else:
        LOG.info("\n".join(cited.notes))
        _write(str(cited.to_bibtex() if format == "bibtex" else cited.to_ris()))


def _own_cohort(typed: str, disease: str, site: str | None, data: mda.Associations) -> mda.Cohorts:
    path, _, settings = typed.partition("::")
    options: dict[str, Any] = {"disease": disease, "site": site} | parse_options(settings)
    for size in ("n_cases", "n_controls"):
        if size not in options:
            raise UserError(f"Give the sizes of the cohort's groups, as in --cohort {path}::n_cases=40::n_controls=35.")
        options[size] = _value(options[size])
    return mda.read_cohort(path, data=data, **options)


@app.command
def forecast(
    disease: str,
    *,
    site: str | None = None,
    rank: str = "genus",
    top: int | None = None,
    level: float = 0.8,
    without: list[str] | None = None,
    cohort: list[str] | None = None,
    dataset: str = CURRENT,
) -> None:
    """Forecast each taxon's change in a new case-control study, the surest direction first.

    Args:
        disease: A name, synonym or abbreviation; any MeSH disease will do.
        site: A group of body sites, or a specimen. By default it is the disease's main site.
        rank: A taxonomic rank. Cohorts have measured species and genus.
        top: How many to list; by default 20 in a terminal, and otherwise all.
        level: The probability that the interval holds a new study's true effect.
        without: PubMed ids to leave out, with their cohorts.
        cohort: Your own whole results to learn from, as FILE::n_cases=40::n_controls=35.
        dataset: A built-in name, or a file.
    """
    data = mda.dataset(dataset)
    cohorts = sum((_own_cohort(typed, disease, site, data) for typed in cohort or ()), cohorts_for(data))
    table = mda.forecast(disease, site, rank, level=level, without=without, data=data, cohorts=cohorts)
    table.notes = [*table.notes, answers.MEANING]
    _print_answer(table, data, top)


@app.command
def compare(
    file: str,
    disease: str,
    *,
    term: str | None = None,
    cases: str | None = None,
    controls: str | None = None,
    positive: str | None = None,
    threshold: float | None = None,
    not_found: bool = False,
    papers: Papers = ALL_PAPERS,
) -> None:
    """Say which hits of a differential-abundance table replicate the literature.

    Args:
        file: From MaAsLin, ANCOM-BC, DESeq2, edgeR, LinDA, ALDEx2 or LEfSe, or any table of taxon, effect and q.
        disease: A name, synonym or abbreviation.
        term: The disease's term, in a model with several.
        cases: The patients' group.
        controls: The controls' group.
        positive: Give "controls" if an effect above 0 is raised in them.
        threshold: The q-value that a hit is below; by default 0.05.
        not_found: List instead the well-known changes that you tested and did not find.
    """
    given: dict[str, Any] = {
        "term": term,
        "cases": cases,
        "controls": controls,
        "positive": positive,
        "threshold": threshold,
    }
    options = papers.options() | {name: value for name, value in given.items() if value is not None}
    table = (mda.not_found if not_found else mda.compare)(file, disease, **options)
    _print_answer(table, options["data"], len(table) or None)


@app.command
def evaluate(
    *methods: str,
    dataset: str | None = None,
    protocol: str = "loocv",
    jobs: int = -1,
    scheduler: str | None = None,
    seed: int = 0,
    folds: int | None = None,
    repeats: int | None = None,
    year: int | None = None,
    target: str | None = None,
    assay: str | None = None,
    only: list[str] | None = None,
    tune: int | None = None,
    intervals: str | None = None,
    as_published: bool = False,
    no_cache: bool = False,
    parameter: Settings = None,
) -> None:
    """Score methods on held-out pairs, or against held-out cohorts of patients.

    Args:
        methods: Names, or Python files that define methods.
        dataset: A built-in name, or a file. By default hmdad, or for cohorts combined.
        protocol: loocv, kfold, studies, time, new-disease, new-microbe, transfer or cohorts.
        jobs: Worker processes; -1 is one for each core.
        scheduler: The address of a Dask scheduler.
        seed: For the splits.
        folds: Folds in each repeat.
        repeats: Rounds of folds.
        year: For time, the last year to train on.
        target: For transfer, the data set to test on.
        assay: For cohorts, shotgun or 16S.
        only: For cohorts, one to hold out; by default each in turn.
        tune: Tune each method inside its training data, with this many trials.
        intervals: A metric, such as ndcg20, to list with intervals and differences from a baseline.
        as_published: Take the similarities from all the data, which leaks.
        no_cache: Neither read nor keep finished folds.
        parameter: NAME VALUE, for the methods that have it.
    """
    on_cohorts = protocol.casefold() == "cohorts"
    models = _methods(methods, _settings(parameter))
    data = mda.dataset(dataset or ("combined" if on_cohorts else "hmdad"))
    chosen = labelled(mda.tune(m, trials=tune, seed=seed) if tune and m.ranges() else m for m in models)
    if intervals:
        baseline = usual_baseline(intervals) if on_cohorts else "Popularity"
        chosen.setdefault(baseline, mda.method(baseline))
    given = {"folds": folds, "repeats": repeats, "year": year, "target": target, "assay": assay, "only": only}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options |= {"seed": seed, "jobs": jobs, "scheduler": scheduler, "as_published": as_published, "cache": not no_cache}
    result = mda.evaluate(chosen, data, protocol, **options)
    _print(result.leaderboard(intervals, seed=seed) if intervals else result.summary, data)


@app.command
def methods() -> None:
    """List the methods, with their papers, parameters and fidelity."""
    _print(registry.methods(forecasts=True).drop(columns="about"))


@app.command
def datasets() -> None:
    """List the built-in data sets."""
    _print(mda.datasets())


@app.command
def update(source: str = "latest") -> None:
    """Fetch a newer BugSigDB, for all later questions about the literature. Benchmarks keep the pinned copy.

    Args:
        source: The maintainers' newest export by default; or a commit, a Zenodo number or DOI, an address or a file.
    """
    path = mda.update(source)
    versions = {"pinned": mda.load("bugsigdb"), "latest": mda.load("bugsigdb", bugsigdb="latest")}
    rows = [
        (name, data.title, data.contrasts["study"].nunique(), len(data.diseases), data.n_pairs, len(data))
        for name, data in versions.items()
    ]
    _print(pd.DataFrame(rows, columns=["bugsigdb", "dataset", "papers", "diseases", "pairs", "records"]))
    LOG.info(
        "Questions now use it, and --dataset combined::bugsigdb=latest gives it to a benchmark. "
        "To repeat your results later, keep a copy of %s",
        path,
    )


@app.command
def notebooks(folder: Path) -> None:
    """Copy the notebooks to a folder, to open in JupyterLab."""
    from mdalib.batch.notebooks import copy_to

    LOG.info("%d notebooks are in %s", len(copy_to(folder)), folder)


def main(arguments: list[str] | None = None) -> None:
    """A user's mistake ends with one sentence and no traceback."""
    LOG.handlers, LOG.propagate = [logging.StreamHandler(sys.stderr)], False
    LOG.setLevel(logging.INFO)
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except (UserError, cyclopts.CycloptsError) as error:
        sys.exit(f"mdalib: {error}")
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        sys.exit(f"mdalib: {error.strerror or error}: {error.filename}")
    except KeyboardInterrupt:
        LOG.info("Stopped. Finished folds are kept, so the same command continues from here.")
        sys.exit(130)
