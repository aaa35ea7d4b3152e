"""The wheel, away from the checkout."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
from hatchling.builders.wheel import WheelBuilder


def test_the_wheel_holds_all_that_the_commands_need(tmp_path, simulated):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[2])).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    def table(*arguments):
        return pd.read_csv(io.StringIO(python("-m", "mdalib", *arguments, "--dataset", "simulated")))

    assert python("-c", "from mdalib import storage; print(storage.TABLES)").startswith(str(tmp_path / "installed"))
    raised = table("signature", simulated.best_studied).query("direction == 'increase'")["microbe"].iloc[0]
    (tmp_path / "mine.csv").write_text(f"taxon,log2FC,q\n{raised},2,0.01\n")
    assert table("compare", "mine.csv", simulated.best_studied)["verdict"].tolist() == ["replicates"]
    assert table("forecast", simulated.best_studied)["chance_up"].between(0, 1).all()
    python("-m", "mdalib", "run", "00", "--dataset", "simulated", "-p", "effort", "quick", "--out", "report")
    assert "<h1" in (tmp_path / "report" / "00_start_here.html").read_text(encoding="utf-8")
