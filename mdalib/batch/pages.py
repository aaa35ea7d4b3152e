"""A report as a small site: a page for each notebook, and an index."""

import json
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat

from mdalib import storage

_RESULTS = (".csv", ".png", ".svg", ".gmt", ".tex")


def _page(title: str, body: str) -> str:
    from pygments.formatters import HtmlFormatter

    style = HtmlFormatter().get_style_defs(".highlight") + Path(__file__).with_name("site.css").read_text("utf-8")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{style}</style><body>{body}</body></html>"
    )


def _link(address: str, text: str) -> str:
    return f'<a href="{quote(address)}">{escape(text)}</a>'


def _title(notebook: nbformat.NotebookNode, name: str) -> str:
    headings = (cell.source.split("\n")[0] for cell in notebook.cells if cell.cell_type == "markdown")
    return next((heading[2:] for heading in headings if heading.startswith("# ")), name)


def _for_readers(path: Path) -> nbformat.NotebookNode:
    """An executed notebook without its widgets, which need a kernel, and without the folder that it was built in."""
    built_in = json.dumps(str(path.parent), ensure_ascii=False)[1:-1]
    notebook = nbformat.reads(path.read_text(encoding="utf-8").replace(built_in, "."), 4)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.get("papermill", {}).pop("input_path", None)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for output in list(cell.outputs):
            data = output.get("data", {})
            if data.pop("application/vnd.jupyter.widget-view+json", None) and "text/html" not in data:
                cell.outputs.remove(output)
            if "image/png" in data:
                output.metadata.setdefault("image/png", {})["alt"] = "A figure, described in the text around it"
    return notebook


def _link_mentions(cells: Any, others: Sequence[str]) -> None:
    """Where the prose names another notebook of this report, by its name or its number, link to it."""
    by_number = {name[:2]: name for name in others}
    for code in cells.select(".text_cell_render code"):
        if name := code.string if code.string in others else by_number.get(code.string):
            code.wrap(cells.new_tag("a", href=quote(f"{name}.html")))
    for words in cells.select(".text_cell_render p, .text_cell_render li"):
        for text in words.find_all(string=re.compile(r"[Nn]otebooks? \d\d"), recursive=False):
            parts = re.split(r"(?:(?<=otebook )|(?<=otebooks )|(?<=\d and )|(?<=\d to ))(\d\d)\b", text)
            for place in range(1, len(parts), 2):
                if name := by_number.get(parts[place]):
                    parts[place] = cells.new_tag("a", href=quote(f"{name}.html"), string=parts[place])
            text.replace_with(*parts)


def write_page(path: Path, root: Path, names: Sequence[str]) -> None:
    """An executed notebook's page. `names` are all the notebooks beside it, in order."""
    from mdalib.batch.rendering import render

    notebook = _for_readers(path)
    storage.write_text(path, nbformat.writes(notebook) + "\n")
    cells, place = render(notebook), names.index(path.stem)
    _link_mentions(cells, [name for name in names if name != path.stem])
    links = [_link("index.html" if path.parent == root else "../index.html", "All notebooks")]
    if place > 0:
        links.append(_link(f"{names[place - 1]}.html", f"← {names[place - 1]}"))
    if place + 1 < len(names):
        links.append(_link(f"{names[place + 1]}.html", f"{names[place + 1]} →"))
    navigation = f"<nav>{''.join(links)}</nav>"
    page = _page(_title(notebook, path.stem), f"{navigation}<main>{cells}</main>{navigation}")
    storage.write_text(path.with_suffix(".html"), page)


def _entry(root: Path, run: dict) -> str:
    path = root / run["folder"] / f"{run['notebook']}.ipynb"
    title = _title(nbformat.read(path, 4), path.stem)
    heading = _link(path.with_suffix(".html").relative_to(root).as_posix(), title)
    facts = filter(None, [path.stem, run["folder"], ", ".join(run.get("data", ())), f"{run['seconds']:.0f} s"])
    failure = f'<p class="failed">Failed at {escape(run["failure"])}</p>' if run["failure"] else ""
    results = sorted(file for file in path.with_suffix("").glob("*") if file.suffix in _RESULTS)
    files = " ".join(_link(file.relative_to(root).as_posix(), file.name) for file in (path, *results))
    return (
        f'<li class="notebook"><b>{heading}</b><br><small>{escape(" · ".join(facts))}</small>{failure}'
        f"<details><summary>Notebook, tables and figures</summary>{files}</details></li>"
    )


def write_index(root: Path, record: dict) -> None:
    """The front page, from the record of the run."""
    entries = "".join(_entry(root, run) for run in record["notebooks"])
    extras = ", ".join(_link(name, name) for name in ("run.json", "sweep.csv") if (root / name).exists())
    opening = f"<h1>mdalib report</h1><p>Started {record['started']}. Parameters, checksums and versions: {extras}.</p>"
    storage.write_text(root / "index.html", _page("mdalib report", f'{opening}<ul class="notebooks">{entries}</ul>'))
