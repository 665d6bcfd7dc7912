import csv
import io
from pathlib import Path

from tests.support.pictures import describe_picture_study


def test_from_folders_to_predictions(run):
    describe_picture_study()
    assert "16 pictures" in run("init", "bugs")
    study = Path("study.toml")
    text = study.read_text().replace("facebook/dinov2-small", "colours")
    study.write_text(text.replace("[10, 1, 1]", "[2, 1]"))

    checked = run("check", study)
    assert "concepts that workers can vote on" in checked
    assert "“pooled vector” out of domain: accuracy 0.0%, AUC 0.000" in checked
    assert "FAILED" not in run("simulate", study, "--jobs", 1)

    rows = list(csv.DictReader(io.StringIO(run("predict", "bugs", "bugs/ood"))))
    assert len(rows) == 10
    assert sum(row["document"].startswith(row["predicted"]) for row in rows) >= 9
    assert "Region" in run("explain", "bugs", "bugs/ood/bee/00.png")
    assert '"document": "00.png"' in run("explain", "bugs", "bugs/ood/bee/00.png", "--json")
    assert "no such file" in run("predict", "bugs", "lost.png")

    run("model", "bugs")
    vetoed = Path("results/model/vetoed.txt").read_text().splitlines()[1]
    assert Path(f"results/model/concepts/{vetoed}.webp").exists()


def test_init_takes_one_folder_of_classes_and_names_a_broken_picture(run):
    describe_picture_study()
    run("init", "bugs/train")
    assert '\n# ood = "ood"' in Path("study.toml").read_text()
    Path("bugs/train/bee/03.png").write_text("lost")
    assert "03.png: it is broken" in run("init", "bugs/train", "--out", "other.toml")
