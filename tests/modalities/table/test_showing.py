from crowdclean.modalities.table import TableModality


def test_every_cell_is_shown_as_text_and_a_gap_as_nothing():
    shown = TableModality().show({"age": 0, "deck": None, 2: "A"}, {"age"})
    assert shown == {"age": "0", "deck": "", "2": "A"}
