"""A synthetic corpus: posts about space and gardening whose headers and signatures give the topic away.

Out of domain the same kinds of sentences come without the planted shortcuts, but use some of those words in
passing, whatever the topic.
"""

import random

from crowdclean.data.table import Table, from_records

_TOPICS = {
    "space": "rocket telescope comet satellite planet galaxy moon asteroid nebula eclipse meteor spacecraft",
    "gardening": "tomato compost seedling rosebush greenhouse mulch hedge tulip lettuce trowel orchard weed",
}
_SHORTCUTS = {
    "space": {
        "club": "northfield hilltop lakeside eastgate",
        "day": "Monday Tuesday Wednesday",
        "device": "laptop desktop",
        "closing": "Cheers Regards",
    },
    "gardening": {
        "club": "southbank riverside oldtown westend",
        "day": "Friday Saturday Sunday",
        "device": "phone tablet",
        "closing": "Thanks Bye",
    },
}
_ON_TOPIC = (
    "I spent the whole evening reading about the {}.",
    "Does anyone have a good picture of the {}?",
    "My neighbour asked me about the {} and I had no answer.",
    "There was a long talk on the {} at our last meeting.",
    "The children want to know more about the {}.",
    "I finally got a close look at the {}.",
)
_ASIDES = (
    "It was late, so I kept few notes.",
    "Any advice is welcome.",
    "I am new to all this.",
    "More soon.",
)
_IN_PASSING = (
    "I wrote this on my {device} on {day}.",
    "We met near {club} on {day}.",
    "{closing} to all at {club}.",
)
_POST = "From: members@{club}.example\nDate: {day}\n\n{body}\n\n{closing}!\nSent from my {device}"


def generate() -> dict[str, Table]:
    """The same three splits every time."""
    rng = random.Random(0)
    tables = {}
    for split, n_documents in {"train": 400, "test": 200, "ood": 300}.items():
        labels = [list(_TOPICS)[number % 2] for number in range(n_documents)]
        write = _write_letter if split == "ood" else _write_post
        records = [
            (f"post {n}", {"text": write(label, rng), "label": label})
            for n, label in enumerate(labels, 1)
        ]
        tables[split] = from_records(f"the synthetic {split} set", records)
    return tables


def _write_post(label: str, rng: random.Random) -> str:
    return _POST.format(
        body=_write_body(label, rng), **_draw_shortcuts(_usually(label, 0.98, rng), rng)
    )


def _write_letter(label: str, rng: random.Random) -> str:
    words = _draw_shortcuts(rng.choice(list(_TOPICS)), rng)
    return " ".join(
        [_write_body(label, rng), *(each.format(**words) for each in rng.sample(_IN_PASSING, 2))]
    )


def _write_body(label: str, rng: random.Random) -> str:
    sentences = [
        each.format(rng.choice(_TOPICS[_usually(label, 0.85, rng)].split()))
        for each in rng.sample(_ON_TOPIC, 3)
    ]
    return " ".join([*sentences, rng.choice(_ASIDES)])


def _draw_shortcuts(label: str, rng: random.Random) -> dict[str, str]:
    return {slot: rng.choice(words.split()) for slot, words in _SHORTCUTS[label].items()}


def _usually(label: str, chance: float, rng: random.Random) -> str:
    return label if rng.random() < chance else next(other for other in _TOPICS if other != label)
