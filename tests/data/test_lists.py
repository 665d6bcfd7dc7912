from pathlib import Path

from crowdclean.data.lists import find_listed, read_lines


def test_word_lists_are_read_as_people_type_them():
    typed = '# topic\n- Rocket\n\n2. "moon", PUCK; ice rink\r\ncafe\u0301 # drink\n'
    Path("l.txt").write_text(typed, encoding="utf-16")
    words = ["café", "drink", "ice", "moon", "puck", "rink", "rocket", "topic"]
    listed_words = find_listed(read_lines(Path("l.txt")), words, table=False)
    assert listed_words == {"café", "ice", "moon", "puck", "rink", "rocket"}

    columns = ["mean radius", "ward", "mean"]
    assert find_listed(["Mean Radius, ward"], columns, table=True) == {"mean radius", "ward"}
