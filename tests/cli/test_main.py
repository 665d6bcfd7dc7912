import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from benchmarks.servers import find_free_port
from tests.support.studies import write_study


@pytest.mark.parametrize(
    ("modules", "libraries"),
    [
        ("crowdclean.cli, crowdclean.web.app", {"sklearn", "pandas", "scipy"}),
        ("crowdclean.cli", {"numpy"}),
    ],
)
def test_help_and_the_web_server_load_no_heavy_library(modules, libraries):
    code = f"import sys, {modules}; print({libraries} & set(sys.modules))"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed == "set()\n"


@pytest.mark.parametrize("command", ["check", "simulate", "serve"])
@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"arm": {"worker": 2}}, "Did you mean 'workers'"),
        ({"model": {"params": {"C": "high"}}}, "Check [model]"),
    ],
)
def test_a_bad_study_gets_one_message_and_leaves_nothing_behind(run, command, sections, words):
    options = {
        "check": [],
        "simulate": ["--jobs", 1],
        "serve": ["--no-train", "--port", find_free_port()],
    }
    study = write_study(**sections)
    files_before = set(Path().iterdir())

    message = run(command, study, *options[command])

    assert message.startswith("FAILED Error: ")
    assert words in message
    assert "\n" not in message
    assert set(Path().iterdir()) == files_before


def test_the_version_needs_no_command(run):
    assert run("--version") == f"crowdclean {metadata.version('crowdclean')}\n"
