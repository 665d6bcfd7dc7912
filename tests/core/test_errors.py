from crowdclean.core.errors import suggest


def test_a_suggestion_offers_the_nearest_name_or_else_lists_the_first_few():
    assert suggest("forrest", ["svm", "forest"]) == "Did you mean 'forest'?"
    assert suggest("x", ["svm", "forest"]) == "Choose from 'svm', 'forest'."
    assert suggest("x", range(26)).endswith("'23', '24', ....")
    assert suggest("x", []) == "There are none yet."
