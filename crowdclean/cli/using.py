"""Commands that apply a study's model to new documents."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Name
from crowdclean.cli.printing import print_table, say

Documents = Annotated[
    str,
    Argument(
        metavar="FILE_OR_TEXT",
        help="A table with the study's columns, a .txt with one text a line, or a sentence.",
    ),
]
Model = Annotated[
    str | None,
    Option(
        help="A model such as arm/3.1.2, an arm for its consensus, a gold standard, or uncleaned.",
        show_default="the first arm's consensus",
    ),
]


def model(
    name: Name, model: Model = None, out: Folder = Path("results/model"), db: Database = None
) -> None:
    """Write a model as a scikit-learn pipeline and as plain word lists."""
    import pickle

    from crowdclean.report.export import label_table, write_csv

    results = crowdclean.open_results(name, db=db)
    weights = results.weights(model)
    out.mkdir(parents=True, exist_ok=True)
    (out / "pipeline.pkl").write_bytes(pickle.dumps(results.pipeline(model)))
    write_csv(label_table(results.snapshot, weights), out / "weights.csv")
    for file, rows in (
        ("kept.txt", weights["source"] == "kept"),
        ("vetoed.txt", weights["weight"] == 0),
    ):
        lines = [f"# From {results.snapshot.title}", *sorted(weights[rows]["feature"])]
        (out / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
    say(
        f"The model of {results.snapshot.title}, with kept.txt, vetoed.txt and weights.csv: {out / 'pipeline.pkl'}"
    )


def predict(name: Name, documents: Documents, model: Model = None, db: Database = None) -> None:
    """Print, as CSV, the class that a study's model gives each document."""
    from crowdclean.report.export import label_table, write_csv

    results = crowdclean.open_results(name, db=db)
    ids, contents = results.snapshot.modality.read_unlabelled(
        documents, results.snapshot.settings.data
    )
    table = results.predict(contents, model).round(6)
    table.insert(0, "document", ids)
    say(str(write_csv(label_table(results.snapshot, table))).rstrip("\n"))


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
    from dataclasses import asdict

    from crowdclean.explainers.display import show_features

    results = crowdclean.open_results(name, db=db)
    ids, contents = results.snapshot.modality.read_unlabelled(
        documents, results.snapshot.settings.data
    )
    snapshot = results.snapshot
    for document, each in zip(
        ids, results.explain(contents, model, method=method, words=words), strict=True
    ):
        if as_json:
            say(
                json.dumps(
                    asdict(each)
                    | {"document": document, "document_id": document, "study": snapshot.title},
                    ensure_ascii=False,
                )
            )
            continue
        clues = show_features(each, snapshot.classes, snapshot.settings.wording).values()
        title = f"Document {document}: {each.label} ({each.probability:.0%}), by {snapshot.title}. {each.remark}"
        print_table(
            title,
            ["reason", "weight", ""],
            [(c.phrase, f"{c.weight:+.3f}", c.direction) for c in clues],
        )
