"""A notebook as HTML that needs no network and no script to be read."""

from typing import Any

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode


def _mathml(tex: str, display: str) -> str:
    try:
        return convert(tex, display=display)
    except Exception:  # its errors share no base class, and a user's odd formula must not fail the run
        return IPythonRenderer().codespan(tex)


class _Renderer(IPythonRenderer):
    """Equations become MathML, which browsers typeset by themselves."""

    def block_math(self, body: str) -> str:
        return f'<span class="scrolls" style="display:block">{_mathml(body, "block")}</span>'

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")


class _Exporter(HTMLExporter):
    def markdown2html(self, source: Any) -> str:
        return MarkdownWithMath(renderer=_Renderer(escape=False)).render(source)


def render(notebook: NotebookNode) -> BeautifulSoup:
    """The cells, with no page around them. A click enlarges a figure, and a wide table scrolls by itself."""
    exporter = _Exporter(template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.log.setLevel("ERROR")
    cells = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
    for image in cells.find_all("img"):
        image["onclick"] = "this.classList.toggle('large')"
    for table in cells.select(".text_cell_render table"):
        table.wrap(cells.new_tag("div", attrs={"class": "scrolls"}))
    return cells
