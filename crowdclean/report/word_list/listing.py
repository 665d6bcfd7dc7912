"""Choosing the lines of the list: by the ranking, a search, a class and the marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

from crowdclean.core.errors import require_choice
from crowdclean.core.votes import Mark
from crowdclean.core.words import fold
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.report.word_list.catalogue import Found, open_catalogue
from crowdclean.report.word_list.moves import N_TOP, read_ranking
from crowdclean.runner.chain import Chain
from crowdclean.storage import StoredStudy

MOST_SHOWN = 1000

# The marks that each view shows.
VIEWS = {
    "all": set(Mark),
    "unmarked": {Mark.KEEP},
    "vetoed": {Mark.VETO},
    "endorsed": {Mark.ENDORSE},
}

_N_SUGGESTIONS = 4
FILTERS = ("q", "view", "class", "only", "step")  # The parts of a query that choose the lines.


@dataclass(frozen=True)
class Request:
    """What somebody has asked to see.

    Attributes:
        typed: The text in the search box.
        view: A key of `VIEWS`.
        label: The class that the features must speak for, or "" for any.
        only: The features to choose from, if a link has named some.
        n_lines: The most lines to show.
    """

    typed: str
    view: str
    label: str
    only: Sequence[str]
    n_lines: int

    @classmethod
    def read(cls, query: Mapping[str, Sequence[str]], classes: Sequence[str], chain: Chain) -> Self:
        """Return what a query asks for by `q`, `view`, `class`, `n`, and `only` or `step`."""
        first = {name: values[0].strip() for name, values in query.items()}
        view = first.get("view") or "all"
        require_choice("view", view, VIEWS)
        label = query.get("class", [""])[0]
        if label:
            require_choice("class", label, classes)
        n_lines = N_TOP
        if first.get("n", "").isdecimal():
            n_lines = min(max(int(first["n"][:9]), N_TOP), MOST_SHOWN)
        only = list(query.get("only", ()))
        for step in chain.steps:
            if first.get("step") == str(step.number):
                only += step.marks
        return cls(first.get("q", ""), view, label, only, n_lines)


@dataclass(frozen=True)
class Listing:
    """The answer to a request.

    Attributes:
        features: All that it matches, in the list's order.
        ranking: How the latest model leans on each feature that it ranks. For a vetoed feature,
            it is how the uncleaned model did.
        strengths: The importance of each of those, as a share of the highest in its model.
        n_hidden: How many more the search found, which the view or the class leaves out.
        missing: What was searched for, and is no feature.
        suggestions: If nothing was found, ranked features that are spelt like it.
    """

    features: list[str]
    ranking: dict[str, RankedFeature]
    strengths: dict[str, float]
    n_hidden: int
    missing: list[str]
    suggestions: list[str]


def choose_features(study: StoredStudy, chain: Chain, request: Request) -> Listing:
    """Return the features that a request matches.

    One that was named in full comes first. Then come those that the model leans on, then the
    vetoed ones that the uncleaned model leant on, and then the rest from the commonest down.
    """
    assert chain.latest_trained
    catalogue = open_catalogue(study)
    ranking = read_ranking(study, chain.latest_trained)
    strengths = _measure_strengths(ranking)
    uncleaned = read_ranking(study, chain.start)
    for feature, strength in _measure_strengths(uncleaned).items():
        if chain.marks.get(feature) is Mark.VETO and feature not in ranking:
            ranking[feature] = uncleaned[feature]
            strengths[feature] = strength

    found = Found(set(), set(), [])
    features = list(dict.fromkeys([*ranking, *catalogue.features]))
    if request.typed or request.only:
        found = catalogue.search(request.typed) if request.typed else found
        wanted = found.features.union(request.only)
        features = [feature for feature in features if feature in wanted]
        features.sort(key=lambda feature: feature not in found.exact)
    suggestions = []
    if len(found.missing) == 1 and not features:
        suggestions = get_close_matches(fold(found.missing[0]), ranking, _N_SUGGESTIONS, 0.7)

    matching = _apply_filters(features, request, chain, ranking)
    n_hidden = len(features) - len(matching) if request.typed or request.only else 0
    return Listing(matching, ranking, strengths, n_hidden, found.missing, suggestions)


def _measure_strengths(ranking: Mapping[str, RankedFeature]) -> dict[str, float]:
    highest = max((line.importance for line in ranking.values()), default=0) or 1
    return {feature: line.importance / highest for feature, line in ranking.items()}


def _apply_filters(
    features: list[str], request: Request, chain: Chain, ranking: Mapping[str, RankedFeature]
) -> list[str]:
    if request.label:
        supporting = set()
        for line in ranking.values():
            if line.label == request.label and not line.is_against:
                supporting.add(line.feature)
        features = [feature for feature in features if feature in supporting]
    marks = VIEWS[request.view]
    return [feature for feature in features if chain.marks.get(feature, Mark.KEEP) in marks]
