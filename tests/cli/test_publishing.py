from pathlib import Path

import pytest

import crowdclean
from tests.support.studies import make_posts, write_study


@pytest.fixture(autouse=True)
def simulated_study():
    study = write_study({"branches": [2], "explainer": "contributions"})
    crowdclean.simulate(study, db="crowdclean.db", jobs=1)


def test_paper_writes_the_paragraph_the_tables_and_the_figure(run):
    printed = run("paper", "tiny", "--out", "out", "--title", "Gains", "--y-range", 0, 1)
    assert printed.startswith(Path("out/methods.txt").read_text(encoding="utf-8"))
    assert {path.name for path in Path("out").iterdir()} == {
        *("methods.txt", "methods.tex", "preview.tex", "figure.pdf", "figure.png", "figure.svg"),
        *("results.tex", "comparisons.tex", "outcomes.tex", "people.tex"),
    }
    assert "Gains (simulated)" in Path("out/figure.svg").read_text(encoding="utf-8")


def test_an_export_is_replayed_with_additions_and_no_database(run):
    run("export", "tiny", "--out", "tiny")
    assert "is no folder" in run("replay", "tiny", "--data", ".")  # The stored study comes first.
    assert "would replace the export" in run("replay", "./tiny", "--out", "tiny")
    for file in Path().glob("crowdclean.db*"):
        file.unlink()
    make_posts(10, 7).to_csv("news.csv", index=False)

    additions = ["--ood", "news.csv", "--gold", "expert:keep=relevant.txt"]
    printed = run("replay", "tiny", *additions, "--jobs", 1)
    assert "The curves equal the exported ones exactly." in printed
    assert "Different" not in printed
    assert "“news, added later” and “expert, added later”" in printed
    assert Path("results/replay/report.html").is_file()
    assert not list(Path().rglob("*.db*"))
