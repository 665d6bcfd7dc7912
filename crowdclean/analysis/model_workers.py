"""What analysis says of a study whose workers were a chat model."""

from collections.abc import Iterator

from crowdclean.analysis.work import Work
from crowdclean.core.notes import write_count
from crowdclean.settings import Chat
from crowdclean.storage import EventKind


def describe_model_workers(work: Work, chat: Chat) -> Iterator[str]:
    """Yield the caveats: which model it was, and how many of its replies could not be used."""
    model = f"the language model “{chat.model}”"
    if chat.personas:
        model += f", with {write_count(len(chat.personas), 'persona')}"
    yield (
        f"These are model workers, not people: every answer is from {model}. Intervals show how "
        "that one model varies, and not how people would. No time is given for its work."
    )
    for event in work.events:
        counts = event.details
        if event.kind is EventKind.ASKED_MODEL and counts["n_malformed"]:
            yield (
                f"Malformed replies, which were not used: {counts['n_malformed']:,} of "
                f"{counts['n_replies']:,}. Pages given up after the retries: "
                f"{counts['n_given_up']:,}."
            )
