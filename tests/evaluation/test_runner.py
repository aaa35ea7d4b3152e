import importlib
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import psutil
import pytest

import mdalib as mda
from mdalib import integrity
from mdalib.evaluation import runner, workers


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
    for table in (run.summary, run.hits(), run.leaderboard()):
        assert table["note"][run.methods].str.startswith("leaking").tolist() == [True, True, False]  # RP3 uses none
    for table in (run.pairs("KATZHMDA"), run.roc("KATZHMDA"), run.overlaps()):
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


def test_a_users_method_is_always_run_as_it_is_now(small, fits, tmp_path):
    (path := tmp_path / "power.txt").write_text("1")
    method = defined(CELL.replace("** POWER", f"* int(__import__('pathlib').Path({str(path)!r}).read_text())"))
    first = figures(method, small, "kfold", repeats=1, jobs=1)
    path.write_text("-1")
    assert figures(method, small, "kfold", repeats=1, jobs=1)["local_auc"].iloc[0] == pytest.approx(
        1 - first["local_auc"].iloc[0]
    )
    assert not list(tmp_path.rglob("*.folds"))


@pytest.mark.parametrize("replaced", ["KATZBNRA.score", "normalise_rows"])
def test_our_code_replaced_in_a_running_kernel_is_neither_read_from_the_cache_nor_kept(small, monkeypatch, replaced):
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1e-4)
    before = figures("KATZBNRA", small, "kfold", jobs=2)
    with monkeypatch.context() as patch:
        flat = {"normalise_rows": lambda known: 0 * known}.get(replaced, lambda self, network: 0 * network.known)
        patch.setattr(f"mdalib.methods.local.katzbnra.{replaced}", flat)
        assert figures("KATZBNRA", small, "kfold", jobs=2)["global_auc"].iloc[0] == 0.5
    assert figures("KATZBNRA", small, "kfold", jobs=2).equals(before) and integrity.is_intact()


@pytest.mark.filterwarnings("ignore::pandas.errors.ChainedAssignmentError")
def test_one_method_cannot_spoil_anothers_result(simulated):
    class Vandal(mda.Method, listed=False):
        def score(self, network):
            network.data.microbe_info["lineage"] = None
            network.data.disease_info.loc[:, "disease_id"] = None
            network.known[:] = 0
            return network.known

    data = mda.simulate()
    alone = figures("Scout", data, "studies", jobs=1, cache=False)
    assert figures([Vandal, "Scout"], data, "studies", jobs=1, cache=False).loc[["Scout"]].equals(alone)
    Vandal().fit(data)
    assert data.microbe_info.equals(simulated.microbe_info) and data.disease_info.equals(simulated.disease_info)


def test_a_method_that_uses_a_package_installed_for_the_user_still_gets_workers(small, tmp_path, monkeypatch):
    (folder := tmp_path / ".local/lib/python3/site-packages").mkdir(parents=True)
    (folder / "for_one_user.py").write_text("import os, threading\nLOCK = threading.Lock()\npid = lambda: os.getpid()")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(runner, "BATCH_SECONDS", 1e-4)
    cell = CELL.replace("helper(network.microbe_degrees)", "for_one_user.pid()") + "import for_one_user"
    run = mda.evaluate(defined(cell), small, "kfold", jobs=2)
    assert set(run.pairs("Mine")["score"]) - {os.getpid()}


SLOW = """
import os, pathlib, time
import mdalib as mda
PARENT = os.getpid()
class Slow(mda.Method):
    def score(self, network):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(0.6 if os.getpid() == PARENT else 100)
        return network.known
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_workers_stop_with_their_run_and_in_silence(tmp_path, stop):
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    (tmp_path / "slow.py").write_text(SLOW)
    command = [sys.executable, "-m", "mdalib", "evaluate", "slow.py", "--dataset", "simulated", "--protocol", "kfold"]
    command += ["--folds", "4", "--repeats", "1", "--jobs", "4"]
    run = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True)
    if stop == "kill":
        wait_for(lambda: len(list(tmp_path.glob("*.pid"))) == 3)
        run.kill()
    else:  # while the workers are still starting, and again if that came too soon to be heard
        wait_for(lambda: len(psutil.Process(run.pid).children()) >= 5)
        while run.poll() is None:
            time.sleep(0.1)
            os.killpg(run.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                run.wait(20)
    errors = run.communicate(timeout=60)[1]  # the pipe stays open for as long as any worker lives
    assert "Traceback" not in errors and ("Stopped." in errors or stop == "kill")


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
