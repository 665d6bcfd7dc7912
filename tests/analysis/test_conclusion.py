import re

import pandas as pd
import pytest

import crowdclean
from crowdclean.analysis.conclusion import write_conclusion
from tests.support.hand_built import HandBuilt
from tests.support.studies import describe_study, make_posts

# Only the shortcuts tell these documents apart, so cleaning does harm.
ONLY_SHORTCUTS = pd.DataFrame(
    {
        "text": [f"alpha n{n}" for n in range(20)] + [f"omega n{n}" for n in range(20)],
        "label": ["astro"] * 20 + ["sport"] * 20,
    }
)


def test_the_conclusion_is_about_accuracy_on_the_main_split(example):
    found = write_conclusion(example)
    assert found.headline == (
        "Out of domain, accuracy went from 40.0% to 70.0% with “crowd” so far (round 1 of 2) and "
        "50.0% with “alone”: an untested result of a single path for “alone”. The gold standard "
        "“published” scores 55.0%. Without a crowd, “threshold reset” scores 40.0%."
    )
    assert found.verdicts.startswith("The gold standard")
    crowd, alone = found.details
    assert crowd.startswith("“crowd”: 70.0% in round 1 (95% interval")
    assert alone == "“alone”: 50.0% in round 1, on a single path."
    assert str(found).splitlines() == [found.headline, crowd, alone, *found.caveats]
    assert len(found.caveats) == 3


def test_tags_open_the_headline(sqlite_store):
    snapshot = HandBuilt(sqlite_store, simulated=True).take_snapshot()
    snapshot.reanalysis = "effect = 'focus'"
    headline = write_conclusion(snapshot).headline
    assert headline == "Simulated, re-analysis: no model has been cleaned yet."


def test_an_unfinished_first_round_is_marked(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [3]})
    built.train("crowd/0", "ssssaassaa")
    for name in ("crowd/1", "crowd/2"):
        built.veto(name, ["alpha"])
        built.train(name, "aaaaaassss")
    headline = write_conclusion(built.take_snapshot()).headline
    assert "100.0% with “crowd” so far (round 1 of 1, unfinished). Without" in headline


def test_a_simulation_says_who_beat_gold_and_what_qualifies_it(simulated):
    claim = r"^Simulated: .*The gold standard “published” scores 40.0%: .* beat it"
    assert re.search(claim, simulated.answer.headline)
    assert "share that list with the gold standard “topic”" in str(simulated.answer)


@pytest.mark.parametrize(
    ("branches", "data", "words"),
    [
        ([1, 1], {}, "an untested result of a single path"),
        ([4, 1], {"ood": make_posts(40, 7)}, "no clear change"),
        ([4, 1, 1], {"ood": ONLY_SHORTCUTS}, "a clear loss"),
    ],
)
def test_no_claim_a_null_result_and_harm_are_said_plainly(branches, data, words):
    results = crowdclean.simulate(describe_study({"branches": branches}, data=data), jobs=1)
    assert words in results.answer.headline


def test_a_drop_in_domain_gets_no_verdict():
    study = describe_study({"branches": [4, 1, 1]}, data={"test": ONLY_SHORTCUTS, "ood": None})
    results = crowdclean.simulate(study, jobs=1)
    assert re.fullmatch(
        r"Simulated: words vetoed for “crowd/1.1.1”, planted in 40 documents, flip 100% of .*\. "
        r"In domain, accuracy went from 100.0% to 50.0% with “crowd”. "
        r"Without an out-of-domain set there is no verdict: .*",
        results.answer.headline,
    )
    verdicts = set(results.comparisons["verdict"])
    assert "lower" in verdicts
    assert verdicts.isdisjoint({"better", "worse"})


def test_a_drop_in_domain_is_not_worse_beside_an_out_of_domain_set_either():
    study = describe_study({"branches": [4, 1, 1]}, data={"test": ONLY_SHORTCUTS})
    comparisons = crowdclean.simulate(study, jobs=1).comparisons
    changes = comparisons.query("kind == 'start' and metric == 'accuracy' and round == 3")
    assert changes.set_index("split")["verdict"].to_dict() == {"test": "lower", "ood": "better"}
