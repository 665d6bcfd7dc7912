import pickle

import pytest

import crowdclean
from tests.support.own_models import write_model
from tests.support.studies import describe_study
from tests.support.training import label_texts, score_documents, train

IMPORTS = """
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer

GRID = {"countvectorizer__ngram_range": [(1, 2)]}

class Shouting(CountVectorizer):
    def build_analyzer(self):
        analyse = super().build_analyzer()
        return lambda text: [term.upper() for term in analyse(text)]

def as_strings(documents):
    return [str(document) for document in documents]

def tidy(texts):
    return [" ".join(text.upper().split()) for text in texts]

def split(texts):
    return [text.split() for text in texts]

OF_LISTS = {"preprocessor": list, "tokenizer": list, "token_pattern": None}

def of_text(*steps):
    return make_pipeline(*steps, LogisticRegression())
"""
BIGRAMS = "TfidfVectorizer(ngram_range=(1, 2))"
REVIEWS = label_texts(["not very good film", "not very good plot"] * 2, ["not good at", "ok"] * 2)


def test_an_own_vectorisers_words_are_the_features():
    posts = label_texts(["x-ray moon"], ["puck"])
    model = train(model={"kind": "own_models:words"}, data={"train": posts})
    assert model.learner.features == ["moon", "puck", "x-ray"]


def test_a_vetoed_word_takes_its_bigrams_and_makes_no_new_ones():
    posts = label_texts(["not very good"], ["very fine film"])
    own = write_model(f"of_text({BIGRAMS})", more=IMPORTS)
    model = train(["very"], model=own, data={"train": posts})
    assert set(model.pipeline[0].vocabulary_) == {"not", "good", "fine", "film", "fine film"}


@pytest.mark.parametrize(
    "built",
    [
        f"of_text({BIGRAMS})",
        "of_text(HashingVectorizer(ngram_range=(1, 2), n_features=9999))",
        f"of_text(make_union({BIGRAMS}, CountVectorizer()))",
        "of_text(FunctionTransformer(), Shouting(ngram_range=(1, 2)))",
        f"of_text(CountVectorizer(analyzer={BIGRAMS}.build_analyzer()))",
        f"of_text(FunctionTransformer(tidy), {BIGRAMS})",
        "of_text(FunctionTransformer(split), CountVectorizer(ngram_range=(1, 2), **OF_LISTS))",
        "GridSearchCV(of_text(CountVectorizer()), GRID, cv=2)",
        f"VotingClassifier([('only', of_text({BIGRAMS}))], voting='soft')",
    ],
)
def test_the_neighbours_of_a_vetoed_word_are_never_read_as_a_bigram(built):
    model = train(["very"], model=write_model(built, more=IMPORTS), data={"train": REVIEWS})
    texts = ["not very good", "good very not", "not good"]
    around_veto, reversed_around_veto, joined = score_documents(model, texts)[:, 0]
    assert around_veto == pytest.approx(reversed_around_veto)
    assert joined < around_veto - 0.005

    read, pipeline = model.learner.split_pipeline(model.pipeline)
    (explanation,) = crowdclean.explain(pipeline, read(texts[:1]), samples=50)
    assert set(explanation.weights) <= {"not", "good"}
    assert explanation.probability == pytest.approx(max(around_veto, 1 - around_veto))


def test_a_step_that_would_alter_the_word_for_a_gap_never_gets_it():
    stem = "FunctionTransformer(lambda ts: [' '.join(w[:3] for w in t.split()) for t in ts])"
    own = write_model(f"of_text({stem}, {BIGRAMS})", more=IMPORTS)
    model = train(["very"], model=own, data={"train": REVIEWS})
    words = {term for term in model.pipeline[-1][1].vocabulary_ if " " not in term}
    assert words == {"not", "goo", "fil", "plo", "at", "ok"}


def test_no_run_of_characters_spans_a_vetoed_word():
    own = write_model("of_text(CountVectorizer(analyzer='char', ngram_range=(3, 3)))", more=IMPORTS)
    model = train(["very"], model=own, data={"train": label_texts(["not very good"], ["fine"])})
    assert set(model.pipeline[-1][0].vocabulary_) == {"not", "ot ", "goo", "ood", "fin", "ine"}


@pytest.mark.parametrize(
    "own",
    [
        {"built": f"make_sampling_pipeline({BIGRAMS}, RandomOverSampler(), LogisticRegression())"},
        {"built": "make_sampling_pipeline(SMOTE(), LogisticRegression())"},
        {"inner": "of_text(CountVectorizer())"},
        {"inner": "of_text(FunctionTransformer(as_strings), CountVectorizer())"},
    ],
    ids=["samples texts", "samples numbers", "takes text", "takes anything as text"],
)
def test_a_study_is_cleaned_with_a_sampling_pipeline_or_a_classifier_of_raw_text(own, caplog):
    gold = [{"name": "topic", "keep": "relevant.txt"}]
    arm = {"branches": [1], "samples": 50, "pool": 6}
    study = describe_study(arm, model=write_model(more=IMPORTS, **own), gold=gold)
    results = crowdclean.simulate(study, jobs=1)
    assert results.gold.query("split == 'ood' and metric == 'accuracy'")["value"].item() == 1

    exported = pickle.loads(pickle.dumps(results.pipeline("topic")))
    assert exported.predict(["moon omega friday south"]).tolist() == ["astro"]
    assert list(results.explain("moon omega", "topic", samples=50)[0].weights) == ["moon"]
    assert results.models["n_vetoed"].max() > 0
    assert not caplog.records
