"""Whole studies with model workers."""

import json
from pathlib import Path

import pytest

import crowdclean
from crowdclean.core.errors import ChatError, SettingsError, StudyError
from crowdclean.simulation.planning.pilot import estimate_crowds
from crowdclean.storage import Store
from crowdclean.web import create_app
from tests.support.chat import answer_well
from tests.support.researcher import read, researcher
from tests.support.simulations import GOLD, assert_same, simulate
from tests.support.studies import RELEVANT, describe_study, make_posts, start, write_study

QUICK = {"explainer": "contributions"}
ONE_TASK = {"branches": [1], **QUICK}
KEY = "sk-not-a-real-key"


def test_model_workers_clean_as_people_with_the_same_answers_would(server):
    arm = {"effect": "focus", **QUICK}
    crowd = {"attention_checks": 1, "min_seconds": 60}

    def add_nothing(messages):
        menu = messages[-1]["content"].replace("Save to add another. [endorse", "[")
        return answer_well([{"role": "user", "content": menu}])

    server.answer = add_nothing
    by_model = simulate(arm, crowd=crowd, simulate=server.describe())
    assert len(server.requests) == 4
    assert_same(by_model, simulate(arm, crowd=crowd), tables=["votes", "scores"])


def test_results_say_model_workers_and_hold_no_time_or_key(server, monkeypatch):
    monkeypatch.setenv("CHAT_KEY", KEY)
    chat = server.describe(key_variable="CHAT_KEY")
    survey = [{"question": "Sure?", "scale": 5}]
    arms = [ONE_TASK | {"branches": [2]}, ONE_TASK | {"name": "other", "branches": [2]}]
    study = write_study(arms, survey=survey, simulate=chat)
    results = crowdclean.simulate(study, db="runs.db", jobs=1)
    report = results.report("report.html").read_text()
    manifest = json.loads((results.export("out") / "manifest.json").read_text())
    visitor = researcher(Store("runs.db"))
    pages = [read(visitor, f"{results.name}/{page}") for page in ("", "workers", "history")]

    assert results.name == "tiny.model-workers"
    assert str(results.answer).startswith("Model workers: ")
    assert "the language model “stand-in”" in str(results.answer)
    assert manifest["origin"] == "model workers"
    assert Path("out/votes.csv").read_text().splitlines()[1].endswith(",model workers")
    for text in (report, *pages):
        assert "model workers" in text
        assert "simulated" not in text.lower()
        assert " minutes" not in text
        assert "drawn at random" not in text
    assert results.curves["minutes"].isna().all()
    assert results.workers["minutes"].isna().all()
    assert results.workers["n_tasks"].tolist() == [1, 1, 1, 1]
    assert results.tasks["seconds"].isna().all()
    assert crowdclean.replay("out").snapshot.tags == ["model workers"]
    for file in Path().rglob("*.*"):
        assert KEY.encode() not in file.read_bytes()


def test_model_workers_are_drawn_beside_people_but_not_by_minutes(server):
    store = Store("runs.db")
    start(store, ONE_TASK, simulate=server.describe())
    study = describe_study(ONE_TASK, simulate=server.describe())
    by_model = crowdclean.simulate(study, db="runs.db", jobs=1)
    by_people = crowdclean.open_results("tiny", db="runs.db")

    assert by_people.votes.empty
    assert by_people.snapshot.tags == []
    assert by_people.chart(beside=[by_model]).title == "Accuracy: tiny, tiny (model workers)"
    with pytest.raises(SettingsError, match="record no minutes"):
        by_people.chart(x="minutes", beside=[by_model])
    with pytest.raises(StudyError, match="had model workers"):
        estimate_crowds(by_model.snapshot, ["crowd"], None)
    assert create_app(store).test_client().get(f"/study/{by_model.name}").status_code == 404


def test_a_rerun_in_the_same_database_makes_no_call(server):
    arm = ONE_TASK | {"task": "trust", "compare": ["uncleaned", "topic"], "workers": 3}
    chat = server.describe(personas=["You are a nurse.", "You are a pilot."])
    study = describe_study(arm, gold=GOLD, crowd={"attention_checks": 2}, simulate=chat)
    first, second = (crowdclean.simulate(study, db="runs.db", jobs=1) for _ in range(2))

    assert len(server.requests) == 3
    assert_same(first, second, tables=["answers"])
    assert second.events["details"].iloc[0].startswith("calls: 0; replies: 3")
    openings = [sent["messages"][0]["content"].partition("\n")[0] for sent in server.requests]
    assert openings == first.workers["persona"].tolist()


def test_a_run_that_reaches_the_cap_goes_on_where_it_stopped(server):
    server.script = ["Hm."]
    with pytest.raises(ChatError, match="made 4 calls"):
        simulate(QUICK, simulate=server.describe(max_calls=4))
    results = simulate(QUICK, simulate=server.describe(max_calls=4))
    assert len(server.requests) == 5
    assert results.tasks["used"].sum() == 4


def test_a_cap_that_cannot_do_is_refused_before_any_call(server):
    with pytest.raises(ChatError, match=r"about 4 calls.* allows 3"):
        simulate(QUICK, simulate=server.describe(max_calls=3))
    assert not server.requests


def test_a_malformed_reply_is_asked_again_and_then_given_up_and_counted(server):
    half_right = json.dumps({"veto": ["alpha", "omega", "zebra"]})
    server.script = [half_right, None, "Sure!", '{"veto": []}']
    results = simulate(ONE_TASK, simulate=server.describe(retries=1))

    assert '"zebra"' in server.read_pages()[1]
    assert server.requests[1]["messages"][-2] == {"role": "assistant", "content": half_right}
    assert set(results.votes["vote"]) == {"keep"}
    assert results.tasks["used"].tolist() == [False, True]
    assert results.tasks["remark"].iloc[0] == "the model gave no usable reply"
    assert "not used: 3 of 4. Pages given up after the retries: 1." in str(results.answer)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda reply: "I cannot.", "10 of its 10 replies were malformed.* replied 'I cannot.'"),
        (lambda reply: json.dumps({"veto": [], "check-0": "b"}), "failed an attention check"),
    ],
)
def test_a_model_that_never_does_a_task_ends_the_run(server, spoil, cause):
    wording = {"check_options": ["a", "b", "c", "d"]}

    def answer(messages):
        if "choose “b”" in messages[1]["content"]:
            return spoil(messages).replace('"b"', '"c"')
        return spoil(messages)

    server.answer = answer
    chat = server.describe(retries=1)
    with pytest.raises(ChatError, match=f"no usable task as 5 workers in a row.*{cause}"):
        simulate(ONE_TASK, crowd={"attention_checks": 1}, wording=wording, simulate=chat)


def test_held_out_documents_are_never_sent(server):
    data = {}
    for seed, split in enumerate(["test", "ood"], 2):
        data[split] = make_posts(20, seed).assign(text=lambda posts: posts["text"] + " heldout")
    results = simulate(QUICK, data=data, crowd={"tasks": 2}, simulate=server.describe())

    assert "heldout" not in json.dumps(server.requests)
    assert results.workers["n_tasks"].max() == 2
    assert {len(sent["messages"]) for sent in server.requests} == {2}
    assert not set(results.votes.query("vote == 'veto'")["feature"]) & set(RELEVANT)


def test_check_and_sweep_call_nothing(server):
    study = describe_study(QUICK, simulate=server.describe(max_calls=3, key_variable="NOT_SET"))
    checked = crowdclean.check(study)
    swept = crowdclean.sweep(study, seeds=1, jobs=1)

    said = " ".join(finding.text for finding in checked.steps["What will it take?"])
    assert f"“stand-in” at {server.url}/v1, on this computer" in said
    assert "any of the 40 training documents. No other" in said
    assert "about 4 calls" in said
    assert any("max_calls allows 3" in warning for warning in checked.warnings)
    assert any("NOT_SET is not set" in warning for warning in checked.warnings)
    assert set(swept.runs["origin"]) == {"simulated"}
    assert not server.requests


def test_an_arm_has_no_chat_model_of_its_own(server):
    with pytest.raises(SettingsError, match="one chat model does all the arms"):
        crowdclean.load_study(describe_study({"simulate": server.describe()}))


def test_a_model_worker_reads_the_common_instructions_and_those_of_its_arm(server):
    arms = [ONE_TASK | {"name": name, "wording": {"instructions": f"Do {name}."}} for name in "ab"]
    simulate(arms, wording={"common_instructions": "True for all."}, simulate=server.describe())
    first, second = sorted(server.read_pages(), key=lambda page: "Do b." in page)
    assert "True for all.\nDo a." in first
    assert "True for all.\nDo b." in second


def test_the_same_model_workers_do_every_round_together(server):
    arm = {"branches": [1, 1], "workers": 2, **QUICK}
    by_model = simulate(arm, crowd={"together": True}, simulate=server.describe())
    assert len(server.requests) == 4
    assert_same(by_model, simulate(arm, crowd={"together": True}), tables=["scores"])
