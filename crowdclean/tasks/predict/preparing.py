"""Putting together each worker's examples and new documents."""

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

    withheld = _find_rows(model.learner.splits[TEST], draws) if arm.show == TEST else []
    tasks = pick_for_children(parent, [model], keep_whole=True, withheld=withheld)

    contents = []
    for examples, drawn in zip(tasks, draws, strict=True):
        ids = [document.id for document in drawn]
        blanks = [Explanation("", document_id=document_id) for document_id in ids]
        new_documents = []
        for document, classes in zip(
            drawn, suggest_classes(model, arm, examples, ids), strict=True
        ):
            new_documents.append(replace(document, suggested=classes))
        content = PredictContent((*examples, *blanks), tuple(new_documents), model.learner.classes)
        contents.append(content)
    return contents


def _find_rows(test: Split, draws: list[list[NewDocument]]) -> list[set[int]]:
    """Return, for each draw, the rows of its documents and of any copies of them."""
    keys = dict(zip(test.ids, map(identify, test.contents), strict=True))
    found = []
    for drawn in draws:
        drawn_keys = {keys[document.id] for document in drawn}
        found.append({row for row, key in enumerate(keys.values()) if key in drawn_keys})
    return found
