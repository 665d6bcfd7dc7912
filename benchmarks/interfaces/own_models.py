"""A study that starts from a fitted model, and one whose model reads columns beside the text."""

import pickle
from functools import partial

import crowdclean
from benchmarks.common import MODELS, time_call

ARM = 'arm = [{ name = "a", branches = [2, 1], effect = "focus" }]'
WITH_COLUMNS = 'train = "train.csv", test = "test.csv", columns = ["length", "exclamations"]'


def time_all(workspace):
    """Yield the name and the seconds of each thing that is timed."""
    train = workspace.reviews["train"]
    test = workspace.reviews["test"]
    fitted = MODELS["logistic"]().fit(train["text"], train["label"].astype(str))
    (workspace.folder / "model.pkl").write_bytes(pickle.dumps(fitted))
    workspace.write_study("fitted", 'model = { fitted = "model.pkl" }', ARM)
    workspace.write_study("columns", ARM, data=WITH_COLUMNS)

    for name, documents in {"fitted": test["text"], "columns": test}.items():
        yield workspace.time_command(f"simulate {name}.toml")
        results = crowdclean.open_results(name, db=workspace.db)
        results.pipeline()  # Training is not part of explaining.
        yield f"Python: `explain`, {name}", time_call(partial(results.explain, documents))
