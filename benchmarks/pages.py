"""Putting a benchmark's result into the manual, where it stands once."""

import re
from pathlib import Path

import pandas as pd

DOCS = Path(__file__).parent.parent / "docs"


def markdown(table: pd.DataFrame, digits: int = 3) -> str:
    def cell(value: object) -> str:
        return "" if pd.isna(value) else f"{value:.{digits}f}" if isinstance(value, float) else str(value)

    table = table.reset_index().astype(object)
    rows = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows)


def publish(page: str, section: str, table: pd.DataFrame, digits: int = 3) -> None:
    """Replace what stands between `<!-- section -->` and `<!-- end -->` on a page, and print it."""
    path, text = DOCS / page, markdown(table, digits)
    print(f"\n{section}\n{text}", flush=True)
    pattern, content = (
        re.compile(rf"(<!-- {section} -->\n).*?(<!-- end -->)", re.DOTALL),
        path.read_text(encoding="utf-8"),
    )
    if not pattern.search(content):
        raise SystemExit(f"{page} has no section {section!r}.")
    path.write_text(pattern.sub(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", content), encoding="utf-8")
