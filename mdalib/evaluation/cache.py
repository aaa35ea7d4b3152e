"""Finished folds, kept by data, method, parameters, split and code, so that a killed run continues.

Only the folds of our own, unchanged code are kept. A user's method can depend on anything, so it is always run.
"""

import dataclasses
from functools import cache
from importlib import metadata

import pandas as pd

from mdalib import integrity, storage
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import Outcome
from mdalib.methods import Method
from mdalib.names import extensions
from mdalib.sources import healthy


@cache
def _libraries() -> str:
    named = (next(iter(metadata.distributions(name=name)), None) for name in ("scipy", "scikit-learn", "torch"))
    return " ".join(found.version for found in named if found)


def _settings(method: Method) -> list[str]:
    parts = [type(method).__name__, *(storage.table_digest(table) for _, table in method.fixed_similarities())]
    for field in dataclasses.fields(method):
        value = getattr(method, field.name)
        if isinstance(value, Method):
            parts += _settings(value)
        elif not isinstance(value, pd.DataFrame):
            parts.append(repr(value))
    return parts


def key_of(method: Method) -> list[str] | None:
    """All that decides a method's scores on given data; None if that cannot be told."""
    if method.runs_foreign_code or not integrity.is_intact():
        return None
    return [storage.CODE, _libraries(), extensions.version(), healthy.version(), *_settings(method)]


class FoldCache:
    """One method's outcomes on one table. Each file holds a batch of them, under their held-out records."""

    def __init__(self, method: Method, splits: Splits, as_published: bool, enabled: bool) -> None:
        self._splits, self._folder = splits, None
        if enabled and (key := key_of(method)):
            key += [splits.checksum, str(as_published)]
            self._folder = storage.cache_folder() / "folds" / storage.digest(key)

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
