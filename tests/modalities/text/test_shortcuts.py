from crowdclean.core.documents import TEST
from crowdclean.modalities.text.shortcuts import find_boilerplate_words, measure_overlap
from tests.support.training import label_texts, train


def test_numbers_and_words_of_headers_addresses_and_signatures_are_found():
    posts = label_texts(
        ["Subject: moon\nmoon moon apollo11 ask bob@nasa.gov"], ["puck\n-- \nkind regards"]
    )
    learner = train(data={"train": posts}).learner
    found = find_boilerplate_words(learner, learner.features)
    assert found == ["apollo11", "bob", "gov", "kind", "nasa", "regards", "subject"]


def test_overlap_is_the_share_of_uses_whose_word_is_known():
    data = {
        "train": label_texts(["moon"], ["puck"]),
        "test": label_texts(["moon moon unheard"], ["puck puck"]),
    }
    assert measure_overlap(train(data=data).learner, TEST) == 4 / 5
