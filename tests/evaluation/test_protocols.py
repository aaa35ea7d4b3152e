from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from tables import pairs_of

import mdalib as mda
from mdalib.evaluation.folds import Split
from mdalib.evaluation.protocols import PROTOCOLS, hardest


def splits_of(data, protocol):
    if protocol == "transfer":
        return mda.splits(data.filter("year <= 2016"), protocol, target=data.filter("year > 2014"))
    return mda.splits(data, protocol, **({"repeats": 1} if protocol == "kfold" else {}))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_changing_the_held_out_records_cannot_change_what_a_method_is_given(simulated, protocol):
    given = []

    class Spy(mda.Method, listed=False):
        def score(self, network):
            data = network.data
            given.append(
                [
                    data.checksum,
                    repr(data.summary()),
                    *(a.tobytes() for a in (network.known, network.diseases, network.microbes)),
                ]
            )
            return network.known

    splits = splits_of(simulated, protocol)
    data, split = splits.data, splits.parts[0]
    records, rng = data.records, np.random.default_rng(0)
    records.loc[split.held, ["direction", "site", "study", "year"]] = "decrease", "Moon", "changed", 2100
    # A new disease or microbe keeps its name; everything else about its records may change.
    for side in {"new-disease": ["microbe"], "new-microbe": ["disease"]}.get(protocol, ["disease", "microbe"]):
        records.loc[split.held, side] = rng.choice(records[side], len(split.held))
    records = records.drop(columns=["rank", "lineage", "taxid", "disease_id"])
    other = data.with_records(records, diseases=data.disease_info, microbes=data.microbe_info)
    aside = other.records["study"].isin(data.records["study"][splits.aside]).to_numpy()
    changed = replace(
        splits, data=other, aside=aside, parts=[Split("", np.flatnonzero(other.field("study") == "changed"))]
    )
    assert pairs_of(other) != pairs_of(data)
    for version in (replace(splits, parts=[split]), changed):
        mda.evaluate(Spy(), version.data, version, cache=False, jobs=1)
    assert len(given) == 2 and given[0] == given[1]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_training_test_and_candidates_never_meet(simulated, protocol):
    splits = splits_of(simulated, protocol)
    for fold in splits:
        assert (fold.train.known.astype(int) + fold.test + fold.candidates).max() == 1
        assert not (fold.candidates & splits.data.known[np.ix_(fold.diseases, fold.microbes)]).any()
        if protocol in ("studies", "time", "transfer"):
            assert fold.train.known.any(axis=0).all() and fold.train.known.any(axis=1).all()


@pytest.mark.parametrize("protocol", ["studies", "time", "new-disease", "new-microbe", "transfer"])
def test_the_exploit_gains_nothing(simulated, protocol):
    splits = splits_of(simulated, protocol)
    summary = mda.evaluate(["EmptyFirst", "Popularity"], splits.data, splits).summary[["local_auc", "ndcg20"]]
    assert summary.loc["EmptyFirst"].tolist() == pytest.approx(summary.loc["Popularity"].tolist())


def test_kfold_tests_each_pair_once_in_each_repeat(simulated):
    folds = list(mda.splits(simulated, "kfold", repeats=2))
    assert (sum(fold.test for fold in folds) == 2 * simulated.known).all() and {fold.test.sum() for fold in folds} == {
        90
    }


def test_time_by_hand():
    rows = [
        ("a", "x", 2000),
        ("b", "y", 2000),
        ("b", "w", 2000),
        ("a", "x", 2001),
        ("a", "y", 2001),
        ("a", "z", 2001),
        ("b", "x", None),
    ]
    (fold,) = mda.splits(mda.Associations(pd.DataFrame(rows, columns=["disease", "microbe", "year"])), "time")
    assert pairs_of(fold.train) == {("a", "x"), ("b", "y"), ("b", "w")} and fold.unscored == 1
    assert (fold.test.tolist(), fold.candidates.tolist()) == ([[0, 0, 1], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]])


def test_transfer_sets_shared_papers_aside(simulated):
    splits = splits_of(simulated, "transfer")
    years = splits.data.records["year"]
    assert set(years[splits.aside]) == {2015, 2016} and years[splits.parts[0].held].min() > 2016


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protocol": "loo-cv"}, "did you mean 'loocv'"),
        ({"repeats": 3}, "loocv has no option 'repeats'"),
        ({"protocol": "time"}, "no span of years"),
        ({"protocol": "studies"}, "nearest protocol is 'kfold'"),
        ({"protocol": "kfold", "folds": 7}, "6 pairs into 7 folds"),
        ({"protocol": "transfer"}, "target="),
        ({"jobs": 0}, "jobs must be"),
        ({"protocol": mda.splits(mda.toy()), "repeats": 2}, "already made"),
        ({"protocol": mda.splits(mda.simulate())}, "another table"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(mda.UserError, match=message):
        mda.evaluate("Popularity", mda.toy(), **options)


def test_scores_made_from_exported_splits_are_judged_like_ours(simulated, tmp_path):
    splits = mda.splits(simulated, "studies")
    train, names = (pd.read_csv(mda.export_splits(splits, tmp_path) / f"{name}.csv") for name in ("train", "names"))
    diseases, microbes = (
        names[names["side"] == side][["split", "name"]].rename(columns={"name": side})
        for side in ("disease", "microbe")
    )
    popularity = train.groupby(["split", "microbe"])["disease"].nunique().rename("score").reset_index()
    scores = diseases.merge(microbes).merge(popularity)
    scores.to_csv(tmp_path / "scores.csv", index=False)
    theirs = mda.judge_scores(splits, tmp_path / "scores.csv", "Popularity").summary.drop(columns="seconds")
    pd.testing.assert_frame_equal(theirs, mda.evaluate("Popularity", simulated, splits).summary.drop(columns="seconds"))
    with pytest.raises(mda.UserError, match="no finite score"):
        mda.judge_scores(splits, scores[scores["microbe"] != scores["microbe"][0]])


def test_the_hardest_protocol_is_time_only_where_a_later_pair_can_be_scored():
    early = pd.DataFrame({"disease": list("aabbc"), "microbe": list("vwxyz"), "year": 2000})
    for microbe, protocol in (("x", "time"), ("new", "kfold")):
        later = pd.DataFrame({"disease": ["a", "c"], "microbe": microbe, "year": 2010})
        assert hardest(mda.Associations(pd.concat([early, later]))).protocol == protocol
