"""Opening a model's word list for one person or a few, with no study file."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

import loky

from crowdclean.runner.jobs import STEPS_AT_ONCE
from crowdclean.runner.opening_list import ListSource, carry_marks_over, is_study_file, plan_list
from crowdclean.study.option_names import rewording_errors
from crowdclean.study.team import ListOptions
from crowdclean.web.addresses import find_free_port, open_in_browser, require_free_port
from crowdclean.web.links import Links, log_links
from crowdclean.web.serving import serve

logger = logging.getLogger(__name__)


def clean(
    source: ListSource,
    *,
    text: str | None = None,
    label: str | None = None,
    columns: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    test: str | Path | None = None,
    ood: str | Path | None = None,
    unlabelled: str | Path | None = None,
    model: str | Path | None = None,
    meaning: bool = False,
    name: str | None = None,
    marks_from: str | None = None,
    db: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    browser: bool = True,
    on_ready: Callable[[Links], object] = log_links,
) -> str:
    """Serve the list of the words that a model leans on until interrupted, and return its name.

    Whoever has the link marks words, and the model is trained again after each batch. Interrupting,
    as by Ctrl+C, loses nothing. The same call goes on with all marks, and an option that is then
    left out keeps its value. `open_results` takes the name, and its default model is the latest.

    Args:
        source: A file or folder of labelled documents. Or a study as for `load_study`, whose data
            and model are taken. Or the name of a list, which goes on with its stored documents.
        text: The column that holds the text. By default it is guessed, and a file that seems to
            have none is read as a table.
        label: The column that holds the class. By default it is guessed.
        columns: Further columns that the model reads beside the text.
        sheet: The sheet to read from a workbook.
        encoding: The encoding of files that are not Unicode. By default it is detected.
        test: In-domain test documents. By default a quarter of `source` is held out.
        ood: Labelled documents from where the model will be used. They only score models.
        unlabelled: Such documents without labels.
        model: A fitted pipeline's file, "module:function", or a kind such as "svm". The default is
            logistic regression. Loading a file runs code, so name only one that you trust.
        meaning: Also read words' meaning or, for pictures, see more than colours. The first run
            downloads a network, and takes minutes.
        name: The list's name. The default is the file's, or a study's with "-list" added.
        marks_from: Another list's name. Its marks are the first step of this new one, which also
            takes its options. That is the way on when the documents or the model have changed.
        db: As for `serve`.
        host: The address to listen on. "0.0.0.0" lets colleagues on the network in.
        port: The port to listen on. The default is the first free one from 8000.
        browser: Open the list in a browser.
        on_ready: Called once with the `Links`, when the server answers. By default they are logged.

    Raises:
        CrowdcleanError: The documents, the model or the port cannot be used, or the list has
            started with other documents or another model.
    """
    if port is None:
        port = find_free_port(host)
    require_free_port(host, port)
    options = ListOptions(
        text, label, tuple(columns), sheet, encoding, test, ood, unlabelled, model, meaning
    )
    has_opened = threading.Event()

    def open_list(links: Links) -> None:
        has_opened.set()
        on_ready(links)
        if browser:
            open_in_browser(links.lists[study.settings.name])

    with nullcontext() if is_study_file(source) else rewording_errors():
        study = plan_list(source, options, db, name=name, marks_from=marks_from)
        logger.warning("Preparing the list %s...", study.settings.name)
        if marks_from:
            carry_marks_over(study, db, marks_from)
        try:
            serve(study, db=db, host=host, port=port, jobs=_count_trainers(), on_ready=open_list)
        except KeyboardInterrupt:
            if not has_opened.is_set():
                raise
    return study.settings.name


def _count_trainers() -> int:
    """One core is left to the page, for which somebody is waiting."""
    n_spare_cores: int = loky.cpu_count() - 1
    return max(1, min(STEPS_AT_ONCE, n_spare_cores))
