"""The documented examples run. Blocks marked `console` need a server, a platform or a download, so are only parsed."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from crowdclean.cli import app
from crowdclean.settings import Settings
from tests.support import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LEAST = {"name": "s", "data": {"train": "t.csv"}, "arm": [{"name": "a"}]}


def list_commands(block):
    words = (
        shlex.split(line.removeprefix("$ "), comments=True) for line in re.split(r"\n|&&", block)
    )
    return [
        each[each.index("crowdclean") + 1 :]
        for each in words
        if "crowdclean" in each[:2] and each[0] != "cd"
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_and_its_links_lead_somewhere(page):
    text, namespace = page.read_text(encoding="utf-8"), {}
    shutil.copytree(ROOT / "docs/tutorial", ".", dirs_exist_ok=True)
    for kind, title, block in re.findall(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', text, re.DOTALL):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif kind == "python":
            exec(block, namespace)
        elif kind == "toml":
            Settings.model_validate(LEAST | tomllib.loads(block))
        for name, *arguments in list_commands(block) if kind in ("sh", "console") else ():
            if kind == "sh":
                result = CliRunner().invoke(app, [name, *arguments], catch_exceptions=False)
                assert result.exit_code == 0, result.output
            else:
                typer.main.get_command(app).commands[name].make_context(name, arguments)
    assert [
        link
        for link in re.findall(r"\]\((?!http)([^)#]+)", text)
        if not (page.parent / link).exists()
    ] == []
    if page.name == "tutorial.md":
        assert "beat the gold standard" in Path("results/report.html").read_text(encoding="utf-8")


def test_the_reference_is_that_of_the_code():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.write_page(), (
        "Run: python -m tests.support.reference"
    )
