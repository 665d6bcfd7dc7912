"""Leading model workers through a study's pages, one worker after another."""

from crowdclean import runner
from crowdclean.core.errors import ChatError, SubmissionError
from crowdclean.core.states import Outcome, Stage, TaskState
from crowdclean.runner.leases import give_up
from crowdclean.runner.together.ending import has_work
from crowdclean.simulation.chat import prompts
from crowdclean.simulation.chat.client import ChatClient
from crowdclean.simulation.chat.page import Page, read_page
from crowdclean.simulation.chat.prompts import Message
from crowdclean.simulation.chat.replies import MalformedReplyError, read_reply
from crowdclean.storage import EventKind, StoredStudy, WorkerRecord
from crowdclean.web.inner_browser import InnerBrowser, InnerSite

_MAX_FAILURES = 5  # A run ends after this many workers in a row with no accepted work.
_LONGEST_QUOTE = 200


class ChatCrowd:
    """The model workers of one stored study.

    They open the pages that people open, and send the same forms. Only consent is given for them.
    """

    def __init__(self, study: StoredStudy, client: ChatClient) -> None:
        assert study.chat
        self._study = study
        self._chat = study.chat
        self._client = client
        self._site = InnerSite(study)
        self._n_replies = 0
        self._n_malformed = 0
        self._n_given_up = 0
        self._last_fault = ""
        self._room: list[WorkerRecord] = []

    def fill_slots(self) -> None:
        """Send new workers until no slot is free.

        Raises:
            ChatError: The model cannot be reached, or its work is never accepted.
        """
        n_failures = 0
        while self._has_free_slot():
            failure = self._send_worker()
            n_failures = n_failures + 1 if failure else 0
            if n_failures >= _MAX_FAILURES:
                raise ChatError(
                    f"The model {self._chat.model!r} did no usable task as {n_failures} workers in "
                    f"a row. {self._n_malformed} of its {self._n_replies} replies were malformed. "
                    f"The last worker {failure} Try a more capable model, or fewer documents."
                )

    def hold_round(self) -> None:
        """With `together`: have the same workers as before do the open round, and end it.

        Raises:
            ChatError: The model cannot be reached, or none of its work in the round is accepted.
        """
        study = self._study
        if not self._room:
            self._room = [self._arrive() for _ in range(study.settings.n_people)]
        for worker in self._room:
            self._n_given_up += not self._visit_pages(worker)
        number = runner.describe_round(study).number
        if not has_work(study):
            last = f" The last worker {self._last_fault}" if self._last_fault else ""
            raise ChatError(
                f"The model {self._chat.model!r} did no usable task in round {number}.{last} "
                "Try a more capable model, or fewer documents."
            )
        runner.move_on(study, number)

    def record_counts(self) -> None:
        """Store with the study how the model's replies went."""
        with self._study.write() as transaction:
            transaction.record(
                EventKind.ASKED_MODEL,
                n_calls=self._client.n_calls,
                n_stored=self._client.n_stored,
                n_replies=self._n_replies,
                n_malformed=self._n_malformed,
                n_given_up=self._n_given_up,
            )

    def _has_free_slot(self) -> bool:
        """Nobody else holds a lease, so none can run out."""
        with self._study.read() as transaction:
            return transaction.slots.count_free() > 0

    def _arrive(self) -> WorkerRecord:
        worker = runner.join(self._study)
        runner.answer_consent(self._study, worker.id, agreed=True)
        return worker

    def _send_worker(self) -> str | None:
        """Lead a new worker to their end. If none of their work is accepted, return why not."""
        worker = self._arrive()
        has_finished = self._visit_pages(worker)
        if not has_finished:
            self._n_given_up += 1
            give_up(self._study, worker.id, "the model gave no usable reply")

        with self._study.read() as transaction:
            first_task = transaction.tasks.find_of_worker(worker.id, 1)
            outcome = transaction.workers.get(worker.id).outcome
        if first_task and first_task.state is TaskState.ACCEPTED:
            return None
        if not has_finished:
            return self._last_fault
        if outcome is Outcome.QUIZ_FAILED:
            return "failed the quiz."
        if first_task is None:
            return "was given no task."
        return f"{first_task.remark}."

    def _visit_pages(self, worker: WorkerRecord) -> bool:
        """Answer each page in turn, and return whether all of them got a usable reply.

        The model remembers its earlier pages, but each further task starts a new conversation.
        """
        browser = self._site.open_browser(worker)
        persona = self._chat.choose_persona(self._study.settings.seed, worker.number)
        conversation = [prompts.introduce(persona)]
        task_number = 1
        while True:
            assignment = runner.assign_task(self._study, worker.id)
            if assignment.worker.stage is Stage.EXIT:
                return True
            if assignment.wait and self._study.settings.crowd.together:
                return True
            if assignment.wait:
                runner.leave_queue(self._study, worker.id)
                continue
            if assignment.task and assignment.task.number != task_number:
                task_number = assignment.task.number
                del conversation[1:]

            page = read_page(browser.read())
            if not page.questions:  # The instructions, which the pages after them repeat.
                browser.send(page.action, page.hidden)
            elif not self._answer(page, browser, conversation, worker):
                return False

    def _answer(
        self, page: Page, browser: InnerBrowser, conversation: list[Message], worker: WorkerRecord
    ) -> bool:
        """Ask until a reply can be sent, add it to the conversation, and return whether one was."""
        conversation.append(prompts.show_page(page))
        corrections: list[Message] = []
        schema = prompts.write_schema(page)
        identity = (self._study.settings.seed, worker.number)
        for _ in range(self._chat.retries + 1):
            reply = self._client.ask([*conversation, *corrections], schema, identity)
            self._n_replies += 1
            try:
                browser.send(page.action, page.hidden | read_reply(reply, page.questions))
            except (MalformedReplyError, SubmissionError) as fault:
                self._n_malformed += 1
                self._last_fault = f"replied {reply[:_LONGEST_QUOTE]!r}. {fault}"
                corrections += [prompts.record_reply(reply), prompts.ask_again(page, str(fault))]
            else:
                conversation.append(prompts.record_reply(reply))
                return True
        return False
