from pathlib import Path

import pytest

from crowdclean.core.errors import DataError
from crowdclean.data.participants import read_participants


def read(text, name="class.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return list(read_participants(Path(name)))


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Wei Zhang\nAnn\nWei Zhang ", ["Wei Zhang", "Ann", "Wei Zhang (2)"]),
        ("Ann\nAnn\nAnn", ["Ann", "Ann (2)", "Ann (3)"]),
        ("Student #7\nStudent #8", ["Student #7", "Student #8"]),
        ("Student # 9\n#10", ["Student # 9", "#10"]),
        ("# 2027 class\nAnn  # absent on Monday\n\n#\nBob", ["Ann", "Bob"]),
        ("Name\nAnn\nBob", ["Ann", "Bob"]),
        ("\ufeffStudent_ID\r\n1\r\n2\r\nStudent_ID\r\n3", ["1", "2", "3"]),
        ("#,Full name,Group\n1,Ann,A\n,,\n2,Ann,B", ["1,Ann,A", "2,Ann,B"]),
        ("Psychology;;\nNom;Prénom;Groupe\nLee;Ann;A", ["Lee;Ann;A"]),
        ("Ad,Posta\nAyşe,a@x.tr\nCan,c@x.tr", ["Ayşe,a@x.tr", "Can,c@x.tr"]),
        ("Zhang, Wei\nLee, Ann\nNom, Kim Bo", ["Zhang, Wei", "Lee, Ann", "Nom, Kim Bo"]),
        ("Ann Lee, student\nBob Ng, tutor", ["Ann Lee, student", "Bob Ng, tutor"]),
        ("Ann,\nBob,b@x\nCy,c@x", ["Ann,", "Bob,b@x", "Cy,c@x"]),
        ("student 1\nstudent 2", ["student 1", "student 2"]),
    ],
)
def test_everybody_on_a_list_is_one_person(text, people):
    assert read(text) == people


def test_headings_and_equal_names_are_pointed_out(caplog):
    read("Name\nWei Zhang\nWei Zhang")
    assert "line 1: 'Name' is taken for a heading" in caplog.text
    assert "line 3: 'Wei Zhang' is listed already" in caplog.text


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("Ann, Bob, Cy", "class.txt", "line 1: 'Ann, Bob, Cy' is the only line"),
        ('Ann,ok\nBob,"two\nlines"', "class.csv", "line 2: a quote is not closed"),
        ("Ann\nAnn (2)\nAnn", "class.txt", "line 3: 'Ann' is listed already"),
        ("Name,Email,Group", "class.csv", "the list is empty"),
        ("PK", "class.xlsx", "Save it as CSV"),
    ],
)
def test_a_list_that_is_not_one_person_a_line_is_refused(text, name, message):
    with pytest.raises(DataError, match=message):
        read(text, name)


def test_adding_people_anywhere_keeps_every_entry():
    before = read("Name\nWei Zhang\nAnn\nWei Zhang")
    assert set(before) < set(read("Name\nBob\nWei Zhang\nAnn\nWei Zhang\nAnn\nWei Zhang"))


def test_a_markdown_fence_is_nobody():
    assert read("```text\nName\nAnn\nBob\n```") == ["Ann", "Bob"]
