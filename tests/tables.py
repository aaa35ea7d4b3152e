"""Small tables for tests."""

import numpy as np
import pandas as pd

import mdalib as mda


def from_array(known):
    diseases, microbes = (
        [f"{letter}{n:02}" for n in range(count)] for letter, count in zip("dm", known.shape, strict=True)
    )
    pairs = [(diseases[row], microbes[column]) for row, column in np.argwhere(known)]
    return mda.Associations(pd.DataFrame(pairs, columns=["disease", "microbe"]), "test", diseases, microbes)


def pairs_of(data):
    return set(map(tuple, data.records[["disease", "microbe"]].to_numpy()))


def _kernel(rng, count):
    points = rng.random((count, 3))
    return np.exp(-3 * ((points[:, None] - points) ** 2).sum(axis=2))


# Seven diseases and ten microbes, the last of each with no pair, and similarities without ties.
_rng = np.random.default_rng(3)
A = np.pad(_rng.random((6, 9)) < 0.4, (0, 1)).astype(float)
A[range(6), range(6)] = A[range(3), range(6, 9)] = 1
SD, SM = _kernel(_rng, 7), _kernel(_rng, 10)
DATA = from_array(A)


def made(name, **parameters):
    """A method that uses `SD` and `SM`."""
    sides = {"disease": (SD, DATA.diseases), "microbe": (SM, DATA.microbes)}
    given = {f"{side}_similarity": pd.DataFrame(values, names, names) for side, (values, names) in sides.items()}
    return mda.method(name, **given, **parameters)


def scores(name, **parameters):
    return made(name, **parameters).fit(DATA).values


def each_pair(function):
    return np.array([[function(disease, microbe) for microbe in range(10)] for disease in range(7)], float)


def assert_close(ours, expected, tolerance=1e-9):
    np.testing.assert_allclose(ours, expected, rtol=0, atol=tolerance * np.abs(np.asarray(expected)).max())


def assert_falls(name, **parameters):
    trace = made(name, **parameters).trace(DATA).to_numpy()
    assert trace[-1] < trace[0]
    assert (np.diff(trace) <= 1e-9 * trace[0]).all()


def papers(text):
    """A line is a disease, a study and its findings, such as "Dorea+"."""
    rows = [line.split() for line in text.strip().splitlines()]
    ways = {"+": "increase", "-": "decrease"}
    found = [(row[0], row[1], own[:-1].replace("_", " "), ways[own[-1]]) for row in rows for own in row[2:]]
    return pd.DataFrame(found, columns=["disease", "study", "microbe", "direction"])
