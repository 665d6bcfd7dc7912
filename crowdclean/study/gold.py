"""Training a study's gold standards, and refusing a definition that cleans nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import regex

from crowdclean.core.documents import TRAIN, Dataset, Split
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.votes import MARK_EVIDENCE, Decisions
from crowdclean.core.words import split_words
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import ORIGINAL_TRAIN, Learner, TrainedModel
from crowdclean.models.effects import remove
from crowdclean.settings import Gold

_PATTERN_SECONDS = 5


def train_gold(gold: Gold, dataset: Dataset, uncleaned: Learner) -> TrainedModel:
    """Return a gold standard's model.

    Args:
        gold: Its definition.
        dataset: The study's documents and word lists.
        uncleaned: The learner of the study's own training documents.
    """
    learner = _make_learner(gold, dataset, uncleaned)
    removed = _find_removed(gold, dataset, uncleaned, learner)
    vetoes = Decisions(dict.fromkeys(sorted(removed), -MARK_EVIDENCE))
    return learner.train(remove.weigh(learner.features, vetoes), closed=bool(gold.kept_list))


def find_listed(list_name: str, dataset: Dataset, learner: Learner) -> set[str]:
    """Return the features that a word list names. Its name is as in the study file.

    Raises:
        DataError: It names none.
    """
    modality = get_modality(learner.settings)
    listed = modality.find_listed(dataset.lists[list_name], learner.features)
    if not listed:
        raise DataError(
            f"{list_name}: none of its entries is in the training data. "
            "Check that it is the right list."
        )
    return listed


def require_sound_definition(gold: Gold, dataset: Dataset, uncleaned: Learner) -> None:
    """Refuse a gold standard that plainly cleans nothing.

    Raises:
        CrowdcleanError: The message says why, and leaves naming the gold standard to the caller.
    """
    for pattern in gold.patterns or ():
        _require_match(pattern, dataset.train)
    kept = gold.kept_list
    if kept and find_listed(kept, dataset, uncleaned) >= set(uncleaned.features):
        raise DataError(
            f"{kept} lists every feature, so nothing is cleaned. List only those to keep."
        )
    if gold.train:
        _require_other_documents(gold.train, dataset.gold_train[gold.name], dataset)


def _make_learner(gold: Gold, dataset: Dataset, uncleaned: Learner) -> Learner:
    """Patterns and a cleaned file change the training documents, and no held-out ones."""
    if gold.train:
        train = dataset.gold_train[gold.name]
    elif gold.patterns:
        train = _cut_patterns(dataset.train, gold.patterns)
    else:
        return uncleaned
    others = {ORIGINAL_TRAIN: uncleaned.splits[TRAIN], **dataset.predicted}
    modality = get_modality(uncleaned.settings, dataset.definitions)
    return modality.make_learner(uncleaned.settings, uncleaned.folder, train, others)


def _find_removed(gold: Gold, dataset: Dataset, uncleaned: Learner, learner: Learner) -> set[str]:
    """A model that reads meaning can read words that its training lacks, so these count too."""
    if gold.kept_list:
        return set(uncleaned.features) - find_listed(gold.kept_list, dataset, uncleaned)
    if gold.remove:
        lines = dataset.lists[gold.remove]
        words = split_words("\n".join(lines))
        listed_words = get_modality(uncleaned.settings).find_listed(lines, words)
        return find_listed(gold.remove, dataset, uncleaned) | listed_words
    return set(uncleaned.features) - set(learner.features)


def _require_other_documents(file_name: str, own: Split, dataset: Dataset) -> None:
    if _count_documents(own) == _count_documents(dataset.train):
        raise DataError(
            f"{file_name} gives the same training documents as the study's own, so nothing is "
            "cleaned. Name the cleaned file."
        )


def _count_documents(split: Split) -> Counter[tuple[str, str]]:
    return Counter(zip(map(str, split.contents), split.labels, strict=True))


def _require_match(pattern: str, train: Split) -> None:
    if _matches_any(pattern, train):
        return
    advice = "Correct it, or remove it."
    if _matches_any(f"(?i){pattern}", train):
        advice = "Capitals matter: write them as the texts do, or open the pattern with (?i)."
    raise SettingsError(f"the pattern '{pattern}' matches nothing in the training texts. {advice}")


def _matches_any(pattern: str, split: Split) -> bool:
    """A match of no characters, or of only white space, cuts nothing and does not count."""
    for text in map(str, split.contents):
        try:
            matches = regex.finditer(pattern, text, regex.MULTILINE, timeout=_PATTERN_SECONDS)
            if any(match[0].strip() for match in matches):
                return True
        except TimeoutError:
            _refuse_slow(pattern)
    return False


def _cut_patterns(split: Split, patterns: Sequence[str]) -> Split:
    texts = list(map(str, split.contents))
    for pattern in patterns:
        texts = [_cut_matches(pattern, text) for text in texts]
    return replace(split, contents=tuple(texts))


def _cut_matches(pattern: str, text: str) -> str:
    try:
        return regex.sub(pattern, " ", text, flags=regex.MULTILINE, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        _refuse_slow(pattern)


def _refuse_slow(pattern: str) -> NoReturn:
    raise SettingsError(
        f"the pattern '{pattern}' took over {_PATTERN_SECONDS} seconds on one document. "
        "Rewrite it so that no repeated part can match the same text in several ways."
    ) from None
