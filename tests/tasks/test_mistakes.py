import crowdclean
from crowdclean import runner
from tests.support.simulations import GOLD, simulate
from tests.support.studies import arrive, describe_study, make_posts, start
from tests.support.training import train

ARM = {"pick": "mistakes", "branches": [2]}
MISLABELLED = {"p4", "p11", "p20", "p33"}


def make_train(mislabelled=()):
    posts = make_posts(40, 1).assign(id=[f"p{number}" for number in range(40)])
    is_wrong = posts["id"].isin(mislabelled)
    posts.loc[is_wrong, "label"] = posts["label"].map({"astro": "sport", "sport": "astro"})
    return posts


def pick_ids(study):
    content = runner.read_content(study, arrive(study).task.model_id)
    return [explanation.document_id for explanation in content.explanations]


def test_every_task_has_mistakes_from_the_whole_split(sqlite_store):
    data = {"train": make_train(MISLABELLED)}
    study = start(sqlite_store, ARM | {"pool": 3}, data=data, model={"kind": "naive-bayes"})
    for _ in range(2):
        picked = pick_ids(study)
        assert len(picked) == 3
        assert set(picked) <= MISLABELLED


def test_a_perfect_model_shows_what_it_is_least_sure_of(sqlite_store):
    data = {"train": make_train()}
    confidence = train(data=data).predict("train").max(axis=1)
    study = start(sqlite_store, ARM | {"branches": [1]}, data=data)
    assert pick_ids(study) == [f"p{row}" for row in confidence.argsort()[:3]]


def test_right_answers_are_never_called_mistakes():
    warnings = " ".join(crowdclean.check(describe_study(ARM)).warnings)
    assert "gets only 0 of the 40 train documents wrong" in warnings
    assert "0 of the 6 answers in its tasks were wrong" in str(simulate(ARM).answer)


def test_nothing_is_said_if_there_are_mistakes_enough():
    sections = {"data": {"train": make_train(MISLABELLED)}, "model": {"kind": "naive-bayes"}}
    arm = ARM | {"explainer": "none"}
    assert "mistakes" not in " ".join(crowdclean.check(describe_study(arm, **sections)).warnings)
    assert "mistakes" not in str(simulate(arm, **sections).answer)


def test_a_trust_task_shows_what_either_model_gets_wrong(sqlite_store):
    arm = ARM | {"task": "trust", "compare": ["uncleaned", "topic"], "workers": 1, "show": "test"}
    test = make_posts(20, 2).assign(id=[f"t{number}" for number in range(20)])
    test.loc[:2, "text"] = make_posts(3, 5, shortcuts_hold=False)["text"]
    study = start(sqlite_store, arm, data={"test": test}, gold=GOLD)
    assert set(pick_ids(study)) == {"t0", "t1", "t2"}


def test_a_mistake_that_is_to_be_guessed_is_not_also_an_example():
    test = make_posts(20, 2)
    test.loc[:5, "text"] = make_posts(6, 5, shortcuts_hold=False)["text"]
    arm = ARM | {"task": "predict", "branches": [1], "workers": 2, "show": "test"}
    results = simulate(arm | {"documents": 4, "new_documents": 8}, data={"test": test})
    for task in results.snapshot.used_tasks:
        content = runner.read_content(results.snapshot.study, task.model_id)
        assert len({shown.document_id for shown in content.explanations}) == 12
    assert "4 of the 8 answers in its tasks were wrong" in str(results.answer)
