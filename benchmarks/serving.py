"""Serving beside oTree. A cycle is a task page fetched and about 100 votes stored, on SQLite."""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import aiohttp
import numpy as np

from benchmarks import worker
from benchmarks.common import DATA, write_ratio, write_time
from benchmarks.otree_app import serve_otree
from benchmarks.servers import Server

N_CYCLES = 2000
STUDY = """
name = "load"
data = {{ dataset = "religion" }}
crowd = {{ tasks = {tasks} }}
arm = [{{ name = "a", branches = {branches}, workers = {workers} }}]
"""


class _Visit(NamedTuple):
    """What one client measured, and the last task page that it answered."""

    started_at: float
    cycle_seconds: list[float]
    page: str


class _Load(NamedTuple):
    """What all clients measured together, and one of the task pages that they answered."""

    cycles_per_second: float
    percentile_99_seconds: float
    page: str

    def __str__(self):
        slowest = write_time(self.percentile_99_seconds)
        return f"{self.cycles_per_second:.0f} cycles/s, 99% under {slowest}"


def run():
    """Yield a row for each number of clients, then one for the wait between two rounds."""
    for n_clients in (20, 200):
        yield _compare_under_load(n_clients)
    yield {
        "case": "from a submission to the next round's task",
        "ours": write_time(_time_next_round()),
        "peer": "",
        "ratio": "",
    }


def _compare_under_load(n_clients):
    n_cycles = N_CYCLES // n_clients
    # One slot of each model stays empty, so that this times serving and not training.
    n_slots = n_clients + 1
    with tempfile.TemporaryDirectory() as folder:
        with _serve(folder, tasks=n_cycles, branches=[n_cycles], workers=n_slots) as server:
            links = [f"{server.url}/join/load"] * n_clients
            ours = asyncio.run(_apply_load(links, n_cycles, _fill_in_ours))
        with serve_otree(Path(folder), ours.page, n_clients, n_cycles) as links:
            peer = asyncio.run(_apply_load(links, n_cycles, _fill_in_otree))
    return {
        "case": f"{n_clients} clients",
        "ours": str(ours),
        "peer": str(peer),
        "ratio": write_ratio(ours.cycles_per_second / peer.cycles_per_second),
    }


def _time_next_round():
    """Return the median seconds that a worker waits on arriving just after the one before."""
    seconds = []
    with (
        tempfile.TemporaryDirectory() as folder,
        _serve(folder, tasks=1, branches=[1] * 8, workers=1) as server,
    ):
        for _ in range(7):
            with worker.open_client(server.url) as client:
                start = time.perf_counter()
                page = worker.reach_task(client, "load")
                seconds.append(time.perf_counter() - start)
                worker.submit(client, page)
    # The first worker waits for the server to start, not for a round.
    return np.median(seconds[1:])


def _serve(folder, **design):
    os.environ["CROWDCLEAN_DATA"] = str(DATA)
    study = Path(folder, "load.toml")
    study.write_text(STUDY.format(**design))
    return Server(study, "--db", Path(folder, "load.db"))


def _is_task(page):
    """The copy that oTree serves has our tick boxes, but not our form."""
    return 'name="veto"' in page and '<section class="step document"' in page


def _fill_in_ours(url, page):
    action, fields = worker.fill_in(page)
    return url.with_path(action), fields


def _fill_in_otree(url, page):
    return url, {"vetoes": " ".join(worker.choose_vetoes(page))}


async def _apply_load(links, n_cycles, fill_in):
    """Run a client for each link, all at once. Any error stops the run."""
    all_ready = asyncio.Barrier(len(links))
    visits = await asyncio.gather(*(_visit(link, n_cycles, fill_in, all_ready) for link in links))
    elapsed = time.perf_counter() - min(visit.started_at for visit in visits)
    seconds = np.concatenate([visit.cycle_seconds for visit in visits])
    return _Load(len(seconds) / elapsed, np.percentile(seconds, 99), visits[0].page)


async def _visit(link, n_cycles, fill_in, all_ready):
    async with aiohttp.ClientSession(
        cookie_jar=aiohttp.CookieJar(unsafe=True),  # Otherwise it ignores an IP address's cookies.
        raise_for_status=True,
        timeout=aiohttp.ClientTimeout(120),
    ) as client:
        reply = await _reach_task(client, link, fill_in)
        await all_ready.wait()

        started_at = time.perf_counter()
        seconds = []
        next_page = await reply.text()
        for _ in range(n_cycles):
            start = time.perf_counter()
            page = next_page
            assert _is_task(page), "the client was given no task"
            url, fields = fill_in(reply.url, page)
            reply = await client.post(url, data=fields)
            next_page = await reply.text()
            assert reply.history, "the votes were not accepted"
            seconds.append(time.perf_counter() - start)
    return _Visit(started_at, seconds, page)


async def _reach_task(client, link, fill_in):
    """Pass the consent, the instructions and any waiting, and return the reply with the task."""
    reply = await client.get(link)
    while True:
        page = await reply.text()
        if _is_task(page):
            return reply
        await asyncio.sleep(0.2)
        if worker.has_form(page):
            url, fields = fill_in(reply.url, page)
            reply = await client.post(url, data=fields)
        else:
            reply = await client.get(reply.url)
