"""Commands that come before a study runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Encoding, LabelColumn, Sheet, StudyFile, TextColumn
from crowdclean.cli.printing import say


def init(
    file: Annotated[
        Path,
        Argument(help="Your labelled documents: a table, or a folder with one folder a class."),
    ],
    out: Annotated[Path, Option(help="The study file to write.")] = Path("study.toml"),
    text: TextColumn = None,
    label: LabelColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    unlabelled: Annotated[
        Path | None, Option(metavar="FILE", help="Real-world documents without labels.")
    ] = None,
) -> None:
    """Write a commented study file for your data."""
    from crowdclean.study.template import write_study_file

    description = write_study_file(
        file, out, text=text, label=label, sheet=sheet, encoding=encoding, unlabelled=unlabelled
    )
    say(f"Wrote {out}: {description}.")
    say(f"Read it through, then run: crowdclean check {out}")


def check(study: StudyFile) -> None:
    """Say whether a study and its data are ready, and what it will take."""
    result = crowdclean.check(study)
    for number, (step, findings) in enumerate(result.steps.items(), 1):
        say(f"{number}. {step}")
        for finding in findings:
            bullet = "!" if finding.is_warning else "-"
            say(f"   {bullet} {finding.text}")
    if result.warnings:
        say("Ready to run, but weigh the lines marked ! first.")
    else:
        say("Ready to run.")


def schema() -> None:
    """Print the study file's JSON Schema."""
    from crowdclean.study.template import write_schema

    say(write_schema())
