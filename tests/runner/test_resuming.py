from pathlib import Path

import pytest

from crowdclean import load_study, open_results
from crowdclean.core.errors import StudyError
from crowdclean.recruitment.links import list_tickets
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import start_study
from crowdclean.settings import Arm, Settings, Wording
from crowdclean.storage import Store
from crowdclean.study.loading import Study
from crowdclean.study.study_file import read_study_file
from tests.support.old_databases import restore
from tests.support.release import ARM, SECTIONS
from tests.support.studies import arrive, describe_study, make_posts, train_all


def serve(store, arm=None, **sections):
    return start_study(store, load_study(describe_study(arm, **sections)))


def list_changes(study):
    with study.read() as transaction:
        return [tuple(event.details.values()) for event in transaction.events.find()]


@pytest.fixture
def change_default():
    """Change a default as a later release would, and afterwards change it back."""
    originals = []

    def set_default(section, key, value):
        originals.append((section, key, section.model_fields[key].default))
        section.model_fields[key].default = value
        section.model_rebuild(force=True)
        Settings.model_fields["wording"].default = Wording()
        Settings.model_rebuild(force=True)

    yield set_default
    for original in reversed(list(originals)):
        set_default(*original)


def test_a_study_keeps_the_defaults_that_it_began_with(store, change_default):
    began = serve(store).settings
    change_default(Wording, "consent", "We keep your {address}.")
    change_default(Wording, "done", "Goodbye.")
    change_default(Arm, "pool", 7)
    later = load_study(describe_study()).settings
    assert (later.wording.consent, later.arm[0].pool) == ("We keep your {address}.", 7)

    for study in (store.get_study("tiny", cached=False), serve(store)):
        assert study.settings.wording == began.wording
        assert study.settings.arm[0].pool == began.arm[0].pool
    assert list_changes(study) == []


@pytest.mark.parametrize(
    ("before", "after", "key"),
    [
        ({}, {"wording": {"consent": "Agree?"}}, "wording.consent"),
        ({"wording": {"consent": "Agree?"}}, {}, "wording.consent"),
        ({}, {"wording": {"labels": {"astro": "space"}}}, "wording.labels.astro"),
        ({"crowd": {"min_seconds": 5}}, {}, "crowd.min_seconds"),
        ({}, {"crowd": {"tasks": 2}}, "crowd.tasks"),
        ({}, {"recruitment": {"reward": 2}}, "recruitment.reward"),
        ({}, {"recruitment": {"participants": "relevant.txt"}}, "recruitment.participants"),
        ({"survey": [{"question": "Why?"}]}, {}, r"survey\[1\].question"),
    ],
)
def test_what_alters_the_experiment_is_refused(sqlite_store, before, after, key):
    study = serve(sqlite_store, **before)
    with pytest.raises(StudyError, match=f"{key} was"):
        serve(sqlite_store, **after, note="allowed")
    assert sqlite_store.get_study("tiny", cached=False).settings == study.settings


def test_the_main_split_cannot_be_swapped(sqlite_store):
    sets = {"a": make_posts(10, 5), "b": make_posts(10, 6)}
    serve(sqlite_store, data={"ood": sets})
    with pytest.raises(StudyError, match="the list of splits"):
        serve(sqlite_store, data={"ood": dict(reversed(sets.items()))})


def test_how_a_study_is_run_can_change_and_is_recorded_once(store, clock):
    train_all(serve(store, crowd={"wait_minutes": 5}))
    recruitment = {"return_urls": {"done": "https://example.org/?token=1"}}
    for _ in range(2):
        study = serve(
            store, crowd={"wait_minutes": 30, "lease_minutes": 2}, recruitment=recruitment
        )
    assert arrive(study).task.expires_at == clock.now + 120
    assert study.settings.recruitment.return_urls == recruitment["return_urls"]
    assert list_changes(study) == [
        ("crowd.lease_minutes", 10, 2),
        ("crowd.wait_minutes", 5, 30),
        ("recruitment.return_urls.done", "(hidden)", "(hidden)"),
    ]


def test_a_notice_can_be_reworded_and_go_back_to_its_default(sqlite_store):
    default = serve(sqlite_store).settings.wording.full
    assert serve(sqlite_store, wording={"full": "Complet."}).settings.wording.full == "Complet."
    study = serve(sqlite_store)
    assert study.settings.wording.full == default
    assert list_changes(study) == [
        ("wording.full", default, "Complet."),
        ("wording.full", "Complet.", default),
    ]


def test_students_can_be_added_and_every_link_goes_on_working(store, caplog):
    Path("class.txt").write_text("Ann\nBo\n")
    tickets = list_tickets(serve(store, recruitment={"participants": "class.txt"}))
    Path("late.txt").write_text("Cy\nAnn\n")
    study = serve(store, recruitment={"participants": "late.txt"})
    assert list_tickets(study).items() > tickets.items()
    assert sorted(list_tickets(study).values()) == ["Ann", "Bo", "Cy"]
    assert list_changes(study)[-1] == ("people on the class list", 2, 3)
    assert "no longer lists 1 of its people" in caplog.text


def test_a_gold_standards_list_is_frozen_though_simulations_share_it(sqlite_store):
    study = describe_study(gold=[{"name": "topic", "keep": "relevant.txt"}])
    start_study(sqlite_store, load_study(study))
    Path("relevant.txt").write_text("moon")
    with pytest.raises(StudyError, match=r"'list relevant.txt' differs"):
        start_study(sqlite_store, load_study(study))


def test_a_study_of_v1_keeps_its_instructions_and_can_translate_later_texts(database):
    restore("v1", database)
    with Store(database) as store:
        began = serve(store, ARM, **SECTIONS)
        assert began.is_of_first_release
        wording = began.settings.wording
        assert "Leave the words that a sensible person" in wording.instructions
        assert wording.instructions != Wording().instructions
        assert (wording.contains, wording.mark_scope) == ("{feature}", "")
        assert wording.add == Wording().add

        study = serve(store, ARM, **SECTIONS, wording={"add": "Ajouter"})
        assert study.settings.wording.add == "Ajouter"
        for key, text in {"consent": "Oui?", "labels": {"astro": "espace"}}.items():
            with pytest.raises(StudyError, match=rf"wording.{key}\S* was"):
                serve(store, ARM, **SECTIONS, wording={"add": "Ajouter", key: text})


def test_a_study_that_began_before_a_check_was_added_opens_and_goes_on(sqlite_store):
    given = describe_study({"name": "uncleaned"}, gold=[{"name": "g", "patterns": ["^from:"]}])
    file = read_study_file(given)
    began = start_study(sqlite_store, Study(file.settings, file.read_data(), file.folder))

    study, _ = prepare_to_serve(given, sqlite_store.url)
    resumed = start_study(sqlite_store, study)
    train_all(resumed)
    assert resumed.id == began.id
    assert arrive(resumed).task
    assert set(open_results("tiny", db=sqlite_store.url).gold["name"]) == {"g"}
