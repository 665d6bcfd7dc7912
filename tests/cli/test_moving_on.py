from crowdclean.storage import Store
from tests.support.scheduling import grow_all
from tests.support.studies import arrive, send
from tests.support.together import start_class


def test_next_ends_one_round_and_spares_one_without_work(run):
    study = start_class(Store(None), {"branches": [1, 1]})
    name = study.name
    assert "Round 1 is open, and nobody is at work." in run("status", name)
    send(study, arrive(study))
    status = run("status", name)
    assert "round 1 of 2 is open, 1 of 1 present have sent; 1 task done, 1 joined" in status
    assert f"To end the round, run: crowdclean next {name}" in status
    assert "its work is used only once you end it" in run("close", name, typed="n\n")

    assert "have sent their task: 1 of 1" in run("next", name, typed="n\n")
    assert "Round 1 of 2 has ended" in run("next", name)
    assert "opens once the models before it are trained" in run("next", name)
    grow_all(study)
    assert "has ended already" in run("next", name, "--round", 1)
    assert "To end it all the same, add --round 2" in run("next", name)
    assert "The open round is 2" in run("next", name, "--round", 3)
    assert "Round 2 of 2 has ended" in run("next", name, "--round", 2)
    assert "All rounds" in run("next", name)
