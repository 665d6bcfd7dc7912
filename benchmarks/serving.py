"""Serving beside oTree. A cycle is a task page fetched and about 100 votes stored, on SQLite.

oTree pins old libraries, so it needs an environment of its own: name its program in OTREE.
"""

import asyncio
import html
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import numpy as np

from benchmarks.common import DATA, write_time
from tests.support.servers import Server, find_free_port, is_listening, wait_until
from tests.support.visitor import Visitor

N_CYCLES = 2000
STUDY = """
name = "load"
data = {{ dataset = "religion" }}
crowd = {{ tasks = {tasks} }}
arm = [{{ name = "a", branches = {branches}, workers = {workers} }}]
"""
OTREE_APP = """
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "load", None, {rounds}

class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer):
    vetoes = models.LongStringField(blank=True)  # All votes in one field: oTree's quickest way.

class Task(Page):
    form_model, form_fields = "player", ["vetoes"]

page_sequence = [Task]
"""
OTREE_SETTINGS = """
SESSION_CONFIGS = [dict(name="load", app_sequence=["load"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, USE_POINTS, SECRET_KEY, ADMIN_USERNAME = "en", "USD", False, "load", "admin"
"""


def run():
    for n_clients in (20, 200):
        n_each = N_CYCLES // n_clients
        with tempfile.TemporaryDirectory() as folder:
            # One slot more than is filled, so that this times serving and not training.
            with _serve(folder, tasks=n_each, branches=[n_each], workers=n_clients + 1) as server:
                ours, page = asyncio.run(
                    _load([f"{server.url}/join/load"] * n_clients, n_each, _fill_in_ours)
                )
            with _serve_otree(Path(folder), page, n_clients, n_each) as links:
                theirs, _ = asyncio.run(_load(links, n_each, _fill_in_theirs))
        yield {
            "case": f"{n_clients} clients",
            "ours": f"{ours[0]:.0f} cycles/s, 99% under {write_time(ours[1])}",
            "peer": f"{theirs[0]:.0f} cycles/s, 99% under {write_time(theirs[1])}",
            "ratio": f"{ours[0] / theirs[0]:.1f}x",
        }
    with (
        tempfile.TemporaryDirectory() as folder,
        _serve(folder, tasks=1, branches=[1] * 8, workers=1) as server,
    ):
        seconds = []
        for _ in range(7):
            worker, start = Visitor(server.url), time.perf_counter()
            task = wait_until(
                lambda worker=worker: worker.start("/join/load").words and worker.page
            )
            seconds.append(time.perf_counter() - start)
            worker.post(task, veto=task.words[::2])
    yield {
        "case": "from a submission to the next round's task",
        "ours": write_time(np.median(seconds[1:])),
        "peer": "",
        "ratio": "",
    }


def _serve(folder, **design):
    os.environ["CROWDCLEAN_DATA"] = str(DATA)
    Path(folder, "load.toml").write_text(STUDY.format(**design))
    return Server(Path(folder, "load.toml"), "--db", Path(folder, "load.db"))


@contextmanager
def _serve_otree(folder, page, n_clients, n_rounds):
    """An app that shows the same documents and tick boxes as our page."""
    cards = page[
        page.index('<section class="step card"') : page.index('<section class="step panel review')
    ]
    (folder / "load").mkdir()
    (folder / "_static").mkdir()
    (folder / "settings.py").write_text(OTREE_SETTINGS)
    (folder / "load/__init__.py").write_text(OTREE_APP.format(rounds=n_rounds + 1))
    (folder / "load/Task.html").write_text(
        "{{ block content }}" + cards.replace("{", "(") + "{{ formfields }}{{ endblock }}"
    )
    program = Path(os.environ.get("OTREE") or sys.exit(__doc__)).absolute()
    port = find_free_port()
    environment = os.environ | {
        "OTREE_PRODUCTION": "1",
        "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
    }
    options = {
        "cwd": folder,
        "env": environment,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    with subprocess.Popen([program, "prodserver1of2", f"127.0.0.1:{port}"], **options) as process:
        try:
            wait_until(lambda: is_listening(port))
            client = Visitor(f"http://127.0.0.1:{port}").client
            session = client.post(
                "/api/sessions", json={"session_config_name": "load", "num_participants": n_clients}
            ).json()
            people = client.post(f"/api/get_session/{session['code']}", json={}).json()[
                "participants"
            ]
            yield [
                f"http://127.0.0.1:{port}/InitializeParticipant/{each['code']}" for each in people
            ]
        finally:
            process.kill()


def _fill_in_ours(url, page):
    action, token = re.search(
        r'<form method="post" action="(.*?)".*?name="csrf_token" value="(.*?)"', page, re.DOTALL
    ).groups()
    return url.with_path(action), [
        ("csrf_token", token),
        *(("veto", word) for word in _list_words(page)[::2]),
    ]


def _fill_in_theirs(url, page):
    return url, {"vetoes": " ".join(_list_words(page)[::2])}


def _list_words(page):
    return [html.unescape(word) for word in re.findall(r'name="veto" value="(.*?)"', page)]


async def _load(links, n_cycles, fill_in):
    """Cycles a second and the 99th percentile of their time, and a task page. Any error stops the run."""
    seconds, ready, starts = [], asyncio.Barrier(len(links)), []

    async def work(link):
        jar = aiohttp.CookieJar(unsafe=True)
        async with aiohttp.ClientSession(
            cookie_jar=jar, raise_for_status=True, timeout=aiohttp.ClientTimeout(120)
        ) as client:
            reply = await client.get(link)
            while 'name="veto"' not in (
                page := await reply.text()
            ):  # Consent, instructions, or the first model.
                await asyncio.sleep(0.2)
                url, data = fill_in(reply.url, page) if "csrf" in page else (reply.url, None)
                reply = await client.request("POST" if data else "GET", url, data=data)
            await ready.wait()
            starts.append(time.perf_counter())
            for _ in range(n_cycles):
                start = time.perf_counter()
                (url, data) = fill_in(reply.url, page)
                shown = page
                reply = await client.post(url, data=data)
                page = await reply.text()
                assert reply.history and _list_words(shown)
                seconds.append(time.perf_counter() - start)
            return shown

    pages = await asyncio.gather(*map(work, links))
    return (len(seconds) / (time.perf_counter() - min(starts)), np.percentile(seconds, 99)), pages[
        0
    ]
