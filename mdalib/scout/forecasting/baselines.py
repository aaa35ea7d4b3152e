"""Three plain forecasts. A model that cannot beat them has added nothing."""

from dataclasses import dataclass

import pandas as pd

from mdalib.evidence.pooling import pooled
from mdalib.methods import Method, Question
from mdalib.scout.forecasting import reports
from mdalib.scout.forecasting.forecaster import all_reports


def _pooled_z(question: Question, of_the_disease: bool) -> pd.Series:
    cohorts = question.cohorts.independent()
    table, effects = cohorts.table, cohorts.effects
    is_own = table["cohort"].isin(cohorts.of(question.disease))
    chosen = table.loc[(is_own == of_the_disease) & (table["site"] == question.site), "cohort"]
    found = pooled(effects[effects["cohort"].isin(chosen) & (effects["rank"] == question.rank)])
    return found["pooled"] / found["pooled_se"]


@dataclass(frozen=True)
class Votes(Method):
    """The disease's net votes for the taxon at the site, over the root of their number plus two."""

    family, uses_similarities = "baseline", False

    def forecast(self, question: Question) -> pd.Series:
        known = all_reports(question.data, question.cohorts)
        return pd.Series(reports.leaning(*known.counts(question.disease.members, question.site)), known.taxa.lineages)


@dataclass(frozen=True)
class MetaAnalysis(Method):
    """The z of a random-effects meta-analysis of the disease's own cohorts; nothing where it has none."""

    family, uses_similarities = "baseline", False

    def forecast(self, question: Question) -> pd.Series:
        return _pooled_z(question, of_the_disease=True)


@dataclass(frozen=True)
class Generic(Method):
    """The z of a random-effects meta-analysis of all other diseases' cohorts."""

    family, uses_similarities = "baseline", False

    def forecast(self, question: Question) -> pd.Series:
        return _pooled_z(question, of_the_disease=False)
