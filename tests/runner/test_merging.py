from itertools import permutations

from crowdclean.runner.merging import Change, Draft, Origin

NOW = 100.0


def test_changes_give_the_same_draft_in_any_order_and_when_repeated():
    changes = [
        Change("veto", "alpha", is_on=True, time_ms=1),
        Change("veto", "alpha", is_on=False, time_ms=3),
        Change("veto", "omega", is_on=False, time_ms=2),
        Change("veto", "omega", is_on=True, time_ms=4),
    ]
    for order in permutations(changes):
        assert Draft().apply(order).apply(order[:2]).fields == {"veto": ["omega"]}


def test_an_old_page_adds_its_own_work_and_undoes_nothing_else():
    base = {"veto": ["a", "b", "c"]}
    newer = Draft(base).merge({"veto": ["a", "b", "d"]}, Origin("new", base), NOW)
    merged = newer.merge({"veto": ["a", "c", "e"]}, Origin("old", base), NOW)
    assert merged.fields == {"veto": ["a", "d", "e"]}
    assert merged.was_merged
    assert not newer.was_merged
    assert merged.merge({"veto": ["a", "c", "e"]}, Origin("old", base), NOW).was_merged


def test_a_page_may_change_its_mind_about_what_it_saved_itself():
    origin = Origin("only", {})
    draft = Draft().merge({"veto": ["a"]}, origin, NOW).merge({"veto": ["b"]}, origin, NOW)
    assert (draft.fields, draft.was_merged) == ({"veto": ["b"]}, False)


def test_merely_reading_in_another_window_holds_no_form_back():
    draft = Draft({"step": ["2"], "seen": ["a"]})
    assert not draft.merge({"veto": ["a"]}, Origin("other", {}), NOW).was_merged


def test_a_draft_survives_storage():
    draft = Draft().merge({"veto": ["a"], "endorse": [""]}, Origin("page", {}), NOW)
    assert Draft.load(draft.dump()) == draft
