import contextlib

import pytest

import crowdclean
from crowdclean.core.errors import NotFoundError, SettingsError, StudyError
from crowdclean.simulation.planning.adopting import adopt_crowds
from crowdclean.study.prepared import PreparedStudy
from tests.support.predicting import PREDICT, with_mistakes
from tests.support.simulations import GOLD, simulate
from tests.support.studies import describe_study

TASK = {"branches": [1], "explainer": "contributions", "documents": 12, "words": 9}
TRAITS = {
    "careful": {"error": 0.05, "unsure": 0.3, "spammers": 0.0, "dropouts": 0.0},
    "careless": {"error": 0.2, "unsure": 0.0, "spammers": 0.2, "dropouts": 0.3},
}
ARMS = [TASK | {"name": name, "marks": "both"} for name in TRAITS]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pilot")
    arms = [arm | {"workers": 25, "simulate": TRAITS[arm["name"]]} for arm in ARMS]
    with contextlib.chdir(folder):
        crowdclean.simulate(describe_study(arms, name="pilot"), db=folder / "pilot.db", jobs=1)
    return folder / "pilot.db"


@pytest.fixture(scope="module")
def pilot(database):
    return crowdclean.open_results("pilot", db=database).snapshot


def adopt(pilot, arms=ARMS, **sections):
    study = crowdclean.load_study(describe_study(arms, **sections))
    return adopt_crowds(study, PreparedStudy(study), pilot)


@pytest.mark.parametrize(
    ("sections", "basis"),
    [
        ({}, "against the list relevant.txt"),
        ({"simulate": {"relevant": None}, "gold": GOLD}, "against the list relevant.txt"),
        ({"simulate": {"relevant": None}}, "from how much its workers disagree"),
    ],
)
def test_the_traits_of_a_simulated_pilot_are_recovered(pilot, sections, basis):
    adoption = adopt(pilot, **sections)
    assert f"pilot (simulated), {basis}" in adoption.caveat
    assert set(adoption.crowds["origin"]) == {"simulated"}
    crowds = adoption.crowds.set_index(["arm", "trait"])
    for arm, traits in TRAITS.items():
        adopted = adoption.study.settings.for_arm(arm).simulate
        for trait, value in traits.items():
            found = crowds.loc[arm, trait]
            assert found["low"] - 0.001 <= value <= found["high"], (arm, trait)
            assert getattr(adopted, trait) == pytest.approx(found["estimate"], abs=0.001)
    assert crowds.loc["careful", "error"]["high"] < crowds.loc["careless", "error"]["low"]


def test_a_slow_pilot_raises_the_time_that_is_paid_for(pilot):
    adoption = adopt(pilot, recruitment={"minutes": 1})
    slowest = adoption.crowds.query("trait == 'minutes'")["estimate"].max()
    assert 3 < slowest < adoption.study.settings.recruitment.minutes < slowest + 1
    assert "raise recruitment.minutes" in adoption.caveat
    assert adopt(pilot).study.settings.recruitment.minutes == 6


def test_a_sweep_runs_with_the_pilots_crowds_and_varies_them(database):
    study = describe_study([arm | {"branches": [3]} for arm in ARMS])
    vary = {"careful.error": [1]}
    swept = crowdclean.sweep(study, vary, seeds=1, pilot="pilot", db=database, jobs=1)
    assert swept.summary.query("arm == 'careful' and round == 1")["accuracy"].item() < 0.1
    assert len(swept.crowds) == 12
    assert swept.answer.startswith("The simulated crowds are estimated from the pilot")
    with pytest.raises(NotFoundError, match="pilto"):
        crowdclean.sweep(study, pilot="pilto", db=database, jobs=1)


def test_an_arm_that_was_not_piloted_is_refused(pilot):
    with pytest.raises(SettingsError, match="no arm “new”, only “careful” and “careless”"):
        adopt(pilot, [{"name": "new"}])


def test_a_pilot_of_one_arm_stands_for_all():
    pilot = simulate(TASK | {"workers": 6}, simulate={"error": 0.1}).snapshot
    careful, careless = adopt(pilot).study.settings.simulated_crowds
    assert careful == careless
    assert careful.error > 0


@pytest.mark.parametrize(
    ("arm", "reason"),
    [
        (TASK | {"workers": 4}, "it has votes by 4 workers, and needs 5"),
        ({"branches": [5], "documents": 1, "words": 3}, "and needs 20 of each"),
    ],
)
def test_a_small_pilot_is_refused(arm, reason):
    with pytest.raises(StudyError, match=f"too small .* crowd of “crowd” .*{reason}"):
        adopt(simulate(arm).snapshot)


def test_a_task_without_votes_on_features_neither_gives_nor_takes_a_crowd(pilot):
    with pytest.raises(StudyError, match="has no votes on features"):
        adopt(simulate(PREDICT, data=with_mistakes()).snapshot)
    with pytest.raises(SettingsError, match="cannot give the crowd of a predict task"):
        adopt(pilot, [PREDICT], data=with_mistakes())
