from dataclasses import dataclass

import pytest
from tables import pairs_of

import mdalib as mda
from mdalib.evaluation import nulls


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

    passed_in = mda.method("KATZHMDA", disease_similarity=mda.similarity_matrix(simulated, "logistic(gip)"))
    for method in (Peeks, PeeksAtSimilarities, passed_in):
        audit = mda.audit(method, simulated)
        assert audit.leaks and " leaks: " in audit.verdict


@pytest.mark.parametrize("name", ["KATZHMDA", "BRWMDA", "Random", "EmptyFirst"])
def test_honest_methods_pass(simulated, name):
    audit = mda.audit(name, simulated)
    assert not audit.leaks and audit.verdict.startswith("No leak")
    assert any("empty column" in finding for finding in audit.findings) == (name != "Random")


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
