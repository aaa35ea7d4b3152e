"""Recipes: strings such as "snf(gip, symptom)" that name a similarity. They are parsed, never run."""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.similarity import adjust, annotated, fusion, profiles
from mdalib.similarity.graph import Matrix
from mdalib.similarity.side import Side, both_sides
from mdalib.sources.files import read_similarity
from mdalib.tables import files

Recipe: TypeAlias = str | pd.DataFrame
SIDES = ("disease", "microbe")


@dataclass(frozen=True)
class Term:
    """A word of the recipe language. One with no `inputs` measures a side; the others reshape similarities."""

    function: Callable[..., Matrix]
    inputs: tuple[int, int] = (0, 0)
    sides: tuple[str, ...] = SIDES
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    gaps: bool = False  # whether it may leave NaN
    copies: float = 3  # square arrays alive at its peak, beside its inputs
    microbes_differ_by: tuple[str, ...] = ()  # beyond their profiles: see `methods.interchangeable`


_TERMS = {
    term.function.__name__: term
    for term in (
        Term(profiles.gip, ranges={"bandwidth": (0.001, 100.0)}, copies=1),
        Term(profiles.cosine),
        Term(profiles.spearman),
        Term(profiles.neighbour, ranges={"balance": (0.0, 1.0)}),
        Term(annotated.symptom, sides=("disease",), ranges={"same": (0.0, 1.0)}, gaps=True),
        Term(annotated.hsdn, sides=("disease",), gaps=True),
        Term(annotated.semantic, sides=("disease",), ranges={"decay": (0.01, 1.0)}, gaps=True),
        Term(annotated.gene, sides=("disease",), gaps=True),
        Term(annotated.functional, sides=("microbe",), gaps=True, microbes_differ_by=("genus",)),
        Term(annotated.symptom_functional, sides=("microbe",), ranges={"same": (0.0, 1.0)}),
        Term(annotated.semantic_functional, sides=("microbe",)),
        Term(adjust.logistic, (1, 1), ranges={"c": (0.1, 100.0)}, copies=2),
        Term(adjust.knn, (1, 1), ranges={"k": (1, 1000), "decay": (0.0, 1.0)}, copies=3.5),
        Term(adjust.unit, (1, 1)),
        Term(fusion.mean, (2, 8), copies=1.5),
        Term(fusion.blend, (2, 2), copies=2.5),
        Term(fusion.snf, (2, 8), ranges={"k": (1, 1000), "rounds": (1, 100)}, copies=14),
    )
}
_OWN = Term(annotated.own, gaps=True, microbes_differ_by=("name",))


@dataclass(frozen=True)
class Parsed:
    """A recipe as a tree."""

    term: Term
    inputs: tuple["Parsed", ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)

    def walk(self) -> Iterator["Parsed"]:
        yield self
        for part in self.inputs:
            yield from part.walk()

    @property
    def microbes_differ_by(self) -> set[str]:
        return {trait for part in self.walk() for trait in part.term.microbes_differ_by}

    @cached_property
    def gaps(self) -> bool:
        return any(part.term.gaps for part in self.walk())

    @cached_property
    def copies(self) -> float:
        """The square arrays alive at its peak. Each input waits while the next is made."""
        making_inputs = [waiting + part.copies for waiting, part in enumerate(self.inputs)]
        return max([*making_inputs, len(self.inputs) + self.term.copies])

    def raw(self, side: Side) -> Matrix:
        """The similarity, with NaN where an annotation is missing."""
        inputs = [part.raw(side) for part in self.inputs] if self.inputs else [side]
        return self.term.function(*inputs, **self.settings)

    def __call__(self, side: Side) -> Matrix:
        """The similarity, with GIP wherever nothing else is known."""
        similarity = self.raw(side)
        if self.gaps and np.isnan(similarity).any():
            return np.where(np.isnan(similarity), profiles.gip(side), similarity)
        return similarity


def _setting(name: str, term: Term, keyword: ast.keyword) -> tuple[str, float]:
    if not term.ranges:
        raise UserError(f"{name} takes no settings.")
    setting = choose(f"setting of {name}", keyword.arg, term.ranges)
    (low, high), value = term.ranges[setting], ast.literal_eval(keyword.value)
    if not isinstance(value, type(low) | int) or not low <= value <= high:
        kind = "a whole number" if isinstance(low, int) else "a number"
        raise UserError(f"{setting} in {name} must be {kind} from {low:g} to {high:g}, not {value!r}.")
    return setting, value


@lru_cache(maxsize=4)
def _file(path: Path, _modified: int) -> pd.DataFrame:
    return read_similarity(path)


def _tree(node: ast.expr, side: str) -> Parsed:
    match ast.Call(node, [], []) if isinstance(node, ast.Name) else node:
        case ast.Call(ast.Name("file"), [ast.Constant(str(location))], []):
            path = files.checked(location).resolve()
            return Parsed(_OWN, settings={"table": _file(path, path.stat().st_mtime_ns)})
        case ast.Call(ast.Name(word), inputs, keywords):
            pass
        case _:
            raise SyntaxError
    name = choose("similarity", word, _TERMS)
    term = _TERMS[name]
    if side not in term.sides:
        other = "functional" if side == "microbe" else "symptom"
        raise UserError(f"{name!r} compares {term.sides[0]}s, not {side}s; did you mean {other!r}?")
    if not term.inputs[0] <= len(inputs) <= term.inputs[1]:
        example = f"{name}({', '.join(['gip', 'cosine'][: term.inputs[0]])})".removesuffix("()")
        raise UserError(f"{name} cannot take {len(inputs)} similarities; write it like {example!r}.")
    settings = dict(_setting(name, term, keyword) for keyword in keywords)
    return Parsed(term, tuple(_tree(part, side) for part in inputs), settings)


def parse(recipe: Recipe, side: str) -> Parsed:
    """A recipe for the diseases or the microbes, checked."""
    if isinstance(recipe, pd.DataFrame):
        return Parsed(_OWN, settings={"table": recipe.copy()})
    try:
        return _tree(ast.parse(str(recipe).strip(), mode="eval").body, side)
    except UserError:
        raise
    except (SyntaxError, ValueError, AttributeError, RecursionError, MemoryError):
        raise UserError(
            f"Cannot understand the similarity {recipe!r:.80}; write it like 'logistic(gip, c=10)'."
        ) from None


def similarity_matrix(
    data: Associations, recipe: Recipe = "gip", side: str = "disease", fill: bool = True
) -> pd.DataFrame:
    """The similarity of the diseases or the microbes.

    Parameters
    ----------
    data : Associations
        The table of associations.
    recipe : str or DataFrame, default "gip"
        Such as "snf(gip, symptom)"; `mda.similarity.terms()` lists the words.
    side : str, default "disease"
        "disease" or "microbe".
    fill : bool, default True
        Let GIP stand in where an annotation is missing; otherwise that stays NaN.

    Returns
    -------
    DataFrame
        It carries its recipe: given unchanged to a method that is evaluated on this data, it is made anew in each fold.

    Examples
    --------
    >>> print(mda.similarity_matrix(mda.toy(), "gip").loc["D1", "D2"].round(3))  # exp(-1)
    0.368
    """
    side = choose("side", side.removesuffix("s"), SIDES)
    chosen = both_sides(data, data.known.astype(float))[SIDES.index(side)]
    parsed, names = parse(recipe, side), chosen.info.index
    table = pd.DataFrame(parsed(chosen) if fill else parsed.raw(chosen), names, names)
    if isinstance(recipe, str):
        table.attrs["made"] = recipe, _mark(table, side, data)
    return table


def _mark(table: pd.DataFrame, side: str, data: Associations) -> str:
    """pandas hands `attrs` on to any table computed from this one, so the values are part of the mark."""
    values = np.ascontiguousarray(table.to_numpy(float)).tobytes()
    return storage.digest([side, data.known.tobytes(), *map(str, [*table.index, *table.columns]), values])


def recipe_of(table: pd.DataFrame, side: str, data: Associations) -> str | None:
    """The recipe of a `similarity_matrix` of these pairs, if it is unchanged."""
    recipe, mark = table.attrs.get("made", (None, None))
    return recipe if recipe and mark == _mark(table, side, data) else None


def coverage(data: Associations) -> pd.DataFrame:
    """How many diseases or microbes each annotation describes."""
    rows = []
    for name, side in (("gene", "disease"), ("hsdn", "disease"), ("semantic", "disease"), ("functional", "microbe")):
        own = np.diag(similarity_matrix(data, name, side, fill=False))
        rows.append((name, side, np.isfinite(own).sum(), len(own)))
    return pd.DataFrame(rows, columns=["recipe", "side", "annotated", "of"]).set_index("recipe")


def terms() -> pd.DataFrame:
    """The words that recipes are made of."""
    rows = []
    for name, term in _TERMS.items():
        defaults = inspect.signature(term.function).parameters
        settings = ", ".join(f"{setting}={defaults[setting].default:g}" for setting in term.ranges)
        kind = ("measure", "adjustment", "fusion")[term.inputs[0]]
        rows.append((name, kind, " and ".join(term.sides), settings, term.function.__doc__))
    return pd.DataFrame(rows, columns=["name", "kind", "sides", "settings", "about"]).set_index("name")
