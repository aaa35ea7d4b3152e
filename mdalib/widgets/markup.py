"""Pieces of HTML in which the user's text stays text."""

import base64
import html
import io
from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from mdalib import text
from mdalib.errors import without_command_line
from mdalib.evidence.answers import as_html
from mdalib.signatures.papers import papers

STYLE = (
    "<style>.mdalib{line-height:1.4}.mdalib table{border-collapse:collapse;font-size:12px;margin:4px 0}"
    ".mdalib td,.mdalib th{padding:2px 8px;text-align:left!important;border:0;border-bottom:1px solid #8884}"
    ".mdalib a{color:var(--jp-content-link-color,#0072B2);text-decoration:underline}"
    ".mdalib summary{cursor:pointer}.mdalib .wide{overflow-x:auto}.mdalib a[download]{margin-right:14px}"
    ".mdalib pre{white-space:pre-wrap;margin:6px 0}</style>"
)


def words(content: object, tag: str = "p") -> str:
    return f"<{tag}>{html.escape(without_command_line(content))}</{tag}>"


def table(frame: pd.DataFrame) -> str:
    """A table whose papers, and nothing else, are links."""
    return f'<div class="wide">{as_html(frame)}</div>'


def file_link(content: bytes, name: str, kind: str = "text/plain") -> str:
    name = html.escape(name)
    return f'<a download="{name}" href="data:{kind};base64,{base64.b64encode(content).decode()}">Download {name}</a>'


def picture(draw: Callable[..., object], width: float = 5, height: float = 4, count: int = 1, name: str = "") -> str:
    """What `draw(ax, ...)` makes. It avoids pyplot, which is not safe outside the main thread.

    With a `name` it is sharp enough to print, and can be downloaded.
    """
    figure, image = Figure((width, height), layout="constrained"), io.BytesIO()
    draw(*figure.subplots(1, count, squeeze=False)[0])
    figure.savefig(image, format="png", dpi=200 if name else 100, pil_kwargs={"compress_level": 1})
    content = base64.b64encode(image.getvalue()).decode()
    shown = f'<img alt="figure" width="{100 * width:.0f}" style="max-width:100%" src="data:image/png;base64,{content}">'
    return f"{shown}<p>{file_link(image.getvalue(), f'{name}.png', 'image/png')}</p>" if name else shown


def download(frame: pd.DataFrame, name: str) -> str:
    return file_link(text.to_csv(frame).encode("utf-8-sig"), name, "text/csv")


def downloads(answer: pd.DataFrame, name: str) -> str:
    """Links to an answer's whole table, and to the references that it rests on."""
    links = [download(answer, f"{name}.csv")]
    if len(cited := papers(answer)):
        links.append(file_link(str(cited.to_ris()).encode(), f"{name}.ris"))
        links.append(file_link(str(cited.to_bibtex()).encode(), f"{name}.bib"))
    return f"<p>{' '.join(links)}</p>"


def beside(*pieces: str) -> str:
    return (
        '<div style="display:flex;flex-wrap:wrap;gap:16px">'
        + "".join(f'<div style="flex:1 1 auto">{piece}</div>' for piece in pieces)
        + "</div>"
    )


def page(content: str) -> str:
    """Content under our style, with dollar signs safe from MathJax."""
    return f'{STYLE}<div class="mdalib mathjax_ignore tex2jax_ignore">{content}</div>'
