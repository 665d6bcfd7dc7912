import pytest
from scipy import stats

from crowdclean import runner
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.tables import tabulate_answers, tabulate_votes
from crowdclean.analysis.words import tabulate_words
from crowdclean.core.states import StudyState
from crowdclean.rounds.job import JobResult
from crowdclean.runner import jobs
from crowdclean.tasks.trust.summary import conclude, tabulate_choices
from tests.support.hand_built import HandBuilt, list_rows

FOUR_RIGHT = "ssssaassaa"
NINE_RIGHT = "aaaaaasssa"
CHOICES = ["topic", "topic", "uncleaned", "topic"]


def build(store, uncleaned=FOUR_RIGHT, topic=NINE_RIGHT, choices=CHOICES):
    arm = {"task": "trust", "branches": [1], "workers": 4, "compare": ["uncleaned", "topic"]}
    built = HandBuilt(store, arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    built.train("crowd/0", uncleaned)
    if topic:
        built.train("gold/topic", topic)
    for number, chosen in enumerate(choices, 1):
        built.choose(f"crowd/{number}", chosen)
    for claim in jobs.claim_jobs(built.study, 100):  # A choice trains nothing.
        if claim.model.name != "gold/topic":
            jobs.save_result(built.study, claim, JobResult())
    return built


def gather(built):
    return SnapshotEvidence(built.take_snapshot())


@pytest.mark.parametrize(
    ("uncleaned", "topic", "better", "worse", "n_right"),
    [
        (FOUR_RIGHT, NINE_RIGHT, "topic", "uncleaned", 3),
        (NINE_RIGHT, FOUR_RIGHT, "uncleaned", "topic", 1),
    ],
)
def test_the_right_choice_is_the_model_that_is_more_accurate_out_of_domain(
    sqlite_store, uncleaned, topic, better, worse, n_right
):
    table = tabulate_choices(gather(build(sqlite_store, uncleaned, topic)))
    interval = stats.binomtest(n_right, 4).proportion_ci(method="wilson")
    assert table.to_dict("records") == [
        {
            "arm": "crowd",
            "better": better,
            "better_accuracy": 0.9,
            "worse": worse,
            "worse_accuracy": 0.4,
            "n": 4,
            "share_right": n_right / 4,
            "low": pytest.approx(interval.low),
            "high": pytest.approx(interval.high),
        }
    ]


def test_the_conclusion_gives_the_share_and_its_interval(sqlite_store):
    headline, details, _ = conclude(gather(build(sqlite_store)))
    assert headline == "the share who chose the better model was 75% in “crowd”."
    assert details == [
        "“crowd”: “topic” scores 90.0% out of domain and “uncleaned” 40.0%; "
        "3 of 4 chose “topic” (95% interval 30% to 95%)."
    ]


def test_an_excluded_workers_choice_is_not_counted(sqlite_store):
    built = build(sqlite_store)
    cost = runner.exclude_worker(built.study, "w0003")
    assert "curves" not in " ".join(cost.describe())
    assert list_rows(tabulate_choices(gather(built)), "n", "share_right") == [(3, 1)]


def test_between_equal_models_no_choice_is_right(sqlite_store):
    evidence = gather(build(sqlite_store, topic=FOUR_RIGHT))
    rows = list_rows(tabulate_choices(evidence), "n", "share_right", "low", "high")
    assert rows == [(4, None, None, None)]
    headline, (detail,), _ = conclude(evidence)
    assert headline == "the two models are equally accurate, so neither choice is right."
    assert detail.endswith("40.0%, so neither choice is right.")


@pytest.mark.parametrize("missing", [{"choices": []}, {"topic": None}])
def test_an_arm_needs_choices_and_both_models(sqlite_store, missing):
    evidence = gather(build(sqlite_store, **missing))
    assert tabulate_choices(evidence).empty
    assert conclude(evidence) == ("there is no result yet.", [], ())


def test_choices_are_not_counted_as_votes_on_words(sqlite_store):
    snapshot = build(sqlite_store).take_snapshot()
    assert tabulate_words(snapshot).empty
    assert tabulate_votes(snapshot).empty
    assert tabulate_answers(snapshot)["value"].tolist() == CHOICES


def test_an_unfinished_arm_says_how_far_it_has_come(sqlite_store):
    built = build(sqlite_store, choices=CHOICES[:2])
    assert conclude(gather(built)).headline.endswith("100% in “crowd” so far (2 of 4 choices).")

    runner.set_state(built.study, StudyState.CLOSED)
    assert conclude(gather(built)).headline.endswith("“crowd” (stopped at 2 of 4 choices).")


def test_a_slight_gap_between_the_models_is_not_passed_off_as_certain(sqlite_store):
    (detail,) = conclude(gather(build(sqlite_store, topic="asssaassaa"))).details
    assert "50.0% out of domain and “uncleaned” 40.0%, a gap that may be chance;" in detail
