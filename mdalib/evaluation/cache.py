"""Finished folds, kept by data, method, parameters, split and code, so that a killed run continues."""

from functools import cache
from importlib import metadata

from mdalib import storage
from mdalib.evaluation.fingerprint import fingerprint
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import Outcome
from mdalib.methods import Method
from mdalib.names import extensions
from mdalib.sources import healthy


@cache
def _libraries() -> str:
    named = (next(iter(metadata.distributions(name=name)), None) for name in ("scipy", "scikit-learn", "torch"))
    return " ".join(found.version for found in named if found)


def key_of(method: Method) -> list[str] | None:
    """All that decides a method's scores on given data; None if that cannot be told."""
    behaviour = fingerprint(method)
    return [storage.CODE, _libraries(), extensions.version(), healthy.version(), behaviour] if behaviour else None


class FoldCache:
    """One method's outcomes on one table. Each file holds a batch of them, under their held-out records."""

    def __init__(self, method: Method, splits: Splits, as_published: bool, enabled: bool) -> None:
        self._splits, self._folder = splits, None
        if enabled and (key := key_of(method)):
            key += [splits.checksum, str(as_published)]
            # A user's method may read a file that no fingerprint sees, so one fit's scores stand witness.
            witness = method.fit(next(iter(splits)).train).values.tobytes() if method.runs_foreign_code else b""
            self._folder = storage.cache_folder() / "folds" / storage.digest([*key, witness])

    def _key(self, number: int) -> bytes:
        return self._splits.parts[number].held.tobytes()

    def load(self, wanted: list[int]) -> dict[int, Outcome]:
        stored: dict[bytes, Outcome] = {}
        for path in self._folder.glob("*.folds") if self._folder else ():
            stored |= storage.recall(path) or {}
        return {number: stored[key] for number in wanted if (key := self._key(number)) in stored}

    def save(self, outcomes: dict[int, Outcome]) -> None:
        if self._folder and outcomes:
            batch = {self._key(number): outcome for number, outcome in outcomes.items()}
            storage.keep(self._folder / f"{storage.digest(batch)}.folds", batch)
