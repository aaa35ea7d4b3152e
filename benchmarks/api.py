"""Write the API reference from the docstrings: python benchmarks/api.py"""

import inspect
from pathlib import Path

from numpydoc.docscrape import NumpyDocString

import mdalib as mda
from mdalib.evaluation.audit import Audit
from mdalib.evaluation.patients.results import CohortEvaluation
from mdalib.evaluation.results import Evaluation
from mdalib.evaluation.several import Benchmark
from mdalib.methods import registry
from mdalib.methods.prediction import Prediction
from mdalib.scout.candidates import Discovery

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
OPENING = """# API reference

`python benchmarks/api.py` makes this page from the docstrings, which `help` and Shift-Tab show too. The examples assume
`import mdalib as mda`, with pandas as `pd` and NumPy as `np`. For a method's paper, equations and parameters, type
`help(mda.method("KATZHMDA"))`."""


def sections() -> dict[str, dict]:
    """The public functions and classes, by their names."""
    named = {f"mda.{name}": getattr(mda, name) for name in [*mda.__all__, "Report"]} | {"mda.methods": registry.methods}
    returned = (Prediction, Evaluation, CohortEvaluation, Benchmark, Audit, Discovery)
    found = {
        "Functions": {name: thing for name, thing in named.items() if inspect.isfunction(thing)},
        "Classes": {name: thing for name, thing in named.items() if inspect.isclass(thing)},
        "Results": {cls.__name__: cls for cls in returned},
    }
    for part in ("plots", "widgets", "reproduction"):
        module = getattr(mda, part)
        found[part.capitalize()] = {f"mda.{part}.{name}": getattr(module, name) for name in module.__all__}
    return found


def members(thing: object) -> dict:
    """A class's methods that are meant for users, which are those with numpydoc sections."""
    own = vars(thing).items() if inspect.isclass(thing) else ()
    return {name: member for name, member in own if inspect.isfunction(member) and "---\n" in (member.__doc__ or "")}


def _entry(heading: str, thing: object) -> list[str]:
    parsed = NumpyDocString(inspect.getdoc(thing))
    blocks = [heading, " ".join(parsed["Summary"]), "\n".join(parsed["Extended Summary"])]
    rows = [
        f"- `{name}`{f' ({kind})' if kind else ''}: {' '.join(about)}"
        for name, kind, about in parsed["Parameters"] + parsed["Attributes"]
    ]
    blocks.append("\n".join(rows))
    blocks += [f"Returns `{kind}`. {' '.join(about)}" for _, kind, about in parsed["Returns"]]
    if parsed["Examples"]:
        blocks.append("\n".join(["```pycon", *parsed["Examples"], "```"]))
    return [block for block in blocks if block]


def page() -> str:
    blocks = [OPENING]
    for title, things in sections().items():
        blocks.append(f"## {title}")
        for name, thing in things.items():
            blocks += _entry(f"### `{name}`", thing)
            for member_name, member in members(thing).items():
                blocks += _entry(f"#### `{thing.__name__}.{member_name}`", member)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
