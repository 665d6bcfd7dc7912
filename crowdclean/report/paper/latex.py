"""Plain text and tables as LaTeX. Whatever a name holds, it is printed and never run."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_REPLACEMENTS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    # The default font has other signs in the places of these.
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r'\texttt{"}',
    "`": r"\textasciigrave{}",
    "“": "``",
    "”": "''",
    "−": "$-$",
}
# The places between two signs that TeX would join into another, as it makes a dash of "--".
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=['’”])(?=['’”])|(?<=[!?‘“])(?=[‘“])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

_PREVIEW_OPENING = r"""\documentclass{article}
\usepackage[margin=20mm]{geometry}
\usepackage{booktabs}
\usepackage{graphicx}
\setlength{\belowcaptionskip}{5pt}
\begin{document}
\section*{Methods}
\input{methods}
\begin{center}
\includegraphics{figure.pdf}
\end{center}
\clearpage"""


class PaperTable(NamedTuple):
    """A table whose cells are plain text.

    Attributes:
        name: The name of its file, and of its label.
        caption: What it shows.
        headings: The heading of each column.
        groups: Its rows, in groups that a rule divides.
        n_text_columns: How many of its first columns hold words. The others are set flush right.
    """

    name: str
    caption: str
    headings: Sequence[str]
    groups: Sequence[Sequence[Sequence[str]]]
    n_text_columns: int = 1


def escape(text: str) -> str:
    """Return LaTeX that prints the text on one line. Letters of any script stay as they are."""
    one_line = _CONTROL.sub(" ", text)
    replacements = str.maketrans(_REPLACEMENTS)
    pieces = [piece.translate(replacements) for piece in _LIGATURE.split(one_line)]
    return "{}".join(pieces)


def write_table(table: PaperTable) -> str:
    """Return a floating table, for a document that uses the package booktabs."""
    n_number_columns = len(table.headings) - table.n_text_columns
    lines = [
        r"\begin{table}",
        r"\centering",
        r"\small",
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{tab:{table.name}}}",
        rf"\begin{{tabular}}{{{'l' * table.n_text_columns}{'r' * n_number_columns}}}",
        r"\toprule",
        _write_row(table.headings),
    ]
    for group in filter(None, table.groups):
        lines += [r"\midrule", *map(_write_row, group)]
    lines += [r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
    return "\n".join(lines)


def write_preview(table_names: Iterable[str]) -> str:
    """Return a whole document that takes in the paragraph, the figure and these tables."""
    inputs = [rf"\input{{{name}}}" for name in table_names]
    return "\n".join([_PREVIEW_OPENING, *inputs, r"\end{document}", ""])


def _write_row(cells: Sequence[str]) -> str:
    escaped = [escape(cell) for cell in cells]
    # The line break or the rule before the row would take these for its own argument.
    if escaped[0].lstrip().startswith(("(", "[", "*")):
        escaped[0] = "{}" + escaped[0]
    return " & ".join(escaped) + r" \\"
