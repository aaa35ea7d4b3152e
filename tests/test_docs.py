"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from mdalib import cli
from mdalib.methods.registry import registry

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, hmdad, combined, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    space = {"__name__": "__main__"}
    for kind, code in re.findall(r"```(python|console)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        if kind == "python":
            exec(code, space)
            continue
        for line in code.splitlines():
            with pytest.raises(SystemExit) as stopped:
                cli.main(shlex.split(line)[1:])
            assert not stopped.value.code, line


def test_links():
    def words(page):
        return page.read_text(encoding="utf-8").lower().replace("-", " ")

    for page in PAGES:
        for target, section in re.findall(r"\]\(([^)#:]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), target
            if section:
                assert f"# {section.replace('-', ' ')}\n" in words(page.parent / target)


def test_every_method_has_a_leaderboard_row():
    page = (ROOT / "docs" / "leaderboard.md").read_text(encoding="utf-8")
    assert not [name for name, cls in registry().items() if cls.is_built_in() and f"| {name} |" not in page]
