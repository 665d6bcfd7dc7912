from crowdclean.report.model_sections import describe_models, describe_tree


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
