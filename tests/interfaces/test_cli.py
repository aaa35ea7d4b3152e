import io
import subprocess
import sys

import pandas as pd
import pytest

import mdalib as mda
from mdalib import cli


@pytest.fixture
def table(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            cli.main(list(map(str, arguments)))
        assert not stopped.value.code
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    return run


def test_listings(table):
    assert set(mda.published()) <= set(table("methods")["name"]) and "combined" in set(table("datasets")["name"])


def test_evaluate_gives_the_librarys_figures(table, simulated):
    shown = table(
        "evaluate",
        "KATZHMDA",
        "popularity",
        "--dataset",
        "simulated",
        "--protocol",
        "kfold",
        "--repeats",
        1,
        "-p",
        "length",
        3,
    )
    expected = mda.evaluate([mda.method("KATZHMDA", length=3), "Popularity"], simulated, "kfold", repeats=1).summary
    assert shown["global_auc"].tolist() == pytest.approx(expected["global_auc"].tolist())
    assert set(shown["dataset"]) == {"simulated"}


def test_a_users_file_and_method(table, tmp_path):
    (tmp_path / "t.csv").write_text(",a,b\n=1+1,0,1\nd,1,0\n")
    method = "import mdalib\nclass Flat(mdalib.Method):\n def score(self, network):\n  return network.known + 7\n"
    (tmp_path / "mine.py").write_text(method)
    shown = table("predict", "a", "--dataset", f"{tmp_path / 't.csv'}::rows=microbes", "--method", tmp_path / "mine.py")
    assert shown[["microbe", "score"]].to_numpy().tolist() == [["'=1+1", 7]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "Fictitous disease 01", "--dataset", "simulated"], "'Fictitious disease 01'"),
        (["evaluate", "KATZHMDA", "--dataset", "simulatd"], "'simulated'"),
        (["evaluate", "KATZHMDA", "-p", "beta", "-1"], "nearest valid value is 0.0001"),
        (["evaluate", "KATZHMDA", "-p", "bta", "1"], "'beta'"),
        (["evaluate", "KATZHMDA", "--dataset", "absent.csv"], "no file absent.csv"),
        (["evaluate", "KATZHMDA", "--protocl", "x"], "--protocol"),
        (["run", "08", "-p", "sede", "1"], "'seed'"),
        (["run", "08_reproduce"], "'08_reproduce_comparison'"),
    ],
)
def test_a_mistake_is_one_line_with_the_nearest_choice(arguments, message):
    with pytest.raises(SystemExit) as stopped:
        cli.main(arguments)
    assert message in stopped.value.code and "\n" not in stopped.value.code


def test_starting_loads_nothing_heavy():
    heavy = {"matplotlib", "sklearn", "torch", "ipywidgets", "papermill"}
    code = f"import sys, mdalib.cli; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_forecast_with_your_own_cohort(table, cohorts, public):
    file = public("results/parkinson-ancom-bc.txt")
    shown = table("forecast", "PD", "--cohort", f"{file}::n_cases=201::n_controls=132", "--top", 30)
    expected = mda.forecast("PD", cohorts=cohorts + mda.read_cohort(file, "PD", 201, 132)).head(30)
    assert shown["effect"].tolist() == pytest.approx(expected["effect"].tolist())
    assert "parkinson-ancom-bc" in shown.set_index("microbe").loc["Roseburia", "cohorts"]


def test_evaluate_against_cohorts(table):
    shown = table("evaluate", "Votes", "--protocol", "cohorts", "--dataset", "simulated", "--intervals", "spearman")
    assert set(shown["method"]) == {"Votes", "Generic"} and (shown["low"] < shown["spearman"]).all()
