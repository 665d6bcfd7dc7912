import pytest

from crowdclean import runner
from crowdclean.core.errors import StudyError
from crowdclean.core.states import StudyState, TaskState
from crowdclean.runner.together.ending import reset_timer
from crowdclean.storage import EventKind, Store
from tests.support.scheduling import grow_all, start_untrained
from tests.support.studies import arrive, send
from tests.support.together import ask, finish_round, read_task, save, start_class

BOTH_SEEN = {"veto": ["alpha"], "seen": ["alpha", "moon"]}


def count_ended(study):
    runner.watch_timer(study)
    return runner.describe_round(study).n_ended


def test_moving_on_twice_ends_one_round(sqlite_store):
    study = start_class(sqlite_store)
    assert not runner.move_on(study, 2)
    assert runner.move_on(study, 1)
    assert not runner.move_on(study, 2)
    grow_all(study)
    assert not runner.move_on(study, 1)
    assert runner.describe_round(study).number == 2


def test_only_a_study_with_together_can_be_moved_on(sqlite_store):
    with pytest.raises(StudyError, match="together = true"):
        runner.move_on(start_untrained(sqlite_store), 1)


@pytest.mark.parametrize(
    ("draft", "state", "moon"),
    [
        (BOTH_SEEN | {"step": ["2"]}, TaskState.ACCEPTED, ("mark", "keep")),
        (BOTH_SEEN | {"step": ["0"]}, TaskState.ACCEPTED, ("seen", "no")),
        (BOTH_SEEN | {"step": ["-1", "²"]}, TaskState.ACCEPTED, ("seen", "no")),
        ({"veto": ["alpha"], "seen": ["alpha"], "step": ["2"]}, TaskState.ACCEPTED, ("seen", "no")),
        ({"veto": ["alpha"]}, TaskState.ACCEPTED, ("seen", "no")),
        ({"veto": ["alpha"], "check-0": ["wrong"]}, TaskState.FAILED_CHECK, ("seen", "no")),
        ({"seen": ["alpha", "moon"]}, TaskState.EXPIRED, None),
        ({"veto": ["never shown"]}, TaskState.EXPIRED, None),
    ],
)
def test_saved_marks_are_used_and_only_passed_words_are_kept(sqlite_store, draft, state, moon):
    study = start_class(sqlite_store, attention_checks=1, min_seconds=60)
    person = arrive(study)
    save(study, person, **draft)
    finish_round(study)

    task, answers = read_task(study, person)
    assert (task.state, task.was_cut_short) == (state, True)
    assert answers == ({("mark", "alpha"): "veto", (moon[0], "moon"): moon[1]} if moon else {})
    assert save(study, person) is None
    assert ask(study, person).task.number == 2


def test_a_form_that_comes_just_after_is_stored_and_not_used(sqlite_store):
    study = start_class(sqlite_store)
    halfway, unsaved = arrive(study), arrive(study)
    save(study, halfway, veto=["alpha"])
    runner.move_on(study, 1)
    for vetoes in (["moon"], []):
        assert send(study, halfway, vetoes) is TaskState.ACCEPTED
        assert send(study, unsaved, vetoes) is TaskState.LATE

    assert read_task(study, unsaved)[1] == {("mark", "moon"): "veto", ("mark", "alpha"): "keep"}
    assert read_task(study, halfway)[1] == {
        ("mark", "alpha"): "veto",
        ("seen", "moon"): "no",
        ("late mark", "moon"): "veto",
        ("late mark", "alpha"): "keep",
    }


def test_a_draft_that_its_worker_dropped_is_not_used(sqlite_store):
    study = start_class(sqlite_store)
    person = arrive(study)
    send(study, person)
    finish_round(study)
    person = ask(study, person)
    save(study, person, veto=["moon"])
    runner.stop_working(study, person.worker.id)
    finish_round(study)
    assert read_task(study, person)[1] == {}


def test_the_question_before_moving_on_counts_the_work(sqlite_store):
    study = start_class(sqlite_store, {"branches": [3]})
    done, halfway, _ = (arrive(study) for _ in range(3))
    assert "There is no work to use" in runner.describe_moving_on(study)[1]
    send(study, done)
    save(study, halfway, veto=["alpha"])
    assert runner.describe_moving_on(study)[:3] == [
        "People who have sent their task: 1 of 3.",
        "People who are halfway, and whose saved marks are used: 1.",
        "Teams without any work, whose models stay as they are: 1.",
    ]


def test_the_timer_starts_with_the_first_task_skips_pauses_and_is_stored(store, clock):
    study = start_class(store, round_minutes=5)
    clock.pass_minutes(60)
    assert count_ended(study) == 0
    assert runner.describe_round(study).deadline is None

    send(study, arrive(study))
    assert runner.describe_round(study).deadline == clock.now + 300
    clock.pass_minutes(2)
    runner.set_state(study, StudyState.PAUSED)
    clock.pass_minutes(60)
    assert count_ended(study) == 0
    status = runner.describe_round(study)
    assert (status.deadline, status.left_seconds) == (None, 180)

    runner.set_state(study, StudyState.RUNNING)
    with Store(store.url, clock=clock) as restarted:
        study = restarted.get_study(study.name)
        clock.now += 179
        assert count_ended(study) == 0
        clock.now += 1
        assert count_ended(study) == 1
        grow_all(study)
        assert not runner.move_on(study, 1)
        assert runner.describe_round(study).left_seconds == 300


def test_a_restart_resets_a_running_timer_and_leaves_a_paused_one(sqlite_store, clock):
    study = start_class(sqlite_store, round_minutes=5)
    send(study, arrive(study))
    clock.pass_minutes(20)
    reset_timer(study)
    assert count_ended(study) == 0
    assert runner.describe_round(study).deadline == clock.now + 300

    clock.pass_minutes(2)
    runner.set_state(study, StudyState.PAUSED)
    reset_timer(study)
    assert runner.describe_round(study).left_seconds == 180


def test_the_timer_spares_a_round_without_work_and_starts_afresh(sqlite_store, clock):
    study = start_class(sqlite_store, round_minutes=5)
    person = arrive(study)
    for _ in range(3):
        clock.pass_minutes(6)
        assert count_ended(study) == 0
    with study.read() as transaction:
        kinds = [event.kind for event in transaction.events.find()]
    assert kinds == [EventKind.STARTED_ROUND, EventKind.STOPPED_TIMER]

    save(study, person, veto=["alpha"])
    assert count_ended(study) == 0
    assert runner.describe_round(study).deadline == clock.now + 300
    clock.pass_minutes(5)
    assert count_ended(study) == 1
