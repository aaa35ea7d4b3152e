import importlib
import os
import signal
import threading
import time
from dataclasses import dataclass

import pandas as pd
import pytest

import mdalib as mda
from mdalib.evaluation import runner, workers
from mdalib.evaluation.fingerprint import fingerprint


def figures(*arguments, **options):
    return mda.evaluate(*arguments, **options).summary.drop(columns="seconds")


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """The splits that get fitted in this process, with a cache of the test's own."""
    monkeypatch.setenv("MDALIB_CACHE", str(tmp_path))
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1e-9)
    done, run = [], workers.Batch.run
    monkeypatch.setattr(workers.Batch, "run", lambda batch: done.extend(batch.numbers) or run(batch))
    return done


def test_record_order_and_workers_change_nothing(small, monkeypatch):
    methods, shuffled = [*mda.COMPARED, "Random", "Scout"], mda.read(small.records.sample(frac=1, random_state=1))
    alone = figures(methods, small, "kfold", repeats=3, jobs=1, cache=False)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 0.01)
    pd.testing.assert_frame_equal(
        figures(methods, shuffled, "kfold", repeats=3, jobs=2, cache=False), alone, check_exact=True
    )


def test_methods_that_share_a_name_are_told_apart_and_a_leak_is_labelled(small):
    run = mda.evaluate(["KATZHMDA", mda.method("KATZHMDA", beta=0.1), "RP3"], small, as_published=True)
    assert run.methods == ["KATZHMDA", "KATZHMDA(beta=0.1)", "RP3"]
    for table in (run.summary, run.hits(), run.leaderboard(), run.pairs("RP3"), run.roc("RP3")):
        assert table["note"].str.startswith("leaking").all()
    assert "leaking" in run.plot_roc().get_title()
    assert run.summary.loc["KATZHMDA", "local_auc"] > figures("KATZHMDA", small)["local_auc"].iloc[0]


def test_a_stopped_run_continues_and_a_damaged_entry_is_recomputed(small, fits, tmp_path):
    def stop(done, total):
        if done >= 20:
            raise KeyboardInterrupt

    options = {"protocol": "kfold", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        mda.evaluate("KATZHMDA", small, progress=stop, **options)
    resumed = figures("KATZHMDA", small, **options)
    assert sorted(fits) == list(range(50))
    fits.clear()
    damaged = min(tmp_path.rglob("*.folds"), key=lambda path: path.stat().st_size)
    damaged.write_bytes(damaged.read_bytes()[:-9])
    assert figures("KATZHMDA", small, **options).equals(resumed) and len(fits) == 1
    assert figures("KATZHMDA", small, cache=False, **options).equals(resumed)


def test_anything_that_differs_misses_the_cache(small, fits):
    options, same = {"protocol": "kfold", "repeats": 1, "jobs": 1}, {"methods": "KATZHMDA", "data": small}
    mda.evaluate(**same, **options)
    for change in (
        {"methods": mda.method("KATZHMDA", length=3)},
        {"data": small.filter(direction="increase")},
        {"seed": 1},
        {"as_published": True},
    ):
        fits.clear()
        mda.evaluate(**same | change, **options)
        assert len(fits) == 5


CELL = """
import mdalib as mda
POWER = 1
def helper(degrees):
    return [degree ** POWER for degree in degrees]
class Mine(mda.Method, listed=False):
    def score(self, network):
        return network.known * 0 + helper(network.microbe_degrees)
"""


def defined(cell):
    space = {"__name__": "__main__"}
    exec(cell, space)
    return space["Mine"]()


@pytest.mark.parametrize(
    "edit", [("POWER = 1", "POWER = 2"), ("** POWER", "* POWER"), ("* 0", "* 1"), ("microbe_degrees", "sizes")]
)
def test_any_edit_to_a_users_cell_changes_its_fingerprint(edit):
    assert fingerprint(defined(CELL)) == fingerprint(defined(CELL)) is not None
    assert fingerprint(defined(CELL.replace(*edit))) != fingerprint(defined(CELL))
    assert (
        fingerprint(mda.tune(defined(CELL.replace(*edit).replace("mda.Method", "type(mda.method('RP3'))")))) is not None
    )


def test_a_users_method_resumes_but_not_when_a_file_that_it_reads_has_changed(small, fits, tmp_path):
    (path := tmp_path / "power.txt").write_text("1")
    method = defined(CELL.replace("** POWER", f"* int(__import__('pathlib').Path({str(path)!r}).read_text())"))
    first = figures(method, small, "kfold", repeats=1, jobs=1)
    assert figures(method, small, "kfold", repeats=1, jobs=1).equals(first) and len(fits) == 5
    path.write_text("-1")
    assert figures(method, small, "kfold", repeats=1, jobs=1)["local_auc"].iloc[0] == pytest.approx(
        1 - first["local_auc"].iloc[0]
    )


def test_workers_run_a_reloaded_module_as_it_is_now(small, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1e-4)
    for power in ("1", "2 - 2"):
        (tmp_path / "my_own.py").write_text(CELL.replace("POWER = 1", f"POWER = {power}"))
        method = importlib.reload(importlib.import_module("my_own")).Mine
        found = figures(method, small, "kfold", repeats=2, jobs=2)
    assert found["local_auc"].iloc[0] == 0.5


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_gives_the_same_with_a_worker_killed_mid_run(small):
    distributed = pytest.importorskip("distributed")

    @dataclass(frozen=True)
    class Slow(mda.Method, listed=False):
        def score(self, network):
            time.sleep(0.06)
            return network.diseases @ network.known

    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": 50,
    }
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        victim, killed = next(iter(client.run(os.getpid).values())), threading.Event()

        def kill_one(done, total):
            if total > done > 10 and not killed.is_set():
                killed.set()
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

        running = {"scheduler": cluster.scheduler_address, "cache": False}
        remote = figures([Slow(), "LRLSHMDA"], small, progress=kill_one, **running)
        searched = mda.tune("RP3", small, trials=3, **running).results
    assert killed.is_set()
    assert remote.equals(figures([Slow(), "LRLSHMDA"], small, cache=False))
    assert searched.equals(mda.tune("RP3", small, trials=3).results)
