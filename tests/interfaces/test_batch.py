import json
import os
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

import mdalib as mda
from mdalib.batch import notebooks
from mdalib.batch.run import run

QUICK = {"dataset": "simulated", "effort": "quick"}


def test_a_seeded_sweep_leaves_a_whole_report_and_the_same_tables_twice(tmp_path, monkeypatch):
    out = run(["00"], tmp_path / "report", QUICK, {"seed": [0, 1]})
    record = json.loads((out / "run.json").read_text())
    assert [own["seed"] for own in record["notebooks"]] == [0, 1] and record["versions"]["mdalib"] == mda.__version__
    assert record["notebooks"][0]["data"] == {"simulated": mda.load("simulated").checksum}
    for name in ("00_start_here.ipynb", "00_start_here.html", "00_start_here/roc.png", "00_start_here/roc.svg"):
        assert (out / "2_seed=1" / name).exists() and name in (out / "index.html").read_text()
    assert "here is its default state" in (out / "1_seed=0/00_start_here.html").read_text(encoding="utf-8")
    sweep = pd.read_csv(out / "sweep.csv").query("method == 'BRWMDA'")
    assert (
        sweep["seed"].tolist() == [0, 1]
        and sweep["global_auc"].nunique() == 2
        and set(sweep["dataset"]) == {"simulated"}
    )
    monkeypatch.setenv("MDALIB_CACHE", str(tmp_path / "cold"))
    run(["00"], out, QUICK, {"seed": [0, 1]}, jobs=1)
    assert (out / "sweep.csv").read_bytes() == (tmp_path / "report.earlier-1/sweep.csv").read_bytes()


def test_a_failure_keeps_its_output_names_the_cell_and_spares_the_earlier_run(tmp_path, monkeypatch):
    # A kernel registered under the usual name must not be the one that runs.
    (kernel := tmp_path / "kernels" / "python3").mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        json.dumps({"argv": ["no-such-python"], "display_name": "x", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    cells = [nbformat.v4.new_code_cell("x = 1", metadata={"tags": ["parameters"]})]
    cells += map(nbformat.v4.new_code_cell, ["print('got' + ' here')", "1 / x"])
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path := tmp_path / "mine.ipynb")
    out = run([str(path)], tmp_path / "out {1}")
    before = {file: file.read_bytes() for file in out.iterdir()}
    with pytest.raises(mda.UserError, match=r"mine failed at cell In \[4\] \(1 / x\): ZeroDivisionError"):
        run([str(path)], out, {"x": 0})
    assert {file: file.read_bytes() for file in out.iterdir()} == before
    assert "got here" in (tmp_path / "out {1}.failed-1/mine.html").read_text(encoding="utf-8")


def test_other_files_are_never_replaced(tmp_path):
    copied = notebooks.copy_to(tmp_path)
    assert len(copied) == 17 and notebooks.copy_to(tmp_path) == copied
    copied[0].write_text("my work")
    for action in (lambda: notebooks.copy_to(tmp_path), lambda: run(["00"], tmp_path)):
        with pytest.raises(mda.UserError, match="choose a"):
            action()
    assert copied[0].read_text() == "my work"


def test_plain_papermill_refuses_a_misspelt_parameter(tmp_path):
    command = [sys.executable, "-m", "papermill", notebooks.find(["08"])[0], "out.ipynb", "-p", "sede", "1"]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert done.returncode and "Unknown parameter 'sede'; did you mean 'seed'?" in done.stderr


@pytest.mark.parametrize("path", notebooks.bundled(), ids=lambda path: path.stem)
def test_every_notebook_has_the_same_skeleton(path):
    cells = nbformat.read(path, 4).cells
    prose, code = (
        "\n".join(c.source for c in cells if c.cell_type == "markdown"),
        [c for c in cells if c.cell_type == "code"],
    )
    assert {"dataset", "seed", "output_dir", "effort"} <= set(notebooks.parameters(path))
    assert all(words in prose for words in ("You will learn", " minutes", "## Take-aways", "<summary>Solution"))
    assert not any(cell.outputs for cell in code) and max(cell.source.count("\n") for cell in code) < 16
