from crowdclean.analysis.dependence import describe_dependence
from tests.support.hand_built import HandBuilt


def test_paths_that_drew_their_own_documents_need_no_caveat(simulated):
    assert list(describe_dependence(simulated.snapshot)) == []


def test_a_shared_first_task_and_shared_people_are_pointed_out(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [2]}, crowd={"tasks": 2})
    built.train("crowd/0", "ssssaassaa")
    worker = built.admit()
    built.veto("crowd/1", [], worker=worker)
    assert list(describe_dependence(built.take_snapshot())) == []

    built.veto("crowd/2", [], worker=worker, number=2)
    same_task, same_people = describe_dependence(built.take_snapshot())
    assert same_task.startswith("In “crowd”, all first tasks were the same")
    assert same_people.startswith("In “crowd”, some people worked on several paths")
