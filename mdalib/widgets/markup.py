"""Pieces of HTML in which the user's text stays text."""

import base64
import html
import io
import re
from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from mdalib import text
from mdalib.scout.explanations import PUBMED

STYLE = (
    "<style>.mdalib{line-height:1.4}.mdalib table{border-collapse:collapse;font-size:12px;margin:4px 0}"
    ".mdalib td,.mdalib th{padding:2px 8px;text-align:left!important;border:0;border-bottom:1px solid #8884}"
    ".mdalib a{color:var(--jp-content-link-color,#0072B2);text-decoration:underline}"
    ".mdalib pre{white-space:pre-wrap;margin:6px 0}</style>"
)


def words(content: object, tag: str = "p") -> str:
    return f"<{tag}>{html.escape(str(content))}</{tag}>"


def table(frame: pd.DataFrame) -> str:
    """A table whose PubMed addresses, and no others, are links."""
    shown = frame.astype(object).where(frame.notna(), "").map(lambda v: f"{v:.3g}" if isinstance(v, float) else v)
    shown = shown.reset_index() if any(frame.index.names) else shown
    page = shown.to_html(index=False, border=0, justify="left")
    return re.sub(rf"<td>({re.escape(PUBMED)}\d+/)</td>", r'<td><a href="\1" target="_blank">PubMed</a></td>', page)


def picture(draw: Callable[..., object], width: float = 5, height: float = 4, count: int = 1) -> str:
    """What `draw(ax, ...)` makes. It avoids pyplot, which is not safe outside the main thread."""
    figure, image = Figure((width, height), layout="constrained"), io.BytesIO()
    draw(*figure.subplots(1, count, squeeze=False)[0])
    figure.savefig(image, format="png", dpi=100, pil_kwargs={"compress_level": 1})
    content = base64.b64encode(image.getvalue()).decode()
    return f'<img alt="figure" style="max-width:100%" src="data:image/png;base64,{content}">'


def download(frame: pd.DataFrame, name: str) -> str:
    content = base64.b64encode(text.to_csv(frame).encode("utf-8-sig")).decode()
    name = html.escape(name)
    return f'<p><a download="{name}" href="data:text/csv;base64,{content}">Download {name}</a></p>'


def beside(*pieces: str) -> str:
    return (
        '<div style="display:flex;flex-wrap:wrap;gap:16px">'
        + "".join(f"<div>{piece}</div>" for piece in pieces)
        + "</div>"
    )


def page(content: str) -> str:
    """Content under our style, with dollar signs safe from MathJax."""
    return f'{STYLE}<div class="mdalib mathjax_ignore tex2jax_ignore">{content}</div>'
