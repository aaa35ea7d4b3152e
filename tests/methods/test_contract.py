"""What every registered method promises."""

import inspect
import pickle
import re
import tracemalloc
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from tables import DATA, assert_close, from_array

import mdalib as mda
from mdalib.methods.registry import registry

BUILT_IN = sorted(name for name, cls in registry().items() if cls.is_built_in() and not cls.only_forecasts())


@pytest.fixture(params=BUILT_IN)
def method(request):
    if request.param == "GATMDA":
        pytest.importorskip("torch")
    return mda.method(request.param)


def test_scores_are_finite_labelled_and_repeatable_and_nothing_changes(method, small):
    lonely = small.subset((small.rows != 0) & (small.columns != 0))
    before = lonely.records
    scores = method.fit(lonely).scores
    assert np.isfinite(scores.to_numpy()).all()
    assert scores.index.equals(lonely.diseases) and scores.columns.equals(lonely.microbes)
    assert scores.equals(pickle.loads(pickle.dumps(method)).fit(lonely).scores)
    assert lonely.records.equals(before) and method.changes == {}


@pytest.mark.parametrize("known", [np.ones((1, 1)), np.eye(2), np.ones((2, 3)), np.zeros((2, 3)), np.eye(1, 5)])
def test_tiny_tables(method, known):
    assert np.isfinite(method.fit(from_array(known)).values).all()


def test_any_recipe(method, small):
    changed = method.but(
        disease_similarity="snf(spearman, semantic)", microbe_similarity="knn(mean(cosine, functional))"
    )
    assert np.isfinite(changed.fit(small).values).all()


def test_the_ends_of_each_range_work(method):
    for name, allowed in method.ranges().items():
        for value in (allowed.low, allowed.high) if allowed.tune else (allowed.low,):
            assert np.isfinite(method.but(**{name: value}).fit(DATA).values).all(), (name, value)


@pytest.mark.parametrize("recipe", ["knn(mean(cosine, functional), k=3)", "snf(spearman, neighbour)"])
def test_merging_changes_no_score_where_a_microbe_differs_from_its_copy(method, small, recipe):
    changed = method.but(microbe_similarity=recipe)
    assert_close(changed.fit(small).values, changed.run(changed.network(small)), 1e-7)


def test_shortcuts_give_the_ranks_of_a_plain_refit(method, small):
    """Merged columns and shared folds are exact, for every method that claims them."""
    if "name" in method.traits:
        assert isinstance(method.network(small, merge=True).known, np.ndarray)
        return
    splits = mda.splits(small)
    ours = mda.evaluate(method, small, splits, jobs=1, cache=False).pairs(method.name)
    assert len(set(map(tuple, small.known.T))) < small.shape[1]
    for row, fold in zip(ours.itertuples(), splits, strict=True):
        scores = method.run(method.network(fold.train))
        (score,), others = scores[fold.test], scores[fold.candidates]
        assert row.microbe == small.microbes[fold.test.any(axis=0)][0]
        assert row.score == pytest.approx(score, rel=1e-7, abs=1e-12)
        assert row.above == (others > score + 1e-9 * abs(score)).sum()


def test_there_are_29_published_methods_and_each_says_how_faithful_it_is():
    table = mda.methods().loc[mda.published()]
    assert table["family"].value_counts().to_dict() == {
        "walk": 9,
        "factorisation": 7,
        "path": 5,
        "local": 5,
        "other": 3,
    }
    assert (table["paper"] != "").all() and table["fidelity"].isin(["reproduced", "specified", "reconstructed"]).all()
    for name in table.index[table["fidelity"] == "reconstructed"]:
        assert "Our choice" in registry()[name].__doc__


def test_no_two_methods_rank_hmdad_alike(hmdad):
    ranks = {name: rankdata(mda.method(name).fit(hmdad).values[~hmdad.known]) for name in mda.published()}
    for one, other in combinations(ranks, 2):
        assert np.corrcoef(ranks[one], ranks[other])[0, 1] < 0.9999, (one, other)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("KATZHMAD", {}, "did you mean 'KATZHMDA'"),
        ("KATZHMDA", {"betta": 0.1}, "did you mean 'beta'"),
        ("KATZHMDA", {"beta": 2}, "nearest valid value is 0.5"),
        ("KATZHMDA", {"beta": float("nan")}, "default is 0.01"),
        ("KATZHMDA", {"length": 2.4}, "whole number.*nearest valid value is 2"),
        ("KATZHMDA", {"disease_similarity": "gipp"}, "did you mean 'gip'"),
        ("Scout", {"without": "body sight"}, "did you mean 'body site'"),
    ],
)
def test_mistakes_name_the_nearest_choice(name, parameters, message):
    with pytest.raises(mda.UserError, match=message):
        mda.method(name, **parameters)


def test_top_leaves_out_known_pairs_and_shares_places():
    top = mda.method("Popularity").fit(mda.toy()).top("d2")
    assert top[["microbe", "score", "place"]].to_numpy().tolist() == [["M1", 1, 1], ["M4", 1, 1]]
    with pytest.raises(mda.UserError, match="did you mean 'D2'"):
        mda.method("Popularity").fit(mda.toy()).top("D22")


def test_a_fit_too_large_is_refused_with_its_memory(monkeypatch):
    monkeypatch.setenv("MDALIB_MEMORY_GB", "1")
    rng = np.random.default_rng(0)
    distinct, repeated = (from_array(rng.random((diseases, 6000)) < 0.5) for diseases in (20, 4))
    with pytest.raises(mda.UserError, match=r"LRLSHMDA would need about 1\.6 GB for 20 diseases x 6,000 microbes"):
        mda.method("LRLSHMDA").fit(distinct)
    assert mda.method("LRLSHMDA").fit(repeated).values.shape == (4, 6000)  # these have 16 profiles between them


def test_a_fit_takes_about_the_memory_that_it_declares(method):
    if method.name in ("Scout", "GATMDA"):  # one works in blocks of a fixed size, and PyTorch's arrays are not traced
        return
    data = mda.simulate(40, 500, 2500)
    quick = method.but(**{name: allowed.low for name, allowed in method.ranges().items() if name == "rounds"})
    quick.fit(data)  # what is loaded once does not count
    tracemalloc.start()
    quick.fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2e9 * quick.gigabytes(quick.network(data, merge=True)) + 1e6


def test_no_method_file_knows_of_merging():
    for name in BUILT_IN:
        assert not re.search(r"(?i)\b(sizes|merg\w+|twins?)\b", inspect.getsource(inspect.getmodule(registry()[name])))


def test_a_users_method_is_checked_and_aligned():
    @dataclass(frozen=True)
    class Upside(mda.Method, listed=False):
        value: float = mda.parameter(1.0, between=(0, 1))

        def score(self, network):
            return (network.data.matrix / self.value).iloc[::-1]

    pd.testing.assert_frame_equal(Upside().fit(DATA).scores, DATA.matrix.astype(float))
    with pytest.raises(mda.UserError, match="not finite"):
        Upside(value=0).fit(DATA)


def test_a_method_derived_from_ours_inherits_no_shortcut():
    class Derived(registry()["KATZHMDA"], listed=False):
        pass

    assert Derived().traits == {"name"} and Derived.fidelity == ""
