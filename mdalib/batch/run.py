"""A whole run: planned and checked first, built in a folder of its own, and moved into place when done."""

import itertools
import json
import logging
import platform
import re
import time
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from mdalib import __version__, processes, storage, text
from mdalib.batch import notebooks, pages
from mdalib.batch.notebooks import Done, Job
from mdalib.efforts import checked_effort
from mdalib.errors import UserError, unknown, whole_number
from mdalib.sources.catalogue import dataset

LOG = logging.getLogger("mdalib")
PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "papermill")


def _check(name: str, value: Any) -> None:
    if name == "seed":
        whole_number(name, value, 0)
    elif name == "effort":
        checked_effort(value)
    elif name == "dataset" and value:
        dataset(value)


def plan(paths: Sequence[Path], values: Mapping[str, Any], grid: Mapping[str, Sequence[Any]]) -> list[Job]:
    """A job for each notebook and each point of the grid. A parameter goes to the notebooks that have it."""
    declared = {path: notebooks.parameters(path) for path in paths}
    names = {name for own in declared.values() for name in own}
    for name in (*values, *grid):
        if name == "output_dir":
            raise UserError("A run sets output_dir itself; use --out.")
        if name not in names:
            raise unknown("parameter", name, names)
        if name in values and name in grid:
            raise UserError(f"{name} is both fixed and in the grid; keep one.")
        for value in grid[name] if name in grid else [values[name]]:
            _check(name, value)
    if "dataset" in names and "dataset" not in {*values, *grid} and dataset().name == "simulated":
        values = {**values, "dataset": "simulated"}
    jobs = []
    for number, point in enumerate(itertools.product(*grid.values()), 1):
        varied = dict(zip(grid, point, strict=True))
        folder = (
            re.sub(r"[^\w=.-]", "_", "_".join([str(number), *(f"{k}={v}" for k, v in varied.items())]))[:80]
            if grid
            else ""
        )
        jobs += [
            Job(path, {k: v for k, v in {**values, **varied}.items() if k in declared[path]}, folder) for path in paths
        ]
    return jobs


def _entry(done: Done, root: Path) -> dict[str, Any]:
    job, own = done.job, root / done.job.folder / done.job.notebook.stem / "record.json"
    values = notebooks.parameters(job.notebook) | job.values
    values.pop("output_dir", None)
    entry: dict[str, Any] = {"notebook": job.notebook.stem, "folder": job.folder, "parameters": values}
    entry |= {"seconds": round(done.seconds, 1), "failure": done.failure}
    return entry | (json.loads(own.read_text(encoding="utf-8")) if own.exists() else {})


def _collect(jobs: Sequence[Job], varied: Sequence[str], root: Path) -> None:
    """Every job's `summary.csv` in one table, under the values that were varied."""
    tables = []
    for job in jobs:
        if (path := root / job.folder / job.notebook.stem / "summary.csv").exists():
            table = pd.read_csv(path, dtype=str, keep_default_na=False)
            front = {"notebook": job.notebook.stem} | {name: text.inert(job.values.get(name)) for name in varied}
            tables.append(table.assign(**front)[list(dict.fromkeys([*front, *table]))])
    if tables:
        storage.write_text(root / "sweep.csv", pd.concat(tables).to_csv(index=False, lineterminator="\n"))


def _publish(staged: Path, out: Path, failed: bool) -> Path:
    """Move a run into place. An earlier one is set aside whole, and a failed run never displaces it."""
    if not out.exists():
        return staged.rename(out)
    if not any(out.iterdir()):  # it may be someone's working directory, so it is filled, not replaced
        for path in list(staged.iterdir()):
            path.rename(out / path.name)
        staged.rmdir()
        return out
    if failed:
        return staged.rename(storage.unused_beside(out, "failed"))
    LOG.info("The earlier report is now in %s", out.rename(storage.unused_beside(out, "earlier")))
    return staged.rename(out)


def run(
    names: Sequence[str] = (),
    out: str | Path = "results/report",
    values: Mapping[str, Any] | None = None,
    grid: Mapping[str, Sequence[Any]] | None = None,
    jobs: int = -1,
) -> Path:
    """Run notebooks side by side, and return the folder of their report."""
    out = Path(out).expanduser().resolve()
    if out.exists() and not (out / "run.json").is_file() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"{out} holds something that is not an earlier report; choose a new or empty folder.")
    planned = plan(notebooks.find(names), values or {}, grid or {})
    workers = min(joblib.cpu_count() if jobs == -1 else whole_number("jobs", jobs, 1), len(planned))
    record: dict[str, Any] = {"started": time.strftime("%Y-%m-%d %H:%M:%S")}
    # Our own comes from the code, since a checkout's install keeps the version that it was made with.
    record["versions"] = {"python": platform.python_version(), "mdalib": __version__}
    record["versions"] |= {name: metadata.version(name) for name in PACKAGES}
    staged, finished = storage.unused_beside(out, "running"), []
    staged.mkdir(parents=True)
    LOG.info("Running %d notebook(s), %d at a time", len(planned), workers)
    stems = list(dict.fromkeys(job.notebook.stem for job in planned))
    for done in processes.in_parallel([(notebooks.execute, (job, staged, stems)) for job in planned], workers):
        finished.append(done)
        state = "failed" if done.failure else "done"
        LOG.info(
            "[%d/%d] %s %s in %.0f s",
            len(finished),
            len(planned),
            Path(done.job.folder, done.job.notebook.stem),
            state,
            done.seconds,
        )
    finished.sort(key=lambda done: planned.index(done.job))
    record["notebooks"] = [_entry(done, staged) for done in finished]
    storage.write_text(staged / "run.json", json.dumps(record, indent=1))
    if grid:
        _collect(planned, list(grid), staged)
    pages.write_index(staged, record)
    failures = [f"{done.job.notebook.stem} failed at {done.failure}" for done in finished if done.failure]
    folder = _publish(staged, out, bool(failures))
    if failures:
        raise UserError("\n".join([*failures, f"The partial output is in {folder}"]))
    return folder
