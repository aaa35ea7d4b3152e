"""A table of results as LaTeX that needs no package."""

import pandas as pd

from mdalib.evaluation.leaks import LEAKING
from mdalib.text import LABELS


def escaped(name: object) -> str:
    """Text that LaTeX prints as it is."""
    from pylatexenc.latexencode import unicode_to_latex

    safe = unicode_to_latex(" ".join(str(name).split()), unknown_char_policy="unihex", unknown_char_warning=False)
    # The braces keep a leading [ or * from joining the line break before it.
    return "{" + safe.replace("|", r"\textbar{}").replace("--", "-{}-") + "}"


def _cell(row: pd.Series, digits: int, is_best: bool, intervals: bool) -> str:
    if pd.isna(row["mean"]):
        return "--"
    value = f"{row['mean']:.{digits}f}"
    if is_best:
        value = rf"\textbf{{{value}}}"
    if intervals and pd.notna(row["low"]):
        value += f" ({row['low']:.{digits}f}, {row['high']:.{digits}f})"
    elif pd.notna(row["sd"]):
        value += rf" $\pm$ {row['sd']:.{digits}f}"
    if row["note"].startswith(LEAKING):
        value += r"$^\dagger$"
    return value.replace("-", "$-$")


def to_latex(results: pd.DataFrame, digits: int, intervals: bool, caption: str | None) -> str:
    """`results` has a row for each task, method and metric. A leaking figure gets a dagger, and is never the best."""
    fair = ~results["note"].str.startswith(LEAKING)
    shown = results["mean"].round(digits).where(fair)
    is_best = shown == shown.groupby([results["task"], results["metric"]]).transform("max")
    cells = [_cell(row, digits, best, intervals) for (_, row), best in zip(results.iterrows(), is_best, strict=True)]
    table = results.assign(cell=cells).set_index(["method", "task", "metric"])["cell"]
    tasks, metrics = results["task"].unique(), results["metric"].unique()

    headers = [["Method", *(escaped(LABELS.get(metric, metric)) for _ in tasks for metric in metrics)]]
    if len(tasks) > 1:
        headers.insert(0, ["", *(rf"\multicolumn{{{len(metrics)}}}{{c}}{{{escaped(task)}}}" for task in tasks)])
    body = [
        [escaped(method), *(table[method, task, metric] for task in tasks for metric in metrics)]
        for method in results["method"].unique()
    ]
    width = len(tasks) * len(metrics)
    head = [" & ".join(row) + r" \\" for row in headers]
    rows = [" & ".join(row) + r" \\" for row in body]
    lines = [rf"\begin{{tabular}}{{l{'c' * width}}}", r"\hline", *head, r"\hline", *rows, r"\hline"]
    if not fair.all():
        lines.append(rf"\multicolumn{{{width + 1}}}{{l}}{{$^\dagger$ Leaking: its inputs saw the test pairs.}} \\")
    lines.append(r"\end{tabular}")
    if caption is not None:
        lines = [
            r"\begin{table}[ht]",
            r"\centering",
            rf"\caption{escaped(caption)}",
            r"\smallskip",
            *lines,
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
