import pytest

import crowdclean
from crowdclean.analysis.simulated_crowd import describe_simulated_crowd
from tests.support.hand_built import HandBuilt
from tests.support.studies import describe_study

THREE = {"name": "three", "marks": "both"}
TWO = {"name": "two"}


def describe(store, arms, **traits):
    built = HandBuilt(store, arms, simulated=True, simulate=traits)
    return describe_simulated_crowd(built.take_snapshot())


def test_every_trait_that_is_set_is_described(sqlite_store):
    errors = {"error": 0.05, "skill_spread": 0.5, "misjudged": 0.02}
    habits = {"unsure": 0.7, "unsure_spread": 0.5, "spammers": 0.1, "dropouts": 0.2}
    assert describe(sqlite_store, THREE, **errors, **habits) == (
        "The workers are simulated: they endorse the words of a list, with 5% of votes flipped. "
        "A worker's own share of flipped votes is between 2.5% and 7.5%. "
        "They are unsure of 70% of the words shown, and leave those unmarked. "
        "For one worker that share is between 55% and 85%. "
        "Nearly all of them get the same 2% of the words wrong. "
        "About 10% are spammers, who vote at random. "
        "About 20% take a task and leave."
    )


def test_doubt_counts_as_keeping_in_an_arm_with_two_answers(sqlite_store):
    assert describe(sqlite_store, [THREE, TWO], unsure=0.5) == (
        "The workers are simulated: they keep or endorse the words of a list, with 0% of votes "
        "flipped. They are unsure of 50% of the words shown, and leave those unmarked. "
        "Where they cannot endorse, an unmarked word counts as kept."
    )


@pytest.mark.parametrize("spread", ["skill_spread", "unsure_spread"])
def test_a_spread_around_nothing_is_not_described(sqlite_store, spread):
    assert describe(sqlite_store, TWO, **{spread: 1}) == (
        "The workers are simulated: they keep the words of a list, with 0% of votes flipped."
    )


def test_workers_without_a_list_have_traits_too(sqlite_store):
    description = describe(sqlite_store, TWO, relevant=None, error=0.1, spammers=0.25)
    assert "favourite words, with 10% of votes flipped" in description
    assert description.endswith("About 25% are spammers, who vote at random.")


def test_the_spammers_tasks_are_counted():
    study = describe_study({"branches": [12]}, simulate={"spammers": 0.3})
    results = crowdclean.simulate(study, jobs=1)
    # Only a spammer errs here, so only a spammer's votes differ from the list.
    relevant = results.snapshot.lists["relevant.txt"]
    votes = results.votes
    is_wrong = votes["feature"].isin(relevant) == (votes["vote"] == "veto")
    n_spammers = votes.loc[is_wrong, "worker"].nunique()
    assert 0 < n_spammers < 12
    assert f"at random; they did {n_spammers} of the 12 tasks in use." in str(results.answer)


def test_each_crowd_is_described_with_the_arms_that_share_it(sqlite_store):
    careless = THREE | {"simulate": {"error": 0.2, "dropouts": 0.1}}
    assert describe(sqlite_store, [TWO, careless, {"name": "same"}], error=0.1) == (
        "The workers of “two” and “same” are simulated: they keep the words of a list, with 10% "
        "of votes flipped. The workers of “three” are simulated: they endorse the words of a "
        "list, with 20% of votes flipped. About 10% take a task and leave."
    )
