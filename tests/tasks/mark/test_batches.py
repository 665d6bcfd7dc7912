import random

from crowdclean.core.votes import Mark
from crowdclean.tasks.mark.batches import Batch, combine_marks, find_undone, plan_undo


def add_undo(batches, number):
    batches[len(batches) + 1] = plan_undo(batches, number)
    return combine_marks(batches.values())


def test_an_undo_leaves_later_marks_and_brings_back_earlier_ones():
    batches = {
        1: Batch({"a": Mark.VETO}),
        2: Batch({"a": Mark.ENDORSE, "b": Mark.VETO, "c": Mark.VETO}),
        3: Batch({"c": Mark.ENDORSE}),
    }
    assert add_undo(batches, 2) == {"a": Mark.VETO, "c": Mark.ENDORSE}
    assert add_undo(batches, 1) == {"c": Mark.ENDORSE}
    assert add_undo(batches, 4) == {"a": Mark.ENDORSE, "b": Mark.VETO, "c": Mark.ENDORSE}
    assert find_undone(batches) == {4: 6, 1: 5}


def test_the_latest_marks_are_always_those_of_the_steps_that_are_not_undone():
    rng = random.Random(0)
    for _ in range(50):
        batches = {}
        for number in range(1, 25):
            standing = sorted(batches.keys() - find_undone(batches).keys())
            if standing and rng.random() < 0.5:
                add_undo(batches, rng.choice(standing))
            else:
                marks = {word: rng.choice(list(Mark)) for word in rng.sample("abcd", 2)}
                batches[number] = Batch(marks)
            undone = find_undone(batches)
            kept = [batch for n, batch in batches.items() if not batch.undoes and n not in undone]
            assert combine_marks(batches.values()) == combine_marks(kept)
            assert Batch.read(batches[number].list_answers()) == batches[number]
