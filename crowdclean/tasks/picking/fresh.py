"""A submodular pick that spends every line of a task on a feature that is not yet settled."""

from itertools import chain

from crowdclean.explainers.importance import measure_importance
from crowdclean.tasks.picking.request import Candidate, PickRequest, list_features

# This many times more words are explained than shown, so that enough unsettled ones are left.
_DEPTH = 4


def pick(request: PickRequest) -> list[Candidate]:
    """Return the documents with the most wanted features.

    A feature is wanted by its importance times its urgency, until it has been shown. So unless
    explanations are kept whole, a document can come again with other features. With too few
    unsettled features left, the task has fewer documents.
    """
    depth = 1 if request.keep_whole else _DEPTH
    candidates = request.list_candidates(request.pool, depth * request.n_words)
    wanted = {}
    for feature, importance in measure_importance(chain.from_iterable(candidates)).items():
        if urgency := request.urgency(feature):
            wanted[feature] = importance * urgency
    candidates = list(filter(request.is_eligible, candidates))

    def list_wanted(candidate: Candidate) -> list[str]:
        features = [feature for feature in list_features(candidate) if feature in wanted]
        features.sort(key=wanted.__getitem__, reverse=True)
        return features[: request.n_words]

    def measure_gain(candidate: Candidate) -> float:
        return sum(map(wanted.__getitem__, list_wanted(candidate)))

    picked: list[Candidate] = []
    while candidates and len(picked) < request.n_documents:
        best = max(candidates, key=measure_gain)
        shown = list_wanted(best)
        if not shown:
            break
        if request.keep_whole:
            shown = list_features(best)
        else:
            best = tuple(explanation.restrict(shown) for explanation in best)
        picked.append(best)
        for feature in shown:
            wanted.pop(feature, None)
    return picked
