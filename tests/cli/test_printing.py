from crowdclean.cli.printing import print_table, say, show_progress


def test_control_codes_do_not_reach_the_terminal(capsys):
    say("red\x1b[31m\tend")
    assert capsys.readouterr().out == "red\ufffd[31m\tend\n"


def test_a_table_shows_markup_as_text(capsys):
    print_table("Title", ["[bold]name"], [["[/cell]\x07"]])
    printed = capsys.readouterr().out
    assert "[bold]name" in printed
    assert "[/cell]\ufffd" in printed


def test_the_progress_bar_leaves_the_terminal_to_other_bars_until_its_first_step(
    capsys, monkeypatch
):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with show_progress("Training") as on_progress:
        assert capsys.readouterr().err == "Training...\n"
        on_progress(1, 4)
        assert "1/4" in capsys.readouterr().err
