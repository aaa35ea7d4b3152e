from dataclasses import dataclass

import pytest
from sklearn.linear_model import LogisticRegression
from tables import pairs_of

import mdalib as mda
from mdalib.evaluation import leaks, nulls


def test_the_shuffle_keeps_every_degree_and_little_else(simulated):
    shuffled = nulls.shuffled(simulated)
    for axis in (0, 1):
        assert shuffled.matrix.sum(axis=axis).equals(simulated.matrix.sum(axis=axis))
    assert len(pairs_of(shuffled) & pairs_of(simulated)) < 0.3 * simulated.n_pairs


def test_methods_that_peek_are_caught(simulated):
    whole = mda.similarity_matrix(simulated, "cosine", "microbe").to_numpy()

    class Peeks(mda.Method, listed=False):
        def score(self, network):
            return simulated.matrix

    class PeeksAtSimilarities(mda.Method, listed=False):
        def score(self, network):
            return network.known @ whole

    fixed = mda.similarity_matrix(simulated, "snf(gip, symptom)") * 0.999
    for method in (Peeks, PeeksAtSimilarities, mda.method("BRWMDA", disease_similarity=fixed)):
        audit = mda.audit(method, simulated)
        assert audit.leaks and " leaks: " in audit.verdict


@pytest.mark.parametrize("name", ["KATZHMDA", "BRWMDA", "Random", "EmptyFirst"])
def test_honest_methods_pass(simulated, name):
    audit = mda.audit(name, simulated)
    assert not audit.leaks and audit.verdict.startswith("No leak")
    assert any("empty column" in finding for finding in audit.findings) == (name != "Random")


def test_an_honest_use_of_the_phylum_is_not_accused(hmdad):
    phyla = hmdad.microbe_info["lineage"].str.extract(r"p__([^|]+)")[0].fillna("")

    class ByName(mda.Method, listed=False):
        def score(self, network):
            own = phyla[network.data.microbes].to_numpy(object)
            return network.known @ (own[:, None] == own)

    class ByFeature(mda.Method, listed=False):
        def score(self, network):
            own = network.microbe_features["phylum"].to_numpy(object)
            return network.known @ (own[:, None] == own)

    for method in (ByName, ByFeature(microbe_features=phyla.to_frame("phylum"))):
        assert not mda.audit(method, hmdad, jobs=1).leaks


def test_our_own_matrix_is_made_anew_in_each_fold_and_any_other_is_labelled(simulated, tmp_path):
    ours = mda.similarity_matrix(simulated, "gip", "microbe")
    ours.to_csv(path := tmp_path / "gip.csv")
    given = {
        "recipe": "gip",
        "ours": ours,
        "changed": ours**2,
        "saved": f"file({str(path)!r})",
        "outside": mda.similarity_matrix(simulated, "functional", "microbe") / 2,
    }
    methods = {name: mda.method("KATZHMDA", microbe_similarity=own) for name, own in given.items()}
    methods["tuned"] = mda.tune(methods["ours"], trials=2)
    methods["features"] = mda.classifier(LogisticRegression(), microbe_features=simulated.matrix.T)
    methods["degree"] = methods["features"].but(microbe_features=(simulated.matrix.sum() ** 0.5).to_frame("size"))
    run = mda.evaluate(methods, simulated, "kfold", repeats=1)
    notes = run.summary["note"].str[:7].to_dict()
    leaking = dict.fromkeys(["changed", "saved", "features", "degree"], "leaking")
    assert notes == {"recipe": "", "ours": "", "tuned": "", "outside": "a fixed"} | leaking
    ndcg = run.summary["ndcg20"]
    assert ndcg["ours"] == ndcg["recipe"] < ndcg["saved"] / 2 and "leaking: changed" in run.title("ROC")
    assert not mda.audit(methods["ours"], simulated).leaks


def test_a_tuned_method_that_is_labelled_as_leaking_does_leak(simulated):
    tuned, splits = mda.tune("KATZHMDA", parameters=["beta"], trials=2), mda.splits(simulated, "kfold", repeats=1)
    summary = mda.evaluate([tuned, "KATZHMDA"], protocol=splits, as_published=True).summary
    assert summary["note"].str.startswith("leaking").all()
    assert summary["local_auc"].iloc[0] == pytest.approx(summary["local_auc"].iloc[1])  # beta changes no rank
    assert summary["local_auc"].iloc[0] > mda.evaluate(tuned, protocol=splits).summary["local_auc"].iloc[0] + 0.05


def test_tuning_finds_the_better_setting_inside_the_training_data(simulated):
    seen = []

    @dataclass(frozen=True)
    class Signed(mda.Method, listed=False):
        sign: float = mda.parameter(-1.0, between=(-1, 1))

        def score(self, network):
            seen.append(pairs_of(network.data))
            return network.known * 0 + self.sign * network.microbe_degrees

    splits = mda.splits(simulated, "time")
    run = mda.evaluate([mda.tune(Signed, trials=5), "Popularity"], simulated, splits, jobs=1, cache=False)
    assert run.summary.loc["tuned Signed", "ndcg20"] == run.summary.loc["Popularity", "ndcg20"]
    assert len(seen) == 5 * 5 + 1 and set().union(*seen) == pairs_of(next(iter(splits)).train)
    assert mda.tune(Signed, simulated, trials=5, jobs=1, cache=False).best.sign > 0
    with pytest.raises(mda.UserError, match="no parameter"):
        mda.tune("Popularity")


def test_sparse_neighbours_counts_and_a_methods_own_field_are_labelled_and_outside_knowledge_is_not(hmdad):
    @dataclass(frozen=True)
    class Own(mda.Method, listed=False):
        table: object = None

    def note(method):
        return leaks.note_on(method, hmdad, False)[:7]

    cosine = mda.similarity_matrix(hmdad, "cosine", "microbe")
    near = cosine.where(cosine.rank(axis=1, ascending=False, method="first") <= 5, 0)
    counts = hmdad.records.groupby("microbe").size().to_frame("records")
    assert note(mda.method("LRLSHMDA", microbe_similarity=(near + near.T) / 2)) == note(Own(cosine)) == "leaking"
    assert note(Own(microbe_features=counts)) == "leaking"
    assert note(Own(cosine.to_numpy())) == note(Own(microbe_features=counts.nlargest(4, "records"))) == "a fixed"
    outside = {"symptom": "disease", "hsdn": "disease", "semantic": "disease", "functional": "microbe"}
    for recipe, side in outside.items():
        table = mda.similarity_matrix(hmdad, recipe, side, fill=False) / 2
        assert note(mda.method("KATZHMDA", **{f"{side}_similarity": table})) == "a fixed"
