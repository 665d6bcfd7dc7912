from pathlib import Path

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from tests.support.studies import arrive, send, start, train_all


def read_everything(results, folder):
    files = {path.name: path.read_bytes() for path in results.export(folder).iterdir()}
    report = results.report(Path(folder) / "report.html").read_text(encoding="utf-8")
    replayed = results.replay(jobs=1).scores.to_csv()
    return files, report, results.chart().render("svg"), replayed


def test_results_show_one_moment_however_late_they_are_read(sqlite_store):
    study = start(sqlite_store, {"branches": [2, 1], "explainer": "contributions"})
    for _ in range(3):
        send(study, arrive(study))
        train_all(study)
    under_way = arrive(study)
    read_at_once = read_everything(Results(Snapshot(study)), "early")
    unread = Results(Snapshot(study))

    send(study, under_way)
    runner.exclude_worker(study, "w0001")
    send(study, arrive(study), [])  # crowd/1 is trained again, now without any veto.
    train_all(study)
    assert Snapshot(study).scores != unread.snapshot.scores
    assert read_everything(unread, "late") == read_at_once
    assert len(unread.snapshot.submissions) == 3
