"""What a study's data holds, and whether it is sound."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from crowdclean.core.documents import TRAIN, UNLABELLED, Dataset, Split, identify
from crowdclean.core.notes import write_count
from crowdclean.modalities import Modality
from crowdclean.study.check.findings import Finding, make_warning
from crowdclean.study.prepared import PreparedStudy

_MAX_IMBALANCE = 4  # The commonest class may have this many times the documents of the rarest.
_N_EXAMPLES = 3


def describe_data(prepared: PreparedStudy) -> list[Finding]:
    """Return the sizes of the splits, the features and the lists, and how the files were read."""
    findings = []
    for name, split in prepared.learner.splits.items():
        size = write_count(len(split), "document")
        details = _count_repeats(split) if name == UNLABELLED else _list_class_sizes(split)
        findings.append(Finding(f"{name}: {size} ({details})."))

    n_features = write_count(len(prepared.learner.features), prepared.modality.feature_noun)
    findings.append(Finding(f"{n_features} that workers can vote on."))

    for list_name in prepared.dataset.lists:
        if list_name != prepared.settings.recruitment.participants:
            n_listed = len(prepared.find_listed(list_name))
            findings.append(Finding(f"{list_name} names {n_listed:,} of them."))

    for note in prepared.dataset.notes:
        findings.append(Finding(note.text, is_warning=note.is_guess))
    return findings


def find_flaws(dataset: Dataset, modality: Modality, *, keep_leaked: bool) -> list[Finding]:
    """Return a warning for each flaw of each split, or one finding that says there are none."""
    splits = {TRAIN: dataset.train, **dataset.held_out}
    warnings = []
    for name, split in splits.items():
        flaws = [
            *_describe_flawed_documents(split, modality),
            *_describe_imbalance(split, dataset.classes),
        ]
        if name != TRAIN:
            flaws += _describe_leaks(name, dataset, modality, kept=keep_leaked)
        for flaw in flaws:
            warnings.append(make_warning(f"{name}: {flaw}"))
    if n_leaked := dataset.n_leaked.get(UNLABELLED):
        text = f"{UNLABELLED}: documents that recur in train and are left out: {n_leaked:,}."
        warnings.append(make_warning(text))
    if not warnings:
        return [Finding("No empty, duplicate, conflicting or leaked documents; no rare class.")]
    return warnings


def _count_repeats(split: Split) -> str:
    n_repeats = len(split) - len(_group_copies(split))
    if not n_repeats:
        return "all different"
    return f"with {write_count(n_repeats, 'repeat')}, as in real traffic"


def _list_class_sizes(split: Split) -> str:
    sizes = sorted(Counter(split.labels).items())
    return ", ".join(f"{label}: {size:,}" for label, size in sizes)


def _describe_flawed_documents(split: Split, modality: Modality) -> Iterator[str]:
    empty = [row for row, content in enumerate(split.contents) if modality.is_empty(content)]
    duplicate = []
    conflicting = []
    for first, *others in _group_copies(split):
        duplicate += others
        if any(split.labels[row] != split.labels[first] for row in others):
            conflicting.append(first)

    flawed_rows = {
        "empty documents": empty,
        "duplicate documents": duplicate,
        "documents whose copies have conflicting labels": conflicting,
    }
    for flaw, rows in flawed_rows.items():
        if rows:
            examples = split.take(rows[:_N_EXAMPLES]).ids
            yield f"{flaw}: {len(rows):,}, such as {', '.join(examples)}."


def _group_copies(split: Split) -> list[list[int]]:
    """Return, for each distinct document, the rows in which it stands."""
    rows_by_key = defaultdict(list)
    for row, content in enumerate(split.contents):
        rows_by_key[identify(content)].append(row)
    return list(rows_by_key.values())


def _describe_imbalance(split: Split, classes: Sequence[str]) -> Iterator[str]:
    # Every class is counted, because one that the split lacks is the rarest of all.
    sizes = Counter(dict.fromkeys(classes, 0))
    sizes.update(split.labels)
    ranked = sizes.most_common()
    commonest, n_commonest = ranked[0]
    rarest, n_rarest = ranked[-1]
    if n_commonest > _MAX_IMBALANCE * n_rarest:
        yield (
            f"the classes are unbalanced, {n_rarest:,} of {rarest!r} against "
            f"{n_commonest:,} of {commonest!r}. Read balanced accuracy beside accuracy."
        )


def _describe_leaks(
    split: str, dataset: Dataset, modality: Modality, *, kept: bool
) -> Iterator[str]:
    if kept:
        n_leaked = len(modality.find_leaked(dataset.held_out[split], dataset.train))
        fate = "flatter the scores, because of keep_leaked"
    else:
        n_leaked = dataset.n_leaked.get(split, 0)
        fate = "are left out of the scores"
    if n_leaked:
        yield f"leaked documents, which recur in train and {fate}: {n_leaked:,}."
