import io
import sys

import pytest

from crowdclean.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    """A function that runs a command, and returns what it printed or "FAILED" and its message."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["crowdclean", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr().out
        if ending.value.code:
            return f"FAILED {ending.value.code}"
        return printed

    return run
