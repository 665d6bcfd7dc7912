"""What a run with model workers would send, where, and in how many calls. Nothing is called."""

import os
from collections.abc import Iterator

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.settings import Chat, Settings
from crowdclean.settings.staffing import count_fewest_people
from crowdclean.study.check.findings import Finding, make_warning
from crowdclean.study.loading import Study
from crowdclean.tasks import get_task_kind

_SPLIT_NAMES = {TRAIN: "training", TEST: "in-domain test"}


def count_calls(settings: Settings) -> int:
    """Return the number of pages with questions, which is the calls if nothing goes wrong.

    Where a worker may do several tasks, the quiz and the surveys are counted for the fewest workers
    who could fill every slot.
    """
    n_task_pages = settings.n_slots * get_task_kind(settings).n_parts
    n_surveys = len({question.when for question in settings.survey})
    n_other_pages = n_surveys + bool(settings.quiz)
    return n_task_pages + n_other_pages * count_fewest_people(settings.arm, settings.crowd)


def describe_shortfall(settings: Settings, chat: Chat) -> str | None:
    """Return why `max_calls` is too low to finish the study, if it is."""
    n_calls = count_calls(settings)
    if n_calls <= chat.max_calls:
        return None
    return (
        f"The study needs about {n_calls:,} calls, and simulate.chat.max_calls allows "
        f"{chat.max_calls:,}. Raise it, or make the study smaller."
    )


def describe_chat(study: Study) -> Iterator[Finding]:
    """Yield what a researcher should know before `simulate` calls the study's chat model."""
    chat = study.settings.simulate.chat
    if chat is None:
        return
    place = "on this computer" if chat.is_local else "outside this computer"
    yield Finding(
        f"Model workers: simulate would send workers' pages to “{chat.model}” at {chat.url}, "
        f"{place}. {_describe_documents(study)}",
        is_warning=not chat.is_local,
    )
    yield Finding(
        f"That takes about {write_count(count_calls(study.settings), 'call')}: more for retries, "
        f"and fewer for stored replies. The run stops at {chat.max_calls:,}."
    )
    if shortfall := describe_shortfall(study.settings, chat):
        yield make_warning(shortfall)
    if chat.key_variable and not os.environ.get(chat.key_variable):
        yield make_warning(f"The environment variable {chat.key_variable} is not set.")
    if chat.url.startswith("http:") and not chat.is_local:
        yield make_warning("The address is not https, so the pages and any key travel unencrypted.")


def _describe_documents(study: Study) -> str:
    """Which documents a page shows depends on the votes before it, so any of a split may be."""
    task_kind = get_task_kind(study.settings)
    shown = set()
    for arm in study.settings.arm:
        shown.update(task_kind.list_shown_splits(arm))
    if study.settings.data.images:
        shown.add(TRAIN)  # A concept's examples are cut from training pictures.

    sizes = {TRAIN: len(study.dataset.train), TEST: len(study.dataset.held_out[TEST])}
    sources = []
    for split, name in _SPLIT_NAMES.items():
        if split in shown:
            sources.append(f"the {sizes[split]:,} {name} documents")
    return f"The pages may show any of {join_with_and(sources)}. No other document is sent."
