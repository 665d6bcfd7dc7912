"""Asking before a command takes effect."""

import sys
from collections.abc import Iterable

import typer


def should_ask(*, yes: bool) -> bool:
    """Return whether to ask first: only at a terminal, and not after `--yes`."""
    return not yes and sys.stdin.isatty()


def ask(lines: Iterable[str], question: str) -> None:
    """Show the lines and the question, even if the output is piped. Any answer but yes aborts."""
    typer.confirm("\n".join([*lines, question]), abort=True, err=True)
