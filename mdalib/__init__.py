"""Reproduce, measure and predict microbe-disease associations."""

from mdalib.associations import Associations
from mdalib.errors import UserError
from mdalib.evaluation.exchange import export_splits, judge_scores
from mdalib.evaluation.protocols import splits
from mdalib.evaluation.runner import evaluate
from mdalib.evaluation.tasks import reference_task
from mdalib.evaluation.tuning import tune
from mdalib.methods import Method, Network, parameter
from mdalib.methods.registry import COMPARED, method, methods, published
from mdalib.similarity import similarity_matrix
from mdalib.sources.catalogue import dataset, datasets, load
from mdalib.sources.files import read, read_similarity
