from pathlib import Path

import pandas as pd
import pytest

from crowdclean import Finding, check
from tests.support.studies import SHORTCUTS, describe_study, make_posts

READ = "Can the data be read?"
SOUND = "Is it sound?"
SUITS = "Does it suit the question?"
EFFORT = "What will it take?"
TRAIN = make_posts(40, 1)
PROLIFIC = {"platform": "prolific", "public_url": "https://example.org"}


def check_study(arm=None, **sections):
    return check(describe_study(arm, **sections))


def list_texts(result, step):
    return [finding.text for finding in result.steps[step]]


def add_posts(posts, *rows):
    return pd.concat([posts, pd.DataFrame(rows, columns=["text", "label"])], ignore_index=True)


def test_a_sound_study_is_described_without_a_warning():
    result = check_study()
    assert list(result.steps) == [READ, SOUND, SUITS, EFFORT]
    assert result.warnings == []
    assert list_texts(result, READ) == [
        "train: 40 documents (astro: 20, sport: 20).",
        "test: 20 documents (astro: 10, sport: 10).",
        "ood: 30 documents (astro: 15, sport: 15).",
        "24 words that workers can vote on.",  # 8 topic words, 6 shortcuts and 10 of filler.
        "relevant.txt names 8 of them.",
    ]
    assert result.steps[SOUND] == [
        Finding("No empty, duplicate, conflicting or leaked documents; no rare class.")
    ]


def test_a_list_of_participants_is_not_taken_for_a_word_list():
    Path("people.txt").write_text("ann\nbob")
    result = check_study(recruitment={"participants": "people.txt"})
    assert list_texts(result, READ)[-1] == "relevant.txt names 8 of them."


def test_empty_duplicate_and_conflicting_documents_are_named_by_id():
    train = add_posts(
        TRAIN,
        ("?!", "astro"),
        (TRAIN["text"][0].upper(), "sport"),  # Document 1 is about sport too.
        (TRAIN["text"][1].replace(" ", "  "), "sport"),  # Document 2 is not.
    )
    assert check_study(data={"train": train}).warnings == [
        "train: empty documents: 1, such as 41.",
        "train: duplicate documents: 2, such as 42, 43.",
        "train: documents whose copies have conflicting labels: 1, such as 2.",
    ]


def test_leaked_documents_are_counted_and_left_out():
    result = check_study(data={"test": pd.concat([make_posts(20, 2), TRAIN[:4]])})
    assert "test: 20 documents (astro: 10, sport: 10)." in list_texts(result, READ)
    assert result.warnings == [
        "test: leaked documents, which recur in train and are left out of the scores: 4."
    ]


@pytest.mark.parametrize(("n_astro", "is_rare"), [(3, False), (2, True), (0, True)])
def test_a_class_is_rare_under_a_quarter_of_the_commonest(n_astro, is_rare):
    posts = make_posts(24, 2)
    astro = posts.query("label == 'astro'")[:n_astro]
    test = pd.concat([astro, posts.query("label == 'sport'")])
    warning = (
        f"test: the classes are unbalanced, {n_astro} of 'astro' against 12 of 'sport'. "
        "Read balanced accuracy beside accuracy."
    )
    assert (warning in check_study(data={"test": test}).warnings) == is_rare


def test_a_model_that_leans_on_shortcuts_fails_out_of_domain():
    in_domain, out_of_domain, gap, reset, strongest = list_texts(check_study(), SUITS)
    # Every document is ranked the wrong way round, so no threshold can help.
    assert reset == "Without a crowd, “threshold reset” out of domain: accuracy 0.0%, AUC 0.000."
    assert in_domain == (
        "Round 0 in domain: accuracy 100.0%, AUC 1.000; "
        "the training vocabulary covers 100% of its words."
    )
    assert out_of_domain.startswith("Round 0 out of domain: accuracy 0.0%, AUC 0.000")
    assert gap == "The gap between the domains is 100.0 points."
    features = strongest.removeprefix("The model leans most on: ").split(", ")
    assert len(features) == 12
    assert set(features[:6]) == {*SHORTCUTS["astro"], *SHORTCUTS["sport"]}


@pytest.mark.parametrize(
    ("ood", "warning"),
    [
        (None, "There is no out-of-domain set"),
        (make_posts(30, 3), "The gap between the domains is 0.0 points: little for a crowd"),
    ],
)
def test_a_study_with_nothing_to_win_back_gets_a_warning(ood, warning):
    (found,) = check_study(data={"ood": ood}).warnings
    assert found.startswith(warning)


def test_a_strong_number_looks_like_a_shortcut():
    train = TRAIN.assign(text=TRAIN["text"].str.replace("alpha", "1993"))
    finding = list_texts(check_study(data={"train": train}), SUITS)[-1]
    assert finding.startswith("These look like shortcuts")
    assert finding.endswith("): 1993.")


def test_documents_with_personal_data_are_counted():
    train = add_posts(
        TRAIN,
        ("write to ann@example.org or bob@example.org", "astro"),
        ("call (020) 7946 0123", "astro"),
        ("call +44 20 7946 0123", "sport"),
        ("call +442079460123", "sport"),
        ("meet @noon on 1993-04-12, for 3.14159265 hours", "sport"),
    )
    assert check_study(data={"train": train}).warnings == [
        "Workers could see e-mail addresses: they are in 1 training document.",
        "Workers could see phone numbers: they are in 3 training documents.",
    ]


def test_the_cost_is_the_reward_for_each_person():
    arm = {"branches": [3, 2], "workers": 3}  # Nine models, so 27 tasks.
    result = check_study(arm, crowd={"tasks": 2}, recruitment={"reward": 1.5, "minutes": 10})
    totals, sharing = list_texts(result, EFFORT)
    assert totals == (
        "27 tasks: 16 workers, 160 minutes at 10 each, "
        "and a cost of 24.00 at 1.50 each, before the platform's fees."
    )
    assert "Fewer may do, but never fewer than 14." in sharing


def test_a_single_task_is_counted_in_the_singular():
    result = check_study({"branches": [1]}, recruitment={"minutes": 1})
    assert list_texts(result, EFFORT)[-1].startswith("1 task: 1 worker, 1 minute at")


def test_leaked_documents_that_are_kept_are_still_pointed_out():
    result = check_study(data={"ood": TRAIN, "keep_leaked": True})
    assert list_texts(result, SOUND) == [
        "ood: leaked documents, which recur in train and flatter the scores, "
        "because of keep_leaked: 40."
    ]


def test_without_a_reward_the_cost_assumes_nine_pounds_an_hour():
    (totals,) = list_texts(check_study(recruitment={"minutes": 20}), EFFORT)
    assert "a cost of 12.00 at 3.00 each (9.00 an hour; set reward under [recruitment])" in totals


def test_low_pay_a_small_budget_and_a_single_path_get_warnings():
    recruitment = PROLIFIC | {"reward": 0.5, "minutes": 6, "budget": 0.99}
    pay, budget, paths = check_study({"branches": [1, 2]}, recruitment=recruitment).warnings
    assert pay.startswith("The reward is 5.00 an hour")
    assert budget.startswith("The budget of 0.99 does not cover the rewards")
    assert paths.startswith("The arm 'crowd' has one first-round path")


def test_the_minimum_pay_an_exact_budget_and_a_single_trust_path_are_fine():
    arm = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1], "workers": 4}
    gold = [{"name": "topic", "keep": "relevant.txt"}]
    recruitment = PROLIFIC | {"reward": 1, "minutes": 10, "budget": 4}
    assert check_study(arm, gold=gold, recruitment=recruitment).warnings == []
