"""A running `crowdclean clean`: its page, its steps and its labelling.

The marks are arbitrary: of each ten words in the first list, six are vetoed and four endorsed.
"""

import time

from benchmarks.common import time_call
from benchmarks.interfaces.workspace import time_page
from benchmarks.servers import ListServer, wait_until
from benchmarks.worker import answer, list_words, open_client, pass_opening_pages, read_token
from crowdclean.runner.chain import read_chain
from crowdclean.storage import Store

N_STEPS = 3
N_IN_BURST = 10


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    files = [workspace.folder / "train.csv", "--unlabelled", workspace.folder / "ood.csv"]
    start = time.perf_counter()
    with (
        ListServer(*files, "--name", "words", "--db", workspace.db) as server,
        open_client(server.url) as client,
        Store(workspace.db, create=False) as store,
    ):
        study = store.get_study("words")
        _wait_for_model(study)
        page = client.get(server.link).raise_for_status()
        yield "`crowdclean clean`, until its first list", time.perf_counter() - start
        yield from _time_page(client, page, study)


def _time_page(client, page, study):
    address = page.url.path
    token = {"csrf_token": read_token(page.text)}
    words = list_words(page.text)
    steps = iter(range(N_STEPS + N_IN_BURST))

    def send(n_batches):
        for _ in range(n_batches):
            step = next(steps)
            first = 10 * step % len(words)
            ten = words[first : first + 10]
            marks = {"batch": f"{step:032}", "veto": ten[:6], "endorse": ten[6:]}
            reply = client.post(f"{address}marks", data=token | marks, follow_redirects=False)
            assert not reply.is_error, reply.text
        _wait_for_model(study)

    yield "HTTP: the list", time_page(client, address)
    yield "HTTP: a word's examples", time_page(client, f"{address}examples?feature={words[0]}")
    yield "HTTP: from marks to the stored model", time_call(lambda: send(1), N_STEPS)
    yield f"HTTP: the same for {N_IN_BURST} batches at once", time_call(lambda: send(N_IN_BURST))
    yield "HTTP: what moved", time_page(client, f"{address}status", repeats=1)

    start = time.perf_counter()
    opening = client.post(f"{address}label", data=token).raise_for_status()
    task = pass_opening_pages(client, opening.text)
    yield "HTTP: until the first documents to label", time.perf_counter() - start
    yield "HTTP: sending five labels", time_call(lambda: answer(client, task))


def _wait_for_model(study):
    wait_until(lambda: read_chain(study).is_up_to_date, seconds=300)
