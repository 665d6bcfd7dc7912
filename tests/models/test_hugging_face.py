from importlib.util import find_spec

import pytest

from crowdclean import ModelError, explain

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "rocket", "puck", "the", "moon"]
MAX_TOKENS = 8


@pytest.fixture(scope="module")
def make_pipeline(require):
    """Makes a pipeline around a tiny network with seeded random weights."""
    require(find_spec("transformers"), "the extra images")
    import transformers

    def make(labels, task="text-classification", **options):
        transformers.set_seed(0)
        config = transformers.BertConfig(
            vocab_size=len(WORDS),
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=8,
            max_position_embeddings=MAX_TOKENS,
            initializer_range=0.5,
            id2label=dict(enumerate(labels)),
        )
        vocabulary = {word: number for number, word in enumerate(WORDS)}
        tokenizer = transformers.BertTokenizer(vocab=vocabulary, model_max_length=MAX_TOKENS)
        network = transformers.BertForSequenceClassification(config).eval()
        return transformers.pipeline(task, model=network, tokenizer=tokenizer, **options)

    return make


@pytest.mark.parametrize("options", [{}, {"top_k": 2}])
def test_the_pipelines_own_answer_is_explained(make_pipeline, options):
    labels = ["sport", "space", "food"]  # Not in alphabetical order.
    texts = ["the puck", "rocket moon", "the puck", "moon the rocket puck"]
    explanations = explain(make_pipeline(labels, **options), texts, samples=50)
    for explanation, answer in zip(explanations, make_pipeline(labels)(texts), strict=True):
        assert list(explanation.classes) == labels
        assert explanation.label == answer["label"]
        assert explanation.probability == pytest.approx(answer["score"], abs=1e-5)


def test_a_lone_word_weighs_what_removing_it_costs(make_pipeline):
    pipeline = make_pipeline(["sport", "space"])
    [explanation] = explain(pipeline, ["rocket"], samples=400)
    without = {entry["label"]: entry["score"] for entry in pipeline("", top_k=None)}
    effect = explanation.probability - without[explanation.label]
    assert abs(effect) > 0.0005  # Far more than rounding.
    assert explanation.weights == {"rocket": pytest.approx(effect, rel=0.05)}


def test_a_text_longer_than_the_network_takes_is_explained(make_pipeline):
    pipeline = make_pipeline(["sport", "space"])
    text = "rocket moon " * 20
    [explanation] = explain(pipeline, [text], samples=50)
    [answer] = pipeline(text, truncation=True)
    assert explanation.probability == pytest.approx(answer["score"], abs=1e-5)


def test_a_network_with_one_output_has_two_classes(make_pipeline):
    pipeline = make_pipeline(["toxic"])
    [explanation] = explain(pipeline, ["the puck"], samples=50)
    [answer] = pipeline("the puck")
    assert list(explanation.classes) == ["not toxic", "toxic"]
    assert (explanation.label == "toxic") == (answer["score"] > 0.5)
    assert explanation.probability == pytest.approx(max(answer["score"], 1 - answer["score"]))


def test_raw_scores_and_other_tasks_are_refused(make_pipeline):
    with pytest.raises(ModelError, match='function_to_apply="softmax"'):
        explain(make_pipeline(["sport", "space"], function_to_apply="none"), ["rocket moon"])
    with pytest.raises(ModelError, match="is a FeatureExtractionPipeline"):
        explain(make_pipeline(["sport", "space"], task="feature-extraction"), ["rocket"])
