"""The real server, in processes of its own."""

import csv
import os
import random
import re
import shutil
import signal
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.servers import Server, find_free_port, is_listening, wait_until
from crowdclean import load_study, open_results, runner, serve
from crowdclean.core.errors import CrowdcleanError
from crowdclean.recruitment import listing
from crowdclean.recruitment.prolific import Prolific
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from tests.support.prolific import on_prolific
from tests.support.studies import train_all, write_study
from tests.support.visitor import Visitor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
DEPLOYMENT_GUIDE = Path(__file__).parents[2] / "docs/deployment.md"
FRAGILE = """
from pathlib import Path
from sklearn.linear_model import LogisticRegression

class Fragile(LogisticRegression):
    def fit(self, X, y):
        if Path(__file__).with_name("broken").exists():
            raise RuntimeError("the disk is full")
        return super().fit(X, y)
"""


def wait_for_task(worker):
    """Return the worker's task page, once a model is ready for them."""
    wait_until(lambda: worker.start().words)
    return worker.page


def list_stored_votes(results):
    """Return, for each task, the words that it showed and those that were vetoed."""
    stored = []
    for _, votes in results.votes.groupby("task"):
        vetoes = votes.query("vote == 'veto'")
        stored.append((list(votes["feature"]), list(vetoes["feature"])))
    return stored


class Crowd:
    """Workers who try again for as long as the server is down, and send only when it is their turn.

    Attributes:
        turns: Releasing this lets one more worker send.
        acknowledged: The words and vetoes of each task for which a worker has seen their code.
    """

    def __init__(self, url):
        self.turns = threading.Semaphore(0)
        self.acknowledged = []
        self._url = url
        self._is_dismissed = threading.Event()

    def work(self, number):
        worker = Visitor(self._url)
        task = self._insist(worker.start)
        while not task.words:
            assert not task.code
            time.sleep(2)
            task = self._insist(worker.start)
        words = sorted(set(task.words))
        vetoes = random.Random(number).sample(words, 2)
        self.turns.acquire()
        assert self._insist(lambda: worker.post(task, veto=vetoes)).code
        self.acknowledged.append((words, sorted(vetoes)))

    def let_send(self, n_workers):
        """Let some more workers send, and return as soon as one of them has their code."""
        n_before = len(self.acknowledged)
        self.turns.release(n_workers)
        wait_until(lambda: len(self.acknowledged) > n_before, seconds=300)

    def dismiss(self, n_workers):
        """Have everybody give up, so that a test that has failed can end."""
        self._is_dismissed.set()
        self.turns.release(n_workers)

    def _insist(self, request):
        while not self._is_dismissed.is_set():
            try:
                page = request()
            except httpx.TransportError:
                time.sleep(1)
                continue
            assert page.status == 200
            return page
        raise TimeoutError


@pytest.mark.long
def test_no_vote_is_lost_or_doubled_when_the_server_and_trainer_are_killed_twenty_times(database):
    """200 workers take part. In each life of the server, it is killed while a few of them send."""
    study = write_study({"branches": [10, 1], "workers": 10}, crowd={"lease_minutes": 600})
    server = Server(study, "--db", database)
    crowd = Crowd(server.url)

    with ThreadPoolExecutor(200) as pool, ExitStack() as stack:
        stack.callback(crowd.dismiss, 200)
        workers = [pool.submit(crowd.work, number) for number in range(200)]
        for life in range(20):
            with server:
                crowd.let_send(9)
                time.sleep(random.Random(life).random() / 20)
                if life % 2:  # Kill only the trainer. Its web server must then leave the port.
                    server.process.kill()
                    wait_until(lambda: not is_listening(server.port))
        with server, Store(database) as store:
            crowd.let_send(20)
            for worker in workers:
                worker.result(timeout=300)
            wait_until(lambda: runner.measure_progress(store.get_study("tiny")).is_finished)

    results = open_results("tiny", db=database)
    assert sorted(list_stored_votes(results)) == sorted(crowd.acknowledged)
    assert results.tasks.query("used").groupby("model").size().tolist() == [10] * 20
    assert len(results.tasks) == 200


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_every_process_ends_when_serve_is_killed():
    with Server(write_study(), "--web-processes", 2) as server:
        wait_for_task(Visitor(server.url))
        researcher = Visitor(server.url)
        researcher.get(server.researcher_link)
        assert researcher.get("/researcher/tiny/").status == 200  # This starts the analysis.
        descendants = psutil.Process(server.process.pid).children(recursive=True)
        assert len(descendants) >= 5  # A trainer, the web server, two workers and the analysis.
        server.process.kill()
        wait_until(lambda: not any(map(is_alive, descendants)), seconds=20)


def test_a_web_server_that_dies_at_once_is_not_announced(sqlite_store, tmp_path, monkeypatch):
    Path("granian.py").write_text("raise SystemExit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    announced = []
    with pytest.raises(CrowdcleanError, match=r"could not start \(code 3\)"):
        serve(db=sqlite_store.url, port=find_free_port(), train=False, on_ready=announced.append)
    assert announced == []


def test_personal_links_lead_to_the_port_that_is_served():
    Path("class.txt").write_text("Ada\n")
    with Server(write_study(recruitment={"participants": "class.txt"})) as server:
        command = [sys.executable, "-m", "crowdclean", "links", "tiny"]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        (row,) = csv.DictReader(printed.splitlines())
        assert row["link"].startswith(f"{server.url}/")
        wait_until(lambda: Visitor(server.url).start(row["link"]).words)


def test_a_model_that_fails_is_shown_to_the_researcher_and_can_be_retried():
    Path("fragile.py").write_text(FRAGILE)
    with Server(write_study({"branches": [1, 1]}, model={"kind": "fragile:Fragile"})) as server:
        worker = Visitor(server.url)
        task = wait_for_task(worker)
        Path("broken").touch()
        worker.post(task)

        researcher = Visitor(server.url)
        researcher.get(server.researcher_link)
        wait_until(lambda: "crowd/1 failed to train." in researcher.get("/researcher/tiny/").text)
        assert "RuntimeError: the disk is full" in researcher.page.text

        Path("broken").unlink()
        reply = researcher.client.post("/researcher/tiny/retry", data=researcher.page.hidden)
        assert "queued again: 1" in reply.text
        assert wait_for_task(Visitor(server.url)).words


def test_several_servers_share_one_database(database):
    study = write_study({"branches": [1], "workers": 6})
    with (
        Server(study, "--db", database, "--web-processes", 2) as first,
        Server("--db", database, "--no-train") as second,
    ):
        for starts_on, sends_to in [(first, second), (second, first)] * 3:
            here = Visitor(starts_on.url)
            there = Visitor(sends_to.url)
            task = wait_for_task(here)
            there.client.cookies = here.client.cookies
            assert there.post(task).code
        wait_until(lambda: open_results("tiny", db=database).curves["round"].max() == 1)

        refusal = subprocess.run(first.command, capture_output=True, text=True)
        assert refusal.returncode == 1
        assert "Choose another with --port" in refusal.stderr


def test_the_server_opens_places_on_prolific_and_checks_arrivals(platform):
    study = write_study(recruitment=on_prolific())
    with Store("crowdclean.db") as store, Prolific() as prolific:
        stored = start_study(store, load_study(study))
        train_all(stored)
        listing.publish(stored, prolific)
    with Server(study) as server:
        wait_until(lambda: platform.study["total_available_places"] == 2)
        assert Visitor(server.url).finish(platform.admit()[1]).code


@pytest.fixture
def heeding_ctrl_c():
    """A script's background job ignores SIGINT, and so would every process that it starts."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("heeding_ctrl_c")
def test_ctrl_c_with_the_dashboard_open_ends_quietly_and_after_the_web_server(capfd):
    client = httpx.Client(trust_env=False, timeout=60)  # The first page loads the analysis.
    with Server(write_study(), "--no-train") as server, client:
        client.get(server.researcher_link, follow_redirects=True)
        client.get(f"{server.url}/researcher/tiny/").raise_for_status()
        children = psutil.Process(server.process.pid).children()
        [web_server] = [child for child in children if "crowdclean.web.server" in child.cmdline()]

        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait() == 0
        assert not web_server.is_running()
    assert "Traceback" not in capfd.readouterr().err


def make_certificate():
    """Write key.pem and cert.pem, a self-signed certificate for the loopback address."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), check=True, capture_output=True)


def write_nginx_config(port, server_url):
    """Write nginx.conf from the guide's recipe, with this test's addresses and files."""
    guide = DEPLOYMENT_GUIDE.read_text(encoding="utf-8")
    recipe = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}")
    recipe = recipe.replace("http://127.0.0.1:8000", server_url)
    recipe = re.sub(r"\S+/fullchain.pem", "cert.pem", recipe)
    recipe = re.sub(r"\S+/privkey.pem", "key.pem", recipe)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    Path("nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {recipe} }}"
    )


def test_the_documented_nginx_recipe_works(require, tmp_path):
    nginx = require(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    make_certificate()
    with Server(write_study()) as server:
        port = find_free_port()
        write_nginx_config(port, server.url)
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_until(Path("nginx.pid").exists)
                trusted = ssl.create_default_context(cafile="cert.pem")
                worker = Visitor(f"https://127.0.0.1:{port}", verify=trusted)
                wait_for_task(worker)
                assert worker.post().code
                assert [cookie.secure for cookie in worker.client.cookies.jar] == [True]
            finally:
                proxy.terminate()
