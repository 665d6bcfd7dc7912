"""The command that tries a design before anybody is paid."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Jobs, Scheduler, StudyFile, require_folder
from crowdclean.cli.printing import print_table, say, show_progress
from crowdclean.core.errors import SettingsError

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    study: StudyFile,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=A,B",
            help="Values to try, such as workers=1,3, or lime.error=0.1 for the arm lime alone.",
        ),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Simulations of each combination.")] = 10,
    power: Annotated[
        float | None,
        Option(metavar="SHARE", help="Say how many people give this power, such as 0.8."),
    ] = None,
    pilot: Annotated[
        str | None,
        Option(metavar="NAME", help="Estimate each arm's crowd from this stored study's votes."),
    ] = None,
    db: Database = None,
    out: Folder = Path("results"),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Simulate a study over settings and seeds: how many people, how much noise, what power."""
    require_folder(out)
    values = {}
    for option in vary or ():
        key, alternatives = _parse_vary(option)
        values[key] = alternatives
    try:
        with show_progress("Simulating") as on_progress:
            swept = crowdclean.sweep(
                study,
                values,
                seeds=seeds,
                power=power,
                pilot=pilot,
                db=db,
                jobs=jobs,
                scheduler=scheduler,
                on_progress=on_progress,
            )
    except KeyboardInterrupt:
        say("Stopped before the end. No tables were written, and the same command starts afresh.")
        raise

    if pilot is not None:
        origin = swept.crowds["origin"].iloc[0]
        _print(f"The pilot's crowds, with 95% intervals ({origin})", swept.crowds)
    if power is None:
        _print("Results over seeds (simulated)", swept.summary)
        _print(
            "Chance of a clear gain (power), and of a clear loss (harm) (simulated)", swept.power
        )
    elif not swept.needed.empty:
        # The sentences below give the obstacles, and the values that all rows share.
        shared = [key for key, alternatives in values.items() if len(alternatives) == 1]
        needed = swept.needed.drop(columns=["obstacle", *shared])
        _print(f"People needed for {power:.0%} power (simulated)", needed, missing="-")
    if swept.answer:
        say(swept.answer)
    _write_tables(swept, out)


def _print(title: str, table: "pd.DataFrame", missing: str = "no test") -> None:
    rounded = table.drop(columns="origin").round(3)
    cells = rounded.astype(object).fillna(missing)
    print_table(title, list(cells.columns), cells.itertuples(index=False))


def _write_tables(swept: "crowdclean.Sweep", folder: Path) -> None:
    from crowdclean.report.export import write_csv

    folder.mkdir(parents=True, exist_ok=True)
    for name in ("runs", "summary", "power", "needed", "crowds"):
        table = getattr(swept, name)
        file = folder / f"sweep_{name}.csv"
        if table.columns.empty:
            file.unlink(missing_ok=True)  # An earlier sweep's table would pass for this one's.
        else:
            write_csv(table, file)
    say(f"Tables: {folder}")


def _parse_vary(option: str) -> tuple[str, list[Any]]:
    """Return the key and the values of an option such as `workers=1,3`."""
    key, _, text = option.partition("=")
    if not text:
        raise SettingsError(f"--vary {option}: it has no values. Write it like workers=1,3.")
    try:
        values = tomllib.loads(f"values = [{text}]")["values"]
    except tomllib.TOMLDecodeError:
        # Words without quotes, as in `pick=fresh,random`, are not TOML.
        values = [word.strip() for word in text.split(",")]
    return key.strip(), values
