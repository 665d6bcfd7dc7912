"""How many of the answers that an arm showed for their mistakes were really wrong."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.runner import read_content


def describe_shown_mistakes(snapshot: Snapshot) -> Iterator[str]:
    """Yield a caveat for each arm that was to show mistakes, and had to show right answers too."""
    for arm in snapshot.settings.arm:
        if arm.pick != "mistakes":
            continue
        with snapshot.study.read() as transaction:
            labels = transaction.documents.read_labels(arm.show)
        is_wrong = []
        for task in snapshot.list_used_tasks(arm.name):
            for shown in read_content(snapshot.study, task.model_id).explanations:
                if shown.label:  # A document whose answer workers must guess was not picked.
                    is_wrong.append(shown.label != labels[shown.document_id])
        if not all(is_wrong):
            yield (
                f"“{arm.name}” picks mistakes, but {sum(is_wrong):,} of the "
                f"{len(is_wrong):,} answers in its tasks were wrong. The others were right."
            )
