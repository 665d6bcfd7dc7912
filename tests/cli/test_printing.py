from crowdclean.cli.printing import print_table, say


def test_control_codes_do_not_reach_the_terminal(capsys):
    say("red\x1b[31m\tend")
    assert capsys.readouterr().out == "red\ufffd[31m\tend\n"


def test_a_table_shows_markup_as_text(capsys):
    print_table("Title", ["[bold]name"], [["[/cell]\x07"]])
    printed = capsys.readouterr().out
    assert "[bold]name" in printed
    assert "[/cell]\ufffd" in printed
