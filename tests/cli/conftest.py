import io
import sys

import pytest

from crowdclean.cli import main


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(monkeypatch, capsys):
    """A function that runs a command, and returns what it printed or "FAILED" and its message.

    With `typed`, it runs at a terminal, and returns all that the terminal showed.
    """

    def run(*arguments, stdin="", typed=None):
        monkeypatch.setattr(sys, "argv", ["crowdclean", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin) if typed is None else Terminal(typed))
        with pytest.raises(SystemExit) as ending:
            main()
        printed, asked = capsys.readouterr()
        if typed is not None:
            return asked + printed
        if ending.value.code:
            return f"FAILED {ending.value.code}"
        return printed

    return run
