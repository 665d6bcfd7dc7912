import pytest

from crowdclean.report.model_sections import describe_models, describe_tree
from crowdclean.report.results import Results
from tests.support.hand_built import build_marked_example


def describe(results, name):
    (section,) = describe_models(results.snapshot, [results.snapshot.find_model(name)])
    return section


def list_names(models):
    return [model.name for model in models]


def read_vetoes(results, model):
    votes = results.votes[results.votes["model"] == model]
    return set(votes[votes["vote"] == "veto"]["feature"])


def test_the_tree_has_the_arms_in_order_and_then_the_gold_standards(results):
    tree = describe_tree(results.snapshot)
    assert list_names(tree.roots) == ["paper/0", "ours/0", "gold/topic"]
    first_round = tree.children[tree.roots[0].id]
    assert list_names(first_round) == ["paper/1", "paper/2", "paper/3", "paper/4", "paper/5"]


def test_a_models_own_vetoes_are_told_from_those_of_its_parent(results):
    section = describe(results, "paper/2.1")
    assert list_names(section.lineage) == ["paper/0", "paper/2", "paper/2.1"]
    assert set(section.inherited_vetoes) == read_vetoes(results, "paper/2")
    assert section.new_vetoes == sorted(read_vetoes(results, "paper/2.1"))


def test_a_gold_standard_has_no_ancestors(results):
    section = describe(results, "topic")
    assert list_names(section.lineage) == ["gold/topic"]
    assert not section.inherited_vetoes
    assert section.confusion == [[15, 0], [0, 15]]
    assert "alpha" in section.uncleaned_top_features


def test_a_veto_that_was_undone_is_not_listed_as_inherited(sqlite_store):
    replayed = Results(build_marked_example(sqlite_store).take_snapshot()).replay(jobs=1)
    section = describe(replayed, "three/1.1")
    assert section.new_vetoes == ["north"]
    assert section.inherited_vetoes == ["alpha"]
    assert section.undone_vetoes == ["moon"]

    report = replayed.report("report.html").read_text(encoding="utf-8")
    assert report.count("No longer vetoed (1)") == 1
    assert report.count("Unmarked (3)") == 2
    assert report.count("Kept (") == 1


def test_no_judged_word_is_listed_as_inferred(results):
    section = describe(results, "ours/1")
    assert section.summary.inferred
    assert not section.summary.inferred.keys() & section.decisions.evidence.keys()


def test_the_change_from_the_parent_counts_what_was_fixed_and_broken(sqlite_store):
    replayed = Results(build_marked_example(sqlite_store).take_snapshot()).replay(jobs=1)
    predictions = replayed.predictions.query("split == 'ood'")
    is_right = predictions["label"] == predictions["predicted"]
    before = is_right[predictions["model"] == "two/0"].to_numpy()
    after = is_right[predictions["model"] == "two/1"].to_numpy()

    change = describe(replayed, "two/1").change

    assert change.n_fixed == (after & ~before).sum() > 0
    assert change.n_broken == (before & ~after).sum()
    assert change.scores["ood"]["accuracy"] == pytest.approx(after.mean() - before.mean())
    assert describe(replayed, "two/0").change is None
