"""Commands that run a study."""

import signal
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Jobs, Port, Scheduler, StudyFile
from crowdclean.cli.outcome import write_outcome
from crowdclean.cli.printing import print_table, say, show_progress
from crowdclean.core.errors import SettingsError

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.web.serving import Links


def demo(
    out: Folder = Path("crowdclean-demo"),
    live: Annotated[
        bool, Option("--serve", help="Then serve it, so that you can be a worker.")
    ] = False,
    port: Port = 8000,
    db: Database = None,
) -> None:
    """Run the whole job offline, on synthetic posts with simulated workers."""
    from crowdclean.settings.file import list_shipped

    study = str(list_shipped()["demo"])
    simulate(study, out=out, db=db, jobs=1)
    if live:
        serve([study], port=port, db=db, jobs=1)


def simulate(
    study: StudyFile,
    out: Folder = Path("results"),
    db: Database = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a study with simulated workers, and write its tables and report."""
    _require_folder(out)
    with show_progress("Training models") as on_progress:
        results = crowdclean.simulate(
            study, db=db, jobs=jobs, scheduler=scheduler, on_progress=on_progress
        )
    write_outcome(results, out)


def sweep(
    study: StudyFile,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B", help="Values to try, such as workers=1,3 or error=0.1,0.3."),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="Simulations of each combination.")] = 10,
    out: Folder = Path("results"),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Simulate a study over settings and seeds: how many workers, how much noise, what power."""
    from crowdclean.report.export import write_csv

    _require_folder(out)
    values = {}
    for option in vary or ():
        key, alternatives = _parse_vary(option)
        values[key] = alternatives
    with show_progress("Simulating") as on_progress:
        swept = crowdclean.sweep(
            study, values, seeds=seeds, jobs=jobs, scheduler=scheduler, on_progress=on_progress
        )

    _print_sweep_table("Results over seeds", swept.summary)
    _print_sweep_table("Chance of a clear gain (power), and of a clear loss (harm)", swept.power)
    out.mkdir(parents=True, exist_ok=True)
    write_csv(swept.runs, out / "sweep_runs.csv")
    write_csv(swept.summary, out / "sweep_summary.csv")
    write_csv(swept.power, out / "sweep_power.csv")
    say(f"Tables: {out}")


def serve(
    studies: Annotated[
        list[str] | None,
        Argument(
            metavar="STUDY...",
            help="Study files or shipped studies. Without any, those in the database.",
        ),
    ] = None,
    port: Port = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 opens the server to the network.")
    ] = "127.0.0.1",
    db: Database = None,
    web_processes: Annotated[int, Option(min=1, help="Processes that answer requests.")] = 1,
    trust_proxy: Annotated[
        bool, Option("--trust-proxy", help="Believe X-Forwarded-* from a proxy on another machine.")
    ] = False,
    train: Annotated[
        bool, Option(help="Train models and recruit here. Turn it off on further web servers.")
    ] = True,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Start or resume live studies, and print the workers' link and the researcher's."""
    # A service manager's SIGTERM then stops the server as cleanly as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        crowdclean.serve(
            *(studies or ()),
            db=db,
            host=host,
            port=port,
            web_processes=web_processes,
            trust_proxy=trust_proxy,
            train=train,
            jobs=jobs,
            scheduler=scheduler,
            on_ready=_print_links,
        )
    except KeyboardInterrupt:
        say("Stopped. Serve again to go on where the study is.")


def _print_links(links: "Links") -> None:
    for name, link in links.workers.items():
        if name not in links.advice:
            say(f"Workers:    {link}")
    for name, advice in links.advice.items():
        say(f"Workers:    {advice}")
        if name in links.workers:
            say(f"            {links.workers[name]}")
    say(f"Researcher: {links.researcher}")
    say("Keep the researcher's link to yourself. Ctrl+C stops the server and loses nothing.")


def _print_sweep_table(title: str, table: "pd.DataFrame") -> None:
    rounded = table.drop(columns="origin").round(3)
    cells = rounded.astype(object).fillna("no test")
    print_table(f"{title} (simulated)", list(cells.columns), cells.itertuples(index=False))


def _require_folder(out: Path) -> None:
    """Refuse a folder that cannot be made, before a long run rather than after it."""
    candidates = [out, *out.absolute().parents]
    nearest = next(path for path in candidates if path.exists())
    if not nearest.is_dir():
        raise SettingsError(
            f"{out} cannot be a folder, since a file is in the way. Choose another with --out."
        )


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
