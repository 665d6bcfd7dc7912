"""The parts of the word list's page, as HTML.

They read stored results and training documents, and train nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from crowdclean.analysis.labelling.starting import N_DOCUMENTS
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import Document
from crowdclean.core.errors import NotFoundError
from crowdclean.core.names import name_split
from crowdclean.core.notes import write_count
from crowdclean.core.states import ModelState
from crowdclean.core.templates import load_templates
from crowdclean.explainers.display import ShownExplanation, show_explanation, show_features
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.modalities import get_modality
from crowdclean.modalities.text.passages import ShownText
from crowdclean.report.word_list import listing, moves
from crowdclean.report.word_list.catalogue import open_catalogue
from crowdclean.report.word_list.credits import VERBS, credit_marks, is_shared, name_sender
from crowdclean.report.word_list.real_world import describe_real_world
from crowdclean.runner.chain import Chain, read_chain
from crowdclean.runner.marking import MAX_FOCUS_MARKS, read_vocabulary
from crowdclean.storage import StoredStudy

_N_EXAMPLES = 4
_WHOLE_BELOW = 250  # In characters.


class _Line(NamedTuple):
    """One line of the list. The last three fields are empty for a feature that is not ranked."""

    feature: str
    n_documents: int
    direction: str = ""
    side: str = ""
    strength: float = 0


def render_rows(study: StoredStudy, query: Mapping[str, Sequence[str]]) -> Markup:
    """Return the lines that a query asks for, which `listing.Request` reads."""
    chain = read_chain(study)
    request = listing.Request.read(query, study.classes, chain)
    if not chain.start.scores:
        return _render("rows.html", study, chain, listing=None)

    chosen = listing.choose_features(study, chain, request)
    shown = chosen.features[: request.n_lines]
    lines = [_describe_line(study, chosen, feature) for feature in shown]
    # "All" means all that a search has found, and without a search all that is on the page.
    in_reach = shown
    is_search = bool(request.typed or request.only)
    if is_search and len(chosen.features) <= MAX_FOCUS_MARKS:
        in_reach = chosen.features
    filters = {name: query[name] for name in listing.FILTERS if name in query}
    return _render(
        "rows.html",
        study,
        chain,
        request=request,
        listing=chosen,
        lines=lines,
        in_reach=in_reach,
        is_search=is_search,
        n_documents=len(open_catalogue(study).occurrences.train),
        n_next=min(request.n_lines + moves.N_TOP, listing.MOST_SHOWN, len(chosen.features)),
        filters=urlencode(filters, doseq=True),
        credits=credit_marks(chain),
        risen=moves.find_shift(study, chain).risen,
    )


def render_examples(study: StoredStudy, feature: str) -> Markup:
    """Return a few training documents that have a feature, with the feature highlighted."""
    chain = read_chain(study)
    if feature not in read_vocabulary(study):
        raise NotFoundError(f"The model does not know {feature[:80]!r}.")
    catalogue = open_catalogue(study)
    train = catalogue.occurrences.train
    ranked = moves.read_ranking(study, chain.latest_trained or chain.start).get(feature)
    explanation = Explanation(study.classes[0], weights={feature: 0})
    if ranked:
        explanation = _explain(ranked)

    examples = []
    for row in catalogue.choose_examples(feature, _N_EXAMPLES):
        shown = _show_example(study, explanation, train.contents[row])
        examples.append((train.labels[row], shown))
    counts = catalogue.occurrences.count_classes(catalogue.find_rows(feature))
    return _render("examples.html", study, chain, examples=examples, counts=counts.most_common())


def render_status(study: StoredStudy, frame: dict[str, Any]) -> Markup:
    """Return what moved, the scores and the history. `status.html` says what `frame` holds."""
    chain = read_chain(study)
    snapshot = Snapshot(study)
    unfinished = [step for step in (chain.start, chain.last) if not step.scores]
    failed = [step for step in unfinished if step.model.state is ModelState.FAILED]
    return _render(
        "status.html",
        study,
        chain,
        failed=next(iter(failed), None),
        is_training=bool(unfinished) and not failed,
        moves=moves.describe_moves(study, chain),
        scores=moves.compare_scores(snapshot, chain),
        real_world=describe_real_world(snapshot, chain),
        credits=credit_marks(chain),
        verbs=VERBS,
        name_sender=name_sender,
        is_shared=is_shared(chain),
        name_split=name_split,
        name_features=lambda features: list(map(study.settings.wording.name_feature, features)),
        n_to_label=N_DOCUMENTS,
        **frame,
    )


def _describe_line(study: StoredStudy, chosen: listing.Listing, feature: str) -> _Line:
    n_documents = len(open_catalogue(study).find_rows(feature))
    ranked = chosen.ranking.get(feature)
    if ranked is None:
        return _Line(feature, n_documents)
    shown = show_features(_explain(ranked), study.classes, study.settings.wording)[feature]
    direction = shown.direction
    if ranked.conditions:
        direction += f" where {shown.phrase}"
    return _Line(feature, n_documents, direction, shown.side, chosen.strengths[feature])


def _show_example(
    study: StoredStudy, explanation: Explanation, document: Document
) -> ShownExplanation:
    """Return a document as a task's page shows it, but cut even a fairly short text to passages."""
    modality = open_catalogue(study).modality
    shown = show_explanation(explanation, document, modality, study.classes, study.settings.wording)
    if isinstance(shown.document, ShownText):
        return replace(shown, document=replace(shown.document, whole_below=_WHOLE_BELOW))
    return shown


def _explain(ranked: RankedFeature) -> Explanation:
    """Return a line as an explanation, so that it is worded and coloured as on a task's page."""
    weight = -1 if ranked.is_against else 1
    conditions = {ranked.feature: ranked.conditions}
    return Explanation(ranked.label, weights={ranked.feature: weight}, conditions=conditions)


def _render(file_name: str, study: StoredStudy, chain: Chain, **values: object) -> Markup:
    template = load_templates().get_template(f"report/word_list/{file_name}")
    modality = get_modality(study.settings, study.definitions)
    shown = chain.latest_trained
    html = template.render(
        study=study,
        chain=chain,
        edition=f"{chain.last.number}/{shown and shown.model.training_id}",
        wording=study.settings.wording,
        modality=modality,
        count=write_count,
        noun=modality.feature_noun,
        **values,
    )
    return Markup(html)
