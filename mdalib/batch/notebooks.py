"""Finding notebooks, reading their parameters, and running one."""

import ast
import logging
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from mdalib import storage
from mdalib.errors import UserError, unknown


def bundled() -> list[Path]:
    return sorted(storage.NOTEBOOKS.glob("*.ipynb"))


def find(names: Sequence[str]) -> list[Path]:
    """Notebooks by path, or ours by name or number; all of ours if none is named."""
    ours = {key: path for path in bundled() for key in (path.name, path.stem, path.stem[:2], str(int(path.stem[:2])))}
    for name in names:
        if not Path(name).is_file() and name not in ours:
            raise unknown("notebook", name, [path.stem for path in bundled()])
    paths = list(dict.fromkeys(Path(name).resolve() if Path(name).is_file() else ours[name] for name in names))
    if len({path.stem for path in paths}) < len(paths):
        raise UserError("Two of the notebooks have the same name; rename one.")
    return paths or bundled()


def copy_to(folder: Path) -> list[Path]:
    """Copy our notebooks to a folder. One that the user has changed there is never replaced."""
    for source in bundled():
        if (target := folder / source.name).exists() and target.read_bytes() != source.read_bytes():
            raise UserError(f"{target} differs from ours and would be lost; move it, or choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for source in bundled():
        with storage.replacing(folder / source.name) as partial:
            shutil.copyfile(source, partial)
    return [folder / source.name for source in bundled()]


def parameters(path: Path) -> dict[str, Any]:
    """The names and defaults in the cell tagged `parameters`."""
    try:
        cells = [cell for cell in nbformat.read(path, 4).cells if "parameters" in cell.metadata.get("tags", [])]
    except (ValueError, nbformat.ValidationError):
        raise UserError(f"{path} is not a notebook.") from None
    found = {}
    for line in (line for cell in cells for line in ast.parse(cell.source).body):
        match line:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                found[name] = value.value if isinstance(value, ast.Constant) else None
    return found


@dataclass(frozen=True)
class Job:
    """One notebook with one setting of its parameters. `folder` is its place in the report."""

    notebook: Path
    values: dict[str, Any]
    folder: str = ""


@dataclass(frozen=True)
class Done:
    job: Job
    seconds: float
    failure: str | None


def execute(job: Job, root: Path, names: Sequence[str]) -> Done:
    """Run a notebook in this Python, and keep it and its page, which links to `names`, whether or not it finishes."""
    import papermill
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient.exceptions import DeadKernelError

    from mdalib.batch import pages

    class OwnKernel(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to search, "python3" can only be the running Python.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)

    folder, start, failure = root / job.folder, time.perf_counter(), None
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / job.notebook.name
    values = job.values | ({"output_dir": str(folder)} if "output_dir" in parameters(job.notebook) else {})
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    paths = (
        str(path).replace("{", "{{").replace("}", "}}") for path in (job.notebook, target)
    )  # papermill formats them
    try:
        papermill.execute_notebook(
            *paths,
            values,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            kernel_manager_class=OwnKernel,
            extra_arguments=["--log-level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        opening = error.source.strip().split("\n")[0][:60]
        failure = f"cell In [{error.exec_count}] ({opening}): {error.ename}: {error.evalue}"
    except DeadKernelError:
        cells = nbformat.read(target, 4).cells
        count = max((cell.get("execution_count") or 0 for cell in cells), default=0)
        failure = f"cell In [{count}] or the next: the kernel died, perhaps for lack of memory"
    pages.write_page(target, root, names)
    return Done(job, time.perf_counter() - start, failure)
