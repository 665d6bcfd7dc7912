"""Commands that apply a study's model to new documents."""

import json
import logging
import shlex
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import cloudpickle
from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Model, Name
from crowdclean.cli.printing import print_csv, print_table, say

if TYPE_CHECKING:
    from crowdclean.analysis.snapshot import Snapshot
    from crowdclean.explainers.explanation import Explanation

logger = logging.getLogger(__name__)

# The fields of an explanation that `explain --json` prints. Users' scripts rely on them.
_JSON_FIELDS = (
    "label",
    "probability",
    "weights",
    "classes",
    "document",
    "conditions",
    "fidelity",
    "bias",
    "flipped",
    "changes",
    "label_after",
    "rule",
    "remark",
)

Documents = Annotated[
    str,
    Argument(
        metavar="FILE_OR_TEXT",
        help="A table with the study's columns, a .txt with one text a line, or a sentence. "
        "For pictures, one file or a folder.",
    ),
]


def model(
    name: Name, model: Model = None, out: Folder = Path("results/model"), db: Database = None
) -> None:
    """Write a model as a scikit-learn pipeline, with its card and plain word lists.

    Where workers could endorse, kept.txt holds the endorsed words, and unmarked.txt those that
    they left or whose marks cancel out. With two answers, unmarked.txt has no words.
    """
    from crowdclean.report.export import add_origin, write_csv, write_illustrations

    results = crowdclean.open_results(name, db=db)
    _name_default_model(results.snapshot, model)
    weights = results.weights(model)
    kept = weights[weights["source"].isin(["kept", "endorsed"])]
    unmarked = weights[weights["source"] == "unmarked"]
    vetoed = weights[weights["source"].isin(["vetoed", "removed"])]

    title = results.snapshot.title
    pipeline_file = out / "pipeline.pkl"
    out.mkdir(parents=True, exist_ok=True)
    # Unlike pickle, this can write a lambda or a local class in a researcher's own pipeline.
    pipeline_file.write_bytes(cloudpickle.dumps(results.pipeline(model)))
    write_csv(add_origin(results.snapshot, weights), out / "weights.csv")
    _write_word_list(kept["feature"], title, out / "kept.txt")
    _write_word_list(vetoed["feature"], title, out / "vetoed.txt")
    _write_word_list(unmarked["feature"], title, out / "unmarked.txt")
    write_illustrations(results.snapshot, out)
    (out / "card.md").write_text(results.card(model), encoding="utf-8")
    other_files = "card.md, kept.txt, vetoed.txt, unmarked.txt and weights.csv"
    say(f"The model of {title}, with {other_files}: {pipeline_file}")


def predict(name: Name, documents: Documents, model: Model = None, db: Database = None) -> None:
    """Print, as CSV, the class that a study's model gives each document."""
    from crowdclean.report.export import add_origin

    results = crowdclean.open_results(name, db=db)
    snapshot = results.snapshot
    ids, contents = snapshot.modality.read_unlabelled(documents, snapshot.settings.data)
    _name_default_model(snapshot, model)
    predictions = results.predict(contents, model).round(6)
    predictions.insert(0, "document", ids)
    print_csv(add_origin(snapshot, predictions))


def explain(
    name: Name,
    documents: Documents,
    model: Model = None,
    method: Annotated[
        str, Option(help="lime, contributions, tree-path, rules, greedy or random.")
    ] = "lime",
    words: Annotated[int, Option(min=1, help="The most words in an explanation.")] = 10,
    as_json: Annotated[bool, Option("--json", help="One JSON object a line.")] = False,
    db: Database = None,
) -> None:
    """Show why a study's model predicts what it does for each document."""
    results = crowdclean.open_results(name, db=db)
    snapshot = results.snapshot
    ids, contents = snapshot.modality.read_unlabelled(documents, snapshot.settings.data)
    _name_default_model(snapshot, model)
    explanations = results.explain(contents, model, method=method, words=words)
    for document_id, explanation in zip(ids, explanations, strict=True):
        if as_json:
            _print_as_json(explanation, document_id, snapshot)
        else:
            _print_as_table(explanation, document_id, snapshot)


def _name_default_model(snapshot: "Snapshot", model: str | None) -> None:
    """Say which of several arms is used. It goes to standard error, so a pipe gets only results."""
    first, *others = snapshot.settings.arm
    if others and not model:
        logger.warning(
            f"{snapshot.study.name}: using the consensus of the first arm, “{first.name}”. "
            f"For another, add for example: --model {shlex.quote(others[0].name)}"
        )


def _write_word_list(features: Iterable[str], study_title: str, file: Path) -> None:
    lines = [f"# From {study_title}", *sorted(features)]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _print_as_json(explanation: "Explanation", document_id: str, snapshot: "Snapshot") -> None:
    fields = asdict(explanation)
    record = {name: fields[name] for name in _JSON_FIELDS}
    record["document"] = document_id
    record["study"] = snapshot.title
    say(json.dumps(record, ensure_ascii=False))


def _print_as_table(explanation: "Explanation", document_id: str, snapshot: "Snapshot") -> None:
    from crowdclean.explainers.display import show_features
    from crowdclean.explainers.hints import write_hint

    wording = snapshot.settings.wording
    rows = []
    for feature in show_features(explanation, snapshot.classes, wording).values():
        weight = "" if feature.strength is None else f"{feature.weight:+.3f}"
        rows.append([feature.phrase, weight, feature.direction])
    label = wording.labels.get(explanation.label, explanation.label)
    prediction = f"{label} ({explanation.probability:.0%})"
    opening = f"Document {document_id}: {prediction}, by {snapshot.title}."
    sentences = [opening, explanation.remark, write_hint(explanation, wording)]
    print_table(" ".join(filter(None, sentences)), ["reason", "weight", ""], rows)
