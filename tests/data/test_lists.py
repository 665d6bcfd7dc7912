from pathlib import Path

from crowdclean.data.lists import read_lines
from crowdclean.modalities.table.reading import find_listed_columns
from crowdclean.modalities.text.reading import find_listed_words


def test_word_lists_are_read_as_people_type_them():
    typed = '# topic\n- Rocket\n\n2. "moon", PUCK; ice rink\r\ncafe\u0301 # drink\n'
    Path("l.txt").write_text(typed, encoding="utf-16")
    words = ["café", "drink", "ice", "moon", "puck", "rink", "rocket", "topic"]
    listed_words = find_listed_words(read_lines(Path("l.txt")), words)
    assert listed_words == {"café", "ice", "moon", "puck", "rink", "rocket"}

    columns = ["mean radius", "ward", "mean"]
    assert find_listed_columns(["Mean Radius, ward"], columns) == {"mean radius", "ward"}


def test_a_markdown_fence_names_no_word():
    Path("words.txt").write_text("```text\nmoon\n```\n")
    assert read_lines(Path("words.txt")) == ("moon",)
