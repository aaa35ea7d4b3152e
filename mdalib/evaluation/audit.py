"""The leak audit: what does a method's AUC rest on?"""

import html
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mdalib.evaluation import leaks, nulls, protocols
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.methods import Method, registry
from mdalib.methods.registry import MethodLike
from mdalib.similarity.recipes import similarity_matrix
from mdalib.sources.catalogue import dataset

AUCS = ["global_auc", "local_auc", "warm_global_auc", "warm_local_auc", "cold_local_auc"]
HONEST, ALL_DATA, SHUFFLED, RENAMED = "training similarities", "all-data similarities (leaking)", "shuffled", "renamed"


@dataclass(frozen=True)
class Audit:
    """What `mda.audit` found.

    Parameters
    ----------
    table : DataFrame
        The AUCs under each condition.
    leaks : bool
        Whether the test pairs reach the method.
    findings : list of str
        What its AUC rests on, in words.
    verdict : str
        The conclusion, in a sentence or two.

    Examples
    --------
    >>> mda.audit("Popularity", mda.simulate(12, 40, 90)).verdict.startswith("No leak found")
    True
    """

    table: pd.DataFrame
    leaks: bool
    findings: list[str]
    verdict: str

    def __repr__(self) -> str:
        return "\n".join([self.table.round(3).to_string(), *(f"- {line}" for line in self.findings), self.verdict])

    def _repr_html_(self) -> str:
        items = "".join(f"<li>{html.escape(line)}</li>" for line in self.findings)
        return f"{self.table.round(3).to_html()}<ul>{items}</ul><p><b>{html.escape(self.verdict)}</b></p>"


def _renamed(method: Method, data: Associations, seed: int) -> tuple[Method, Associations]:
    """The data under other names, and the method with the tables that it declares renamed to match."""
    names, features = nulls.dealt_names(data, seed), method.features_for(data)

    def similarity(side: str, table: pd.DataFrame) -> pd.DataFrame:
        return similarity_matrix(data, table, side, fill=False).rename(index=names[side], columns=names[side])

    method = method.with_tables("features", lambda side, _: features[side].rename(index=names[side]))
    return method.with_tables("similarity", similarity), nulls.renamed(data, names)


def _leak(table: pd.DataFrame, may_look_outside: bool) -> str | None:
    ranking = ["global_auc", "local_auc", "warm_local_auc"]
    if (drop := (table.loc[HONEST, ranking] - table.loc[RENAMED, ranking]).max()) > 0.05 and may_look_outside:
        return (
            f"it loses {drop:.2f} AUC when only the names change, so it draws on something outside its training "
            "records; unless that source is independent of the test pairs, its scores mean nothing"
        )
    excess = table.loc[SHUFFLED, "warm_local_auc"] - table.loc[f"Popularity, {SHUFFLED}", "warm_local_auc"]
    return "it finds held-out pairs in shuffled data, where there is nothing to find" if excess > 0.1 else None


def _findings(table: pd.DataFrame) -> list[str]:
    own = table.loc[HONEST]
    gain = table.loc[ALL_DATA, "global_auc"] - own["global_auc"]
    found = [
        f"Similarities from all the data would change its global AUC by {gain:+.3f}.",
        f"With no real signal left it scores {table.loc[SHUFFLED, 'global_auc']:.3f}, against "
        f"{own['global_auc']:.3f} on the real data: that much comes from degrees alone.",
    ]
    if own["cold_local_auc"] > own["warm_local_auc"] + 0.1:
        found.append(
            f"It does better on pairs that it knows nothing about ({own['cold_local_auc']:.3f}) than on warm ones "
            f"({own['warm_local_auc']:.3f}): it profits from the empty column that a hold-out leaves."
        )
    return found


def audit(
    method: MethodLike, data: Associations | str, protocol: str | None = None, seed: int = 0, **options: Any
) -> Audit:
    """Evaluate a method honestly, with leaking similarities, on a degree-preserving shuffle and under other names.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    data : Associations or str
        The table of associations, or its name.
    protocol : str, optional
        By default `loocv` up to 1,000 pairs, and one round of `kfold` above.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **options
        Passed to `evaluate`.

    Returns
    -------
    Audit
        The AUCs under each condition, whether it `leaks`, and a `verdict` in words.

    Examples
    --------
    >>> mda.audit("Popularity", mda.simulate(12, 40, 90)).leaks
    False
    """
    given, data = registry.method(method), dataset(data)
    method = leaks.with_recipes(given, data)
    options = (protocols.affordable_options(data) if protocol is None else {"protocol": protocol}) | options
    options["seed"] = seed
    both = {"method": method, "Popularity": "Popularity"}
    honest, shuffle = (evaluate(both, version, **options) for version in (data, nulls.shuffled(data, seed)))
    rows = {
        HONEST: honest.summary.loc["method"],
        ALL_DATA: evaluate(method, data, as_published=True, **options).summary.iloc[0],
        SHUFFLED: shuffle.summary.loc["method"],
        RENAMED: evaluate(*_renamed(method, data, seed), **options).summary.iloc[0],
        "Popularity": honest.summary.loc["Popularity"],
        f"Popularity, {SHUFFLED}": shuffle.summary.loc["Popularity"],
    }
    table = pd.DataFrame({name: row[AUCS].astype(float) for name, row in rows.items()}).T.rename_axis("condition")
    table = data.stamp(table)
    findings = _findings(table)
    if len(method.fixed_similarities()) < len(given.fixed_similarities()):
        findings.append("Its matrix came from similarity_matrix, so it is made anew from each fold's training pairs.")
    if method.fixed_similarities() or method.features_for(data):
        findings.append(f"Note that {leaks.FIXED}.")
    # Our own code looks at nothing outside but such tables, and a file's names cannot be dealt with the data's.
    if leak := leaks.made_from_the_pairs(method, data) or _leak(table, method.runs_foreign_code):
        return Audit(table, True, findings, f"{method.name} leaks: {leak}.")
    verdict = f"No leak found in {method.name}."
    if pd.notna(table.loc[HONEST, "warm_local_auc"]):
        gap = honest.leaderboard("warm_local_auc", seed=seed).loc["method"]
        if gap["difference_low"] > 0:
            standing = "beats"
        elif gap["difference_high"] < 0:
            standing = "loses to"
        else:
            standing = "cannot be told from"
        verdict += f" On warm pairs within a disease it {standing} Popularity ({gap['difference']:+.3f} AUC)."
    return Audit(table, False, findings, verdict)
