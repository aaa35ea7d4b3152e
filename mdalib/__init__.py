"""Reproduce, measure and predict microbe-disease associations."""

import importlib
from typing import Any

from mdalib import integrity, methods
from mdalib.discovery.consensus import consensus
from mdalib.discovery.predicting import predict
from mdalib.errors import UserError
from mdalib.evaluation.audit import audit
from mdalib.evaluation.exchange import export_splits, judge_scores
from mdalib.evaluation.protocols import splits
from mdalib.evaluation.runner import evaluate
from mdalib.evaluation.several import benchmark, sensitivity
from mdalib.evaluation.tasks import reference_task
from mdalib.evaluation.tuning import tune
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.exercises import check
from mdalib.methods import Method, Network, Question, parameter
from mdalib.methods.classifier import classifier
from mdalib.methods.registry import COMPARED, method, published, registry
from mdalib.names import sites
from mdalib.names.taxa import resolve_taxa
from mdalib.scout.candidates import discover
from mdalib.scout.forecasting import baselines as _forecast_baselines  # noqa: F401 - importing registers them
from mdalib.scout.forecasting.answers import forecast
from mdalib.signatures.comparison import compare, not_found
from mdalib.signatures.confirmation import case_study
from mdalib.signatures.enrichment import enrich, export_gmt
from mdalib.signatures.known import signature
from mdalib.signatures.measured import meta_analysis
from mdalib.signatures.papers import Bibliography, papers
from mdalib.signatures.replication import agreement
from mdalib.similarity import similarity_matrix
from mdalib.sources.bugsigdb.releases import update
from mdalib.sources.catalogue import dataset, datasets, load
from mdalib.sources.files import read, read_similarity
from mdalib.sources.measured import cohorts
from mdalib.sources.measured.user_cohorts import read_cohort
from mdalib.sources.results import read_results
from mdalib.sources.simulated import simulate, toy
from mdalib.sources.vocabulary import harmonise, unmatched

__version__ = "0.5.0"
__all__ = [
    "COMPARED",
    "Answer",
    "Associations",
    "Bibliography",
    "Cohorts",
    "Method",
    "Network",
    "Question",
    "UserError",
    "agreement",
    "audit",
    "benchmark",
    "case_study",
    "check",
    "classifier",
    "cohorts",
    "compare",
    "consensus",
    "dataset",
    "datasets",
    "discover",
    "enrich",
    "evaluate",
    "export_gmt",
    "export_splits",
    "forecast",
    "harmonise",
    "judge_scores",
    "load",
    "meta_analysis",
    "method",
    "methods",
    "not_found",
    "papers",
    "parameter",
    "predict",
    "published",
    "read",
    "read_cohort",
    "read_results",
    "read_similarity",
    "reference_task",
    "resolve_taxa",
    "sensitivity",
    "signature",
    "similarity_matrix",
    "simulate",
    "sites",
    "splits",
    "toy",
    "tune",
    "unmatched",
    "update",
]

registry()  # every method is imported now, so that a later change to one is seen
integrity.note()


def __getattr__(name: str) -> Any:
    """Plotting and widgets load on use, so that importing stays quick."""
    if name in ("plots", "widgets", "reproduction"):
        return importlib.import_module(f"mdalib.{name}")
    if name == "Report":
        return importlib.import_module("mdalib.report").Report
    raise AttributeError(f"module 'mdalib' has no attribute {name!r}")
