"""The manual's examples run, its links lead somewhere, and its reference is that of the code.

What happens to a fenced block depends on its language:

- `python` and `sh` are run, and `toml` is checked as a part of a study file.
- `console` needs a server, a platform or a download, so its commands are only parsed.
- A block with `title="name"` is saved as that file, for the blocks after it.
- The Python reference has signatures in `py` blocks and the source's doctests in `pycon` blocks.
  Neither is run from here.
"""

import re
import runpy
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from crowdclean.cli import app
from crowdclean.settings import Settings
from crowdclean.settings.changes import MAY_CHANGE

pytestmark = pytest.mark.usefixtures("plain_install")

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
SMALLEST_STUDY = {"name": "s", "data": {"train": "t.csv"}, "arm": [{"name": "a"}]}
FENCED_BLOCK = re.compile(r'```(\w+)(?: title="(.*?)")?\n(.*?)```', re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def list_commands(block):
    """Return the arguments of each crowdclean command in a block of shell lines."""
    commands = []
    for line in re.split(r"\n|&&", block):
        words = shlex.split(line.removeprefix("$ "), comments=True)
        if words[:1] == ["crowdclean"]:
            commands.append(words[1:])
    return commands


def run_commands(block):
    """Run each command, and return what each printed."""
    printed = []
    for arguments in list_commands(block):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        printed.append(" ".join(result.output.split()))
    return printed


def parse_commands(block):
    commands = typer.main.get_command(app).commands
    for name, *arguments in list_commands(block):
        commands[name].make_context(name, arguments)


def read_prose(page):
    """Return a page without its fenced blocks, in which `#` and brackets mean other things."""
    return FENCED_BLOCK.sub("", page.read_text(encoding="utf-8"))


def list_anchors(page):
    """Return the anchors that GitHub makes of a page's headings."""
    anchors = []
    for heading in re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE):
        without_punctuation = re.sub(r"[^\w\- ]", "", heading.lower())
        anchors.append(without_punctuation.replace(" ", "-"))
    return anchors


@pytest.fixture
def builders_on_path(monkeypatch):
    monkeypatch.syspath_prepend(DOCS)


@every_page
def test_examples_run_in_order(page):
    shutil.copytree(DOCS / "tutorial", ".", dirs_exist_ok=True)
    namespace = {}
    printed = []
    for language, title, block in FENCED_BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, namespace)
        elif language == "toml":
            Settings.model_validate(SMALLEST_STUDY | tomllib.loads(block))
        elif language == "sh":
            printed += run_commands(block)
        elif language == "console":
            parse_commands(block)

    if page.name == "tutorial.md":
        report = Path("results/report.html").read_text(encoding="utf-8")
        assert re.search("The gold standard .* beat it", report)
    if page.name == "studying-people.md":
        assert_study_of_people_was_published(printed)


def assert_study_of_people_was_published(printed):
    _, plan, _, pilot_plan, run, _, _, _, replay, extended = printed
    for answer in (plan, pilot_plan):
        assert "to show that the accuracy is higher in “highlights” than in “control”" in answer
    assert max(map(int, re.findall(r"\((\d+) first-round paths an arm", plan))) <= 20
    assert "estimated from the pilot styles-pilot (simulated)" in pilot_plan
    assert "“highlights” won" in run

    assert "the workers were simulated" in Path("paper/methods.tex").read_text(encoding="utf-8")
    assert "highlights & control" in Path("paper/comparisons.tex").read_text(encoding="utf-8")
    for figure in ("paper/figure.pdf", "paper/agreement.pdf"):
        assert Path(figure).read_bytes().startswith(b"%PDF")

    assert "The curves equal the exported ones exactly." in replay
    assert "The curves equal the exported ones exactly." in extended
    assert "no dates, added later" in Path("extended/gold.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", read_prose(page)):
        file_name, _, anchor = link.partition("#")
        target = page.parent / (file_name or page.name)
        assert target.exists(), link
        if anchor:
            assert anchor in list_anchors(target), link


def test_the_manual_names_every_key_that_may_change():
    page = (DOCS / "running.md").read_text(encoding="utf-8")
    for key in MAY_CHANGE:
        name = key.split(".")[-1]
        assert key.startswith("wording.") or f"`{name}`" in page or f"`[{name}]`" in page


@pytest.mark.usefixtures("builders_on_path")
def test_reference_pages_are_those_of_the_code(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["build_reference.py", "--check"])
    try:
        runpy.run_path(str(DOCS / "build_reference.py"), run_name="__main__")
    except SystemExit as difference:
        pytest.fail(str(difference))


DOCSTRING = """\
Return the sum.

Args:
    first: A number: any
        will do.
    **rest: More numbers.

Returns:
    The sum.

Text at the margin ends a section.

Example:
    Add two numbers:
    >>> add(1, 2)  # doctest: +SKIP
    3

    >>> add(0)
    0

    That is all."""

MARKDOWN = """\
Return the sum.

**Arguments**

- `first`: A number: any will do.
- `**rest`: More numbers.

**Returns**

The sum.

Text at the margin ends a section.

**Example**

Add two numbers:

```pycon
>>> add(1, 2)
3

>>> add(0)
0
```

That is all."""


@pytest.mark.usefixtures("builders_on_path")
def test_docstring_becomes_markdown():
    from builders.docstrings import render_docstring

    assert render_docstring(DOCSTRING) == MARKDOWN
