"""The HTML of a report: a page for each notebook, and an index."""

from html import escape
from pathlib import Path
from urllib.parse import quote

import nbformat

from mdalib import storage

_STYLE = (
    "body{font:15px/1.5 system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em}"
    "td,th{padding:.4em .8em;text-align:left;vertical-align:top;border-bottom:1px solid #ddd}"
    "table{border-collapse:collapse}small a{margin-right:.7em}.failed{color:#b00}"
)


def write_page(path: Path) -> None:
    """A notebook's page. Its widgets need a kernel, so both it and the page keep their still pictures instead."""
    from nbconvert import HTMLExporter

    notebook = nbformat.read(path, 4)
    notebook.metadata.pop("widgets", None)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for output in list(cell.outputs):
            data = output.get("data", {})
            if data.pop("application/vnd.jupyter.widget-view+json", None) and "text/html" not in data:
                cell.outputs.remove(output)  # a progress bar
            if "image/png" in data:
                output.metadata.setdefault("image/png", {})["alt"] = "A figure, described in the text around it"
    storage.write_text(path, nbformat.writes(notebook) + "\n")
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.log.setLevel("ERROR")
    page = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})[0]
    storage.write_text(path.with_suffix(".html"), page)


def _link(root: Path, path: Path, text: str) -> str:
    return f'<a href="{quote(path.relative_to(root).as_posix())}">{escape(text)}</a>'


def write_index(root: Path, record: dict) -> None:
    """The front page, from the record of the run."""
    rows = []
    for run in record["notebooks"]:
        path = root / run["folder"] / f"{run['notebook']}.ipynb"
        title = next(
            (c.source.split("\n")[0][2:] for c in nbformat.read(path, 4).cells if c.source.startswith("# ")), path.stem
        )
        results = sorted(
            file for file in path.with_suffix("").glob("*") if file.suffix in (".csv", ".png", ".svg", ".gmt")
        )
        files = " ".join(_link(root, file, file.name) for file in (path, *results))
        state = (
            f'<span class="failed">Failed at {escape(run["failure"])}</span>'
            if run["failure"]
            else f"{run['seconds']:.0f}&nbsp;s"
        )
        heading = f"<b>{_link(root, path.with_suffix('.html'), title)}</b> {escape(run['folder'])}"
        data = escape(", ".join(run.get("data", ())))
        rows.append(f"<tr><td>{heading}<br><small>{files}</small></td><td>{data}</td><td>{state}</td></tr>")
    extras = ", ".join(_link(root, root / name, name) for name in ("run.json", "sweep.csv") if (root / name).exists())
    header = "<tr><th>Notebook, tables and figures</th><th>Data</th><th>Time</th></tr>"
    storage.write_text(
        root / "index.html",
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>mdalib report</title><style>{_STYLE}</style>'
        f"<h1>mdalib report</h1><p>Started {record['started']}. Parameters, checksums and versions: {extras}.</p>"
        f"<table>{header}{''.join(rows)}</table></html>",
    )
