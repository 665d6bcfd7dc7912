"""Time a list's steps in a running `crowdclean clean`, from the batch to the stored model.

Run `python -m benchmarks.word_list FILE_OR_STUDY`, with any options of that command. The marks are
arbitrary: of each ten words in the uncleaned model's list, six are vetoed and four endorsed.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.servers import find_free_port, wait_until
from crowdclean.runner import marking
from crowdclean.storage import Store

N_STEPS = 5
N_IN_BURST = 20


def count_processor_seconds(server):
    """Return the processor time that the server and its children have used."""
    processes = [server, *server.children(recursive=True)]
    return sum(process.cpu_times().user + process.cpu_times().system for process in processes)


def wait_for_model(study):
    """Return the team's chain once its last step is trained."""
    wait_until(lambda: marking.read_chain(study).is_up_to_date, seconds=600)
    return marking.read_chain(study)


def measure(server, study):
    """Print the time for one step, and for the last of a burst."""
    root = wait_for_model(study).start.model
    with study.read() as transaction:
        summaries = transaction.models.trainings.read_summaries({root.id: root.training_id})
    words = [line.feature for line in summaries[root.id].ranking]
    worker = marking.join_team(study)

    def send(step):
        ten = words[10 * step : 10 * step + 10]
        marking.send_marks(study, worker.id, str(step), veto=ten[:6], endorse=ten[6:])

    seconds = []
    processor_before = count_processor_seconds(server)
    for step in range(N_STEPS):
        start = time.perf_counter()
        send(step)
        wait_for_model(study)
        seconds.append(time.perf_counter() - start)
    processor = (count_processor_seconds(server) - processor_before) / N_STEPS
    print(f"One step: {median(seconds):.2f} s, and {processor:.2f} s of processor time")

    for step in range(N_STEPS, N_STEPS + N_IN_BURST):
        send(step)
    start = time.perf_counter()
    wait_for_model(study)
    print(f"The last of {N_IN_BURST} batches at once: {time.perf_counter() - start:.2f} s")


def main():
    """Serve the list that the command line names, on a new database, and measure it."""
    with TemporaryDirectory() as folder:
        db = Path(folder) / "list.db"
        options = ["--db", str(db), "--port", str(find_free_port()), "--no-browser"]
        command = [sys.executable, "-m", "crowdclean", "clean", *sys.argv[1:], *options]
        with psutil.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                server.stdout.readline()
                with Store(db, create=False) as store:
                    measure(server, store.get_study(store.list_names()[0]))
            finally:
                server.terminate()
                server.communicate()


if __name__ == "__main__":
    main()
