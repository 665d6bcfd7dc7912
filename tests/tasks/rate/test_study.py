import pickle
import tomllib
from collections import Counter
from importlib.resources import files

import pytest

import crowdclean
from crowdclean import runner
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.core.errors import SettingsError
from crowdclean.settings import Settings, parse_settings
from crowdclean.tasks.rate.planning import take_sample
from tests.support.pictures import describe_picture_study
from tests.support.rating import RATE, make_test_posts, start_rating
from tests.support.studies import arrive, describe_study

CONTROL = {"name": "twice", "explainer": "none"}


def describe(*arms, n_mistakes=4, **sections):
    arms = [RATE | changes for changes in arms or [{}]]
    return describe_study(arms, data={"test": make_test_posts(n_mistakes)}, **sections)


def read_next_content(study):
    return runner.read_content(study, arrive(study).task.model_id)


def test_the_defaults_are_the_papers_ten_test_predictions_with_two_mistakes():
    study = crowdclean.load_study(describe() | {"arm": [{"name": "crowd", "task": "rate"}]})
    (loaded,) = study.settings.arm
    assert (loaded.documents, loaded.n_mistakes, loaded.show) == (10, 2, "test")


@pytest.mark.parametrize("explainer", ["lime", "none"])
def test_each_worker_gets_a_draw_of_their_own_spread_over_the_classes(sqlite_store, explainer):
    study = start_rating(sqlite_store, {"documents": 6, "mistakes": 2, "explainer": explainer})
    with study.read() as transaction:
        labels = transaction.documents.read_labels("test")
    draws = []
    for content in (read_next_content(study), read_next_content(study)):
        ids = [explanation.document_id for explanation in content.explanations]
        assert content.true_classes == tuple(labels[name] for name in ids)
        predicted = [explanation.label for explanation in content.explanations]
        assert Counter(zip(content.true_classes, predicted, strict=True)) == {
            ("astro", "astro"): 2,
            ("sport", "sport"): 2,
            ("astro", "sport"): 1,
            ("sport", "astro"): 1,
        }
        assert content.is_explained == (explainer == "lime")
        draws.append(set(ids))
    assert draws[0] != draws[1]


@pytest.mark.parametrize(("n_made", "seen"), [(0, "0 mistakes"), (1, "1 mistake")])
def test_a_model_with_too_few_mistakes_shows_fewer_and_the_check_says_so(
    sqlite_store, n_made, seen
):
    arm = {"documents": 10}
    content = read_next_content(start_rating(sqlite_store, arm, n_mistakes=n_made))
    assert (len(content.explanations), content.n_mistakes) == (10, n_made)

    warnings = crowdclean.check(describe(arm, n_mistakes=n_made)).warnings
    (warning,) = [text for text in warnings if "Each worker sees" in text]
    assert f"10 predictions with {seen}, and not 10 with 2." in warning
    assert "Out-of-domain documents are never shown" in warning


def test_mistakes_never_make_up_for_missing_right_answers(sqlite_store):
    content = read_next_content(start_rating(sqlite_store, {"documents": 20, "mistakes": 1}))
    assert (len(content.explanations), content.n_mistakes) == (17, 1)


@pytest.mark.parametrize(
    ("arm", "sections", "message"),
    [
        ({}, {"crowd": {"tasks": 2}}, "only one rate task"),
        ({"pick": "submodular"}, {}, "Remove pick"),
        ({"mistakes": 6}, {}, "mistakes is 6, but a task has only 5 documents"),
        ({"compare": ["uncleaned", "topic"]}, {}, "Remove compare"),
        ({"branches": [1, 1]}, {}, "one round"),
        ({"task": "clean", "mistakes": 1}, {}, 'mistakes needs task = "rate"'),
    ],
)
def test_a_design_that_makes_no_sense_is_refused(arm, sections, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.load_study(describe(arm, **sections))


def test_simulated_workers_lose_trust_only_where_explanations_show_the_shortcuts():
    size = {"workers": 16, "mistakes": 0}
    results = crowdclean.simulate(describe(size, size | CONTROL), jobs=1)
    arms = results.task_tables["rate"].set_index("arm")
    assert arms["before"].tolist() == [1, 1]
    assert arms["verdict"].to_dict() == {"crowd": "lower", "twice": "unclear"}
    assert arms.loc["twice", "after"] == 1
    assert results.answer.headline.startswith("Simulated: the share who trusted the model went")
    assert results.task_tables["ratings"]["why"].str.startswith("Simulated: ").all()


def test_a_sweep_counts_a_clear_fall_in_trust_as_a_loss():
    study = describe({"workers": 12, "mistakes": 0})
    sweep = crowdclean.sweep(study, {"error": [0.0, 0.5]}, seeds=2, jobs=1)
    assert sweep.power.set_index("error")["harm"].to_dict() == {0.0: 1, 0.5: 0}


def test_pictures_can_be_rated():
    results = crowdclean.simulate(describe_picture_study(RATE), jobs=1)
    assert results.task_tables["rate"][["n", "n_documents"]].values.tolist() == [[2, 5]]


def test_a_plan_tests_the_same_as_the_report():
    size = {"workers": 8, "mistakes": 0, "explainer": "contributions"}
    results = crowdclean.simulate(describe(size, size | CONTROL), jobs=1)
    sample = pickle.loads(pickle.dumps(take_sample(SnapshotEvidence(results.snapshot))))
    (reported,) = results.task_tables["rate_comparisons"].itertuples()
    assert reported.verdict == "lower"
    assert sample.compare(sample.paths) == [
        ("change_in_trust", "crowd", "twice", reported.difference, True)
    ]
    (few,) = sample.compare({arm: pairs[:2] for arm, pairs in sample.paths.items()})
    assert not few.is_clear


def test_the_shipped_design_is_the_papers_and_quotes_its_figures():
    given = tomllib.loads((files("crowdclean.experiments") / "husky-trust.toml").read_text())
    settings = parse_settings(Settings, given, source="husky-trust")
    designs = [(arm.task, arm.n_slots, arm.documents, arm.n_mistakes) for arm in settings.arm]
    assert designs == [("rate", 27, 10, 2)] * 2
    assert "10 of 27" in settings.note
    assert "3 of 27" in settings.note
