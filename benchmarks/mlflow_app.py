"""Serve a pipeline from MLflow's scoring server, the peer of the deploying benchmark.

MLflow needs an environment of its own, with our versions of scikit-learn and regex: name its
program in MLFLOW.
"""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import cloudpickle
import httpx

from benchmarks.servers import find_free_port, wait_until

SAVE = """
import pickle, mlflow.sklearn
pipeline = pickle.load(open("pipeline.pkl", "rb"))
mlflow.sklearn.save_model(
    pipeline,
    "model",
    serialization_format="cloudpickle",
    pyfunc_predict_fn="predict_proba",
    pip_requirements=[],
)
"""
_REPOSITORY = Path(__file__).parents[1]


def find_mlflow():
    """Return MLflow's program, or exit with a note on how to name it."""
    if not os.environ.get("MLFLOW"):
        sys.exit(__doc__)
    return Path(os.environ["MLFLOW"]).absolute()


@contextmanager
def serve_mlflow(program, folder, pipeline):
    """Run `mlflow models serve` with one process, and yield its URL and its first process's id."""
    environment = os.environ | {
        "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(_REPOSITORY),  # The pipeline names our tokeniser.
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "DO_NOT_TRACK": "true",
        "UVICORN_ACCESS_LOG": "false",  # We write none either.
    }
    (folder / "pipeline.pkl").write_bytes(cloudpickle.dumps(pipeline))
    log = folder / "mlflow.log"
    port = find_free_port()
    options = ["--env-manager", "local", "--workers", "1", "--host", "127.0.0.1", "--port", port]
    with log.open("w") as output:
        common = {"cwd": folder, "env": environment, "stdout": output, "stderr": output}
        if subprocess.run([program.with_name("python"), "-c", SAVE], **common).returncode:
            sys.exit(log.read_text())
        command = [program, "models", "serve", "--model-uri", "model", *map(str, options)]
        process = subprocess.Popen(command, start_new_session=True, **common)
    try:
        url = f"http://127.0.0.1:{port}"
        wait_until(lambda: process.poll() is not None or _answers(url), seconds=180)
        if process.poll() is not None:
            sys.exit(log.read_text())
        yield url, process.pid
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/ping", trust_env=False).is_success
    return False
