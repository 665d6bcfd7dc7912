"""Putting together each worker's examples and new documents."""

from collections import defaultdict
from dataclasses import replace

from crowdclean.core.documents import TEST, Split, identify
from crowdclean.core.seeds import make_rng
from crowdclean.explainers.explanation import Explanation
from crowdclean.tasks.choosing import pick_for_children
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.predict.content import NewDocument, PredictContent
from crowdclean.tasks.predict.drawing import draw_new_documents, list_candidates
from crowdclean.tasks.predict.reasoning import suggest_classes
from crowdclean.tasks.predict.supply import assess_supply


def prepare_contents(parent: ContentRequest) -> list[PredictContent]:
    """Return the content for each child.

    The new documents are drawn first, so that the examples cannot use up the model's mistakes.
    """
    arm = parent.arm
    model = parent.model
    assess_supply(model, arm)  # A sweep's seed or settings can change the model after its check.
    seed = model.learner.settings.seed
    candidates = list_candidates(model)
    draws = []
    for child in range(arm.n_children[parent.round]):
        draws.append(draw_new_documents(candidates, arm, make_rng(seed, arm.name, child, "new")))

    withheld = _find_copies(model.learner.splits[arm.show], model.learner.splits[TEST], draws)
    # Skipping empty explanations could leave an arm with examples of one class, unlike its control.
    needs_features = arm.pick not in ("random", "mistakes")
    tasks = pick_for_children(
        parent, [model], keep_whole=True, withheld=withheld, needs_features=needs_features
    )

    contents = []
    for examples, drawn in zip(tasks, draws, strict=True):
        ids = [document.id for document in drawn]
        blanks = [Explanation("", document_id=document_id) for document_id in ids]
        suggestions = suggest_classes(model, arm, examples, ids)
        new_documents = []
        for document, classes in zip(drawn, suggestions, strict=True):
            new_documents.append(replace(document, suggested=classes))
        content = PredictContent((*examples, *blanks), tuple(new_documents), model.learner.classes)
        contents.append(content)
    return contents


def _find_copies(shown: Split, test: Split, draws: list[list[NewDocument]]) -> list[set[int]]:
    """Return, for each draw, the rows of the shown split that equal one of its documents."""
    rows_by_key = defaultdict(list)
    for row, content in enumerate(shown.contents):
        rows_by_key[identify(content)].append(row)
    contents = dict(zip(test.ids, test.contents, strict=True))
    copies = []
    for drawn in draws:
        rows = set()
        for document in drawn:
            rows.update(rows_by_key[identify(contents[document.id])])
        copies.append(rows)
    return copies
