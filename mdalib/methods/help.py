"""A method's help, written from its declaration."""

import dataclasses
import inspect
import textwrap
from typing import Any

FIDELITY = {
    "reproduced": "a published figure of it is reproduced",
    "specified": "it follows full equations or a script",
    "reconstructed": "its sources leave gaps, which our choices fill",
}


def _section(title: str, lines: list[str]) -> str:
    return "\n".join([title, "-" * len(title), *lines])


def _parameters(method: Any) -> list[str]:
    lines = []
    for field in dataclasses.fields(method):
        if allowed := field.metadata.get("range"):
            about = f"{allowed.about[:1].upper()}{allowed.about[1:]}, from {allowed.low:g} to {allowed.high:g}."
            lines += [f"{field.name} : {type(allowed.default).__name__}, default {allowed.default:g}", f"    {about}"]
    for side in ("disease", "microbe") if method.uses_similarities else ():
        name = f"{side}_similarity"
        lines += [f"{name} : str or DataFrame, default {getattr(method, name)!r}", f"    A recipe for the {side}s."]
    return [*lines, "seed : int, default 0", "    For any random choice that it makes."]


def help_of(method: Any) -> str:
    """Its own docstring, then its equations, parameters, paper and an example, in numpydoc's layout."""
    parts = [inspect.cleandoc(method.__doc__), _section("Parameters", _parameters(method))]
    if method.equations:
        equations = textwrap.indent(inspect.cleandoc(method.equations), "    ")
        key = "A holds the known pairs, Sd and Sm the two similarities, and F the scores::"
        parts.append(_section("Notes", [key, "", equations]))
    if method.paper:
        parts.append(_section("References", [f"{method.paper}. As built here, {FIDELITY[method.fidelity]}."]))
    if not method.only_forecasts():
        example = [f'>>> mda.method("{method.name}").fit(mda.toy()).scores.shape', "(3, 4)"]
        parts.append(_section("Examples", example))
    return "\n\n".join(parts)
