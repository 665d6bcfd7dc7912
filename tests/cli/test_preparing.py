import json
from pathlib import Path

import pandas as pd
import pytest

from crowdclean import check, load_study
from tests.support.studies import describe_study, make_posts

pytestmark = pytest.mark.usefixtures("plain_install")


def test_init_proposes_the_columns_and_never_overwrites(run):
    posts = make_posts(30, 1).rename(columns={"text": 'The "post"', "label": "Group"})
    posts = posts.assign(n=range(30), site=list("abc") * 10)
    posts.to_csv("my posts.csv", sep=";", index=False)

    run("init", "my posts.csv")

    settings = load_study("study.toml").settings
    assert settings.name == "my-posts"
    assert settings.data.text == 'The "post"'
    assert settings.data.label == "Group"
    written_schema = Path("crowdclean.schema.json").read_text(encoding="utf-8")
    assert json.loads(written_schema) == json.loads(run("schema"))
    assert "exists already" in run("init", "my posts.csv")


def make_flawed_data():
    posts = make_posts(40, 1)
    senders = posts["label"].map({"astro": "ann", "sport": "bob"})
    posts["text"] = "From: " + senders + "@example.org\n\n" + posts["text"]
    flawed = pd.DataFrame({"text": ["", "call 555-123-4567", posts["text"][0]], "label": "astro"})
    one_class = make_posts(40, 2).query("label == 'astro'")
    return {"train": pd.concat([posts, flawed]), "test": pd.concat([posts[:1], one_class])}


def test_check_finds_each_flaw_and_prices_the_design():
    result = check(describe_study(data=make_flawed_data(), recruitment={"reward": 1.5}))

    warnings = " ".join(result.warnings)
    assert "empty documents: 1" in warnings
    assert "duplicate documents: 1" in warnings
    assert "conflicting labels: 1" in warnings
    assert "test: the classes are unbalanced" in warnings
    assert "left out of the scores: 1" in warnings
    assert "e-mail addresses: they are in 41" in warnings
    assert "phone numbers: they are in 1 " in warnings

    text = ""
    for findings in result.steps.values():
        text += " ".join(finding.text for finding in findings)
    assert "signatures): ann, bob" in text or "signatures): bob, ann" in text
    assert "4 workers, 24 minutes at 6 each, and a cost of 6.00" in text
