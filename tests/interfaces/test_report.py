"""What is written is whole, and of one table."""

import errno
import json
from pathlib import Path

import pandas as pd
import pytest

import mdalib as mda


def test_another_tables_results_are_set_aside_and_an_uploads_stay_where_they_are(tmp_path, small):
    def run(dataset, *tables):
        report = mda.Report("notebook", dataset, 0, tmp_path, "quick")
        for name in tables:
            report.table(name, pd.DataFrame({"x": [1]}))
        return report

    report = run("simulated", "summary")
    report.data = mda.Associations(small.records, "mine.csv")
    report.table("predictions", pd.DataFrame({"x": [2]}))
    run("simulated", "predictions")
    run(mda.toy(), "predictions")

    found = {path.relative_to(tmp_path).as_posix(): pd.read_csv(path)["dataset"][0] for path in tmp_path.rglob("*.csv")}
    assert found == {
        "notebook/predictions.csv": "toy",
        f"notebook/{report.folder.name}/predictions.csv": "mine.csv",
        "notebook.simulated-1/summary.csv": "simulated",
        "notebook.simulated-1/predictions.csv": "simulated",
    }
    assert list(json.loads((report.folder / "record.json").read_text())["data"]) == ["mine.csv"]


def test_a_full_disk_spoils_no_earlier_file(tmp_path, small, simulated, monkeypatch):
    report = mda.Report("notebook", small, 0, tmp_path, "quick")
    writers = [
        lambda data: mda.export_gmt(tmp_path / "sets.gmt", data),
        lambda data: mda.export_splits(mda.splits(data, "studies"), tmp_path),
        lambda data: report.table("records", data.records),
    ]
    for write in writers:
        write(small)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    def fill_up(path, content, **_):
        path.write_bytes(content[:10].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_up)
    for write in writers:
        with pytest.raises(OSError, match=r"No space left on device: .*\.(gmt|csv)"):
            write(simulated)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_another_result_files_tables_are_set_aside(tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.csv").write_text(name)
        report = mda.Report("15", "simulated", 0, tmp_path, "quick", file=f"{tmp_path / name}.csv::term=x")
        report.table("summary", pd.DataFrame({"of": [name]}))
    assert [pd.read_csv(tmp_path / own / "summary.csv")["of"][0] for own in ("15.first_csv-1", "15")] == [
        "first",
        "second",
    ]
