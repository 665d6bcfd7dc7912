from pathlib import Path

import pytest

import crowdclean
from crowdclean.core.encodings import decode
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.data.formats import read_table
from crowdclean.runner.serving_again import prepare_to_serve
from tests.support.datasets import load_dataset
from tests.support.studies import describe_study, make_posts

SENTENCES = {
    "cp1254": "Bugün hava çok güzel, dışarı çıkıp yürüyüş yapacağım.",
    "cp1251": "Сегодня хорошая погода, пойдём гулять в парк.",
    "koi8-r": "Команда выиграла матч в последнюю минуту.",
    "cp1250": "Drużyna wygrała mecz, a książka była świetna.",
    "cp1252": "L’équipe a gagné à la dernière minute.",
    "cp1253": "Η ομάδα κέρδισε τον αγώνα.",
    "gbk": "今天天气很好，我们去公园散步。",
    "cp932": "今日はいい天気ですね。",
    "utf-8-sig": "🚀",
    "utf-16": "🚀",
    "utf-32": "🚀",
}


@pytest.mark.parametrize("encoding", SENTENCES)
@pytest.mark.parametrize("n_english_lines", [0, 10_000])
def test_an_encoding_is_detected_wherever_its_letters_stand(encoding, n_english_lines):
    text = "The rocket reached its orbit.\n" * n_english_lines + SENTENCES[encoding]
    assert decode("t.txt", text.encode(encoding)).open().read() == text


def test_a_named_encoding_holds_for_every_file_that_is_not_unicode():
    assert decode("t", "ракета".encode("cp866"), "cp866").open().read() == "ракета"
    assert decode("t", "rocket".encode("utf-16-le"), "utf-16-le").open().read() == "rocket"
    assert decode("t", "ракета".encode(), "cp866").open().read() == "ракета"


def test_bytes_that_do_not_fit_the_named_encoding_are_refused_with_their_line():
    with pytest.raises(DataError, match="t, line 2: the bytes after"):
        decode("t", "moon\nракета".encode("cp1251"), "utf-8")
    with pytest.raises(SettingsError, match="not a known encoding"):
        load_dataset("t.csv", encoding="cyrilic")


def test_the_short_files_of_a_class_share_one_guess():
    texts = ["İstanbul'da trafik her gün yoğun oluyor.", SENTENCES["cp1254"], "ağaç"]
    Path("posts/a").mkdir(parents=True)
    for number, text in enumerate(texts):
        Path(f"posts/a/{number}.txt").write_bytes(text.encode("cp1254"))
    Path("posts/a/3.txt").write_bytes("ракета".encode())
    assert read_table(Path("posts")).cells("text") == [*texts, "ракета"]


def test_check_names_a_guessed_encoding_with_a_line_that_shows_it(caplog):
    text = make_posts(20, 1).to_csv(index=False) + "Ракета вышла на орбиту,astro\n"
    Path("t.csv").write_bytes(text.encode("cp1251"))
    study = describe_study(data={"train": "t.csv"})
    warnings = crowdclean.check(study).warnings
    assert "t.csv is read as Windows-1251. Line 22 has 'Ракета вышла на орбиту" in warnings[0]

    prepare_to_serve(study, "new.db")
    assert warnings[0] in caplog.text
