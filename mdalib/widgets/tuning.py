"""The tuning widget, generated from a method's declaration."""

import math
import time
from collections.abc import Iterable
from typing import Any

import ipywidgets as ipw
import pandas as pd

from mdalib import plots
from mdalib.evaluation import protocols
from mdalib.evaluation.runner import evaluate, labelled
from mdalib.evidence.associations import Associations
from mdalib.methods import Method, registry
from mdalib.methods.declaration import Range
from mdalib.methods.prediction import Prediction
from mdalib.methods.registry import MethodLike
from mdalib.similarity.recipes import SIDES
from mdalib.widgets import markup
from mdalib.widgets.browsers import disease_menu, recipe_box
from mdalib.widgets.panel import Panel, Progress

SHOWN = ["global_auc", "local_auc", "warm_local_auc", "ndcg20"]
# A refit for each fold would take this long where, with the shortcuts, the answer takes nearly a second.
SLOW_SECONDS = 2.0
ESTIMATE_SECONDS = 0.4


def _slider(allowed: Range, value: float) -> ipw.Widget:
    shared = {"value": value, "continuous_update": False, "tooltip": allowed.about}
    if allowed.whole:
        return ipw.IntSlider(min=allowed.low, max=allowed.high, **shared)
    if allowed.log:
        return ipw.FloatLogSlider(min=math.log10(allowed.low), max=math.log10(allowed.high), step=0.05, **shared)
    step = 10 ** math.floor(math.log10((allowed.high - allowed.low) / 50))
    return ipw.FloatSlider(min=allowed.low, max=allowed.high, step=step, readout_format=".3g", **shared)


class Tuner(Panel):
    def __init__(self, data: Associations, methods: Iterable[MethodLike], disease: str | None, seed: int) -> None:
        super().__init__()
        self.data, self.methods, self.seed = data, labelled(methods), seed
        self.splits = protocols.affordable(data, seed)
        self._fits: dict[tuple[str, str], Prediction] = {}  # those on screen, so that another disease needs no fit
        self.use({"method": ipw.Dropdown(options=list(self.methods)), "disease": disease_menu(data, disease)})
        self.changed("method")
        self.start()

    def changed(self, name: str) -> None:
        if name == "method":
            method = self.methods[self.controls["method"].value]
            controls = {name: self.controls[name] for name in ("method", "disease")}
            for side in SIDES if method.uses_similarities else ():
                if isinstance(recipe := getattr(method, f"{side}_similarity"), str):
                    controls[f"{side}_similarity"] = recipe_box(recipe, side)
            self.use(
                controls | {own: _slider(allowed, getattr(method, own)) for own, allowed in method.ranges().items()}
            )

    def _shown(self, default: Method, values: dict[str, Any]) -> dict[str, Method]:
        """The user's settings first, if they differ from the defaults."""
        for name, allowed in default.ranges().items():
            if not math.isclose(values[name], getattr(default, name)):  # as the slider shows it
                values[name] = allowed.nearest(values[name] if allowed.whole else float(f"{values[name]:.3g}"))
            else:
                del values[name]
        tuned = default.but(**values)
        shown = {default.name: default, "Popularity": registry.method("Popularity")}
        return shown if tuned.label == default.label else {"your settings": tuned} | shown

    def _estimate(self, shown: dict[str, Method], fit_seconds: float, progress: Progress) -> str:
        """The figures from as many folds, drawn at random, as can be fitted at once."""
        count = min(max(round(ESTIMATE_SECONDS / fit_seconds), len(self.splits) // 40, 1), len(self.splits) // 2)
        run = evaluate(shown, self.data, self.splits.sample(count, self.seed), progress=progress)
        ranks = run.pairs(run.methods[0])
        margin = 2 * (ranks["above"] / ranks["candidates"]).sem()
        label = f"Estimate from {count} of {len(self.splits)} folds, drawn at random; the exact figures will follow."
        caution = f"The first row may be off by {max(0.01, margin):.2f} or more. Its gap from the others is surer."
        # The other metrics use only some of the test pairs, which here would be a handful.
        table = markup.table(run.summary[["global_auc", "local_auc"]].round(2))
        return markup.words(label, "b") + markup.words(caution) + table

    def _code(self, method: Method, disease: str) -> str:
        options = "" if self.splits.protocol == "loocv" else f", repeats=1, seed={self.seed}"
        lines = [
            f"model = {method.code}",
            f"run = mda.evaluate([model], data, protocol={self.splits.protocol!r}{options})",
            f"display(run.summary[{SHOWN}], model.fit(data).top({disease!r}, 10))",
        ]
        return markup.words("\n".join(lines), "pre")

    def answer(self, values: dict[str, Any], progress: Progress) -> str:
        chosen, disease = values.pop("method"), values.pop("disease")
        shown = self._shown(self.methods[chosen], values)
        keys = {name: (chosen, method.label) for name, method in shown.items()}
        start = time.perf_counter()
        self._fits = {key: self._fits.get(key) or shown[name].fit(self.data) for name, key in keys.items()}
        fit_seconds = time.perf_counter() - start
        tops = pd.DataFrame({name: self._fits[key].top(disease, 10)["microbe"] for name, key in keys.items()})
        candidates = markup.words(f"Top candidates for {disease}") + markup.table(tops)
        if progress.watched and len(self.splits) > 1 and fit_seconds * len(self.splits) > SLOW_SECONDS:
            progress.meanwhile(candidates)
            progress.meanwhile(self._estimate(shown, fit_seconds, progress) + candidates)
        run = evaluate(shown, self.data, self.splits, progress=progress)
        picture = markup.picture(lambda ax: plots.roc(run, ax=ax), 4.2, 4)
        tables = markup.table(run.summary[SHOWN]) + candidates
        return markup.beside(picture, tables) + self._code(next(iter(shown.values())), disease)


def tuner(
    data: Associations, methods: Iterable[MethodLike] | None = None, disease: str | None = None, seed: int = 0
) -> Panel:
    """Change a method, its parameters or its similarities, and see it beside its defaults and Popularity.

    Parameters
    ----------
    data : Associations
        The table of associations.
    methods : list, optional
        Those in its menu; by default all.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Returns
    -------
    Panel
        A widget, which shows when it ends a cell.

    Examples
    --------
    >>> panel = mda.widgets.tuner(mda.load("hmdad"), ["KATZHMDA", "BRWMDA"])
    """
    return Tuner(data, methods or dict.fromkeys(["KATZHMDA", *registry.methods().index]).keys(), disease, seed)
