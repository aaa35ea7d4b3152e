"""Every method's forecast of every judged cohort."""

import copy
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError
from mdalib.evaluation import workers
from mdalib.evaluation.cache import key_of
from mdalib.evaluation.leaks import note_on
from mdalib.evaluation.patients.folds import CohortSplits
from mdalib.evaluation.patients.results import Answer, CohortEvaluation
from mdalib.evidence.associations import Associations
from mdalib.methods import Method, Question
from mdalib.names import asking
from mdalib.scout.forecasting.forecaster import choice_of
from mdalib.threads import one_thread


def _aligned(given: pd.DataFrame, taxa: pd.DataFrame, label: str) -> pd.DataFrame:
    """The rows of `given` for the judged taxa, found by lineage, or else by any name of theirs."""
    if given.index.has_duplicates:
        raise UserError(f"{label} forecast {given.index[given.index.duplicated()][0]!r} twice; give one value each.")
    if len(given) and not given.index.astype(str).str.contains("|", regex=False).any():
        places = asking.microbes_in(taxa.set_index("microbe")["lineage"], list(given.index))
        if not any(map(len, places)):
            raise UserError(
                f"{label} forecast none of the taxa that were asked for, such as {taxa['microbe'].iloc[0]!r}; its "
                f"first is {given.index[0]!r}. Give those of question.rank."
            )
        given = given.set_axis([taxa["lineage"].iloc[own[0]] if len(own) else None for own in places])
        given = given.groupby(level=0).mean()
    return given.reindex(taxa["lineage"])


@dataclass(frozen=True)
class Task:
    """One method's fit for a group of cohorts: on `questions` if it forecasts, and otherwise on `matrix`."""

    label: str
    method: Method
    taxa: dict[str, pd.DataFrame]  # the judged taxa of each cohort, with nothing that was measured
    questions: list[Question] | None
    matrix: Associations | None
    diseases: list[str]

    def _forecasts(self, questions: list[Question]) -> list[pd.DataFrame]:
        found = []
        for question in questions:
            # Other methods are asked the same question, so a user's code gets a copy to do with as it likes.
            given = self.method.forecast(copy.deepcopy(question) if self.method.runs_foreign_code else question)
            table = given.to_frame("effect") if isinstance(given, pd.Series) else given
            if not isinstance(table, pd.DataFrame) or "effect" not in table:
                raise UserError(f"{self.label}'s forecast must be a Series by taxon, or a table with an `effect`.")
            if len(table) and pd.api.types.is_numeric_dtype(table.index):
                raise UserError(f"{self.label}'s forecast must be indexed by taxon; use .set_index('microbe').")
            found.append(table.reindex(columns=["effect", "spread"]).astype(float))
        return found

    def _scores(self, matrix: Associations) -> list[pd.DataFrame]:
        prediction, lineages = self.method.fit(copy.copy(matrix)), matrix.microbe_info["lineage"].to_numpy()
        found = []
        for disease in self.diseases:
            # Its own row may be the empty one that was added, while its subtypes have records.
            choice = choice_of(matrix, disease, None)
            studied = tuple(name for name in choice.members if matrix.known[matrix.diseases.get_loc(name)].any())
            scores = pd.Series(prediction.of(choice._replace(members=studied or (disease,))), lineages)
            found.append(scores.groupby(level=0).mean().to_frame("effect").assign(spread=np.nan))
        return found

    def run(self) -> tuple[str, dict[str, Answer]]:
        start, signed = time.perf_counter(), self.method.signed or self.method.forecasts()
        with one_thread():
            tables = self._scores(self.matrix) if self.matrix is not None else self._forecasts(self.questions or [])
        seconds, answers = (time.perf_counter() - start) / len(tables), {}
        for (cohort, taxa), table in zip(self.taxa.items(), tables, strict=True):
            if np.isinf(table["effect"]).any():
                raise UserError(f"{self.label} returned a forecast that is not finite.")
            # A taxon that the method says nothing of has no direction, or else the last place.
            nothing = 0 if signed else table["effect"].min() - abs(table["effect"].min()) - 1
            table = _aligned(table, taxa, self.label)
            forecast = table["effect"].fillna(nothing).to_numpy()
            answers[cohort] = Answer(forecast, table["spread"].to_numpy(), signed, seconds)
        return self.label, answers


def _path(method: Method, splits: CohortSplits, cohort: str) -> Path | None:
    """Where an answer is kept. Those of a user's code never are, since it can change unseen."""
    if not (key := key_of(method)):
        return None
    key += [splits.data.checksum, splits.cohorts.checksum, cohort]
    return storage.cache_folder() / "answers" / storage.digest(key)


def _tasks(methods: dict[str, Method], splits: CohortSplits, group: list[str]) -> list[Task]:
    forecasts = [method.forecasts() for method in methods.values()]
    questions = splits.questions(group) if any(forecasts) else None
    matrix = None if all(forecasts) else splits.matrix_for(group)
    taxa = {cohort: splits.truth(cohort)[["microbe", "lineage"]] for cohort in group}
    diseases = list(splits.judged.loc[group, "disease"])
    return [
        Task(label, method, taxa, questions, None, diseases)
        if method.forecasts()
        else Task(label, method, taxa, None, matrix, diseases)
        for label, method in methods.items()
    ]


def run(
    methods: dict[str, Method],
    splits: CohortSplits,
    jobs: int,
    scheduler: str | None,
    cache: bool,
    progress: bool | Callable[[int, int], None],
) -> CohortEvaluation:
    """As `evaluate`, for the `cohorts` protocol."""
    notes = {label: note_on(method, splits.data, False) for label, method in methods.items()}
    paths = {
        (label, cohort): _path(method, splits, cohort) if cache else None
        for label, method in methods.items()
        for cohort in splits.judged.index
    }
    answers: dict[str, dict[str, Answer]] = {label: {} for label in methods}
    for (label, cohort), path in paths.items():
        if path and (kept := storage.recall(path)):
            answers[label][cohort] = kept
    tasks: list[Task] = []
    for group in splits.groups():
        if due := {label: method for label, method in methods.items() if not set(group) <= set(answers[label])}:
            tasks += _tasks(due, splits, group)

    remote = bool(scheduler) or workers.on_a_cluster()
    shared_out = tasks and (remote or (jobs != 1 and len(tasks) > 4))
    finished = workers.spread(tasks, -1 if remote else jobs, scheduler) if shared_out else (own.run() for own in tasks)
    with workers.counting("cohorts", sum(map(len, answers.values())), len(paths), progress) as count, closing(finished):
        for label, found in finished:
            answers[label] |= found
            for cohort, answer in found.items():
                if path := paths[label, cohort]:
                    storage.keep(path, answer)
            count(len(found))
    return CohortEvaluation(splits, answers, notes)
