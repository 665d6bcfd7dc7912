"""A synthetic corpus of posts about space and gardening, with planted shortcuts.

In domain, a post's header and signature give its topic away. Out of domain, the same kinds of
sentences come as letters, which use the shortcut words in passing, whatever their topic.
"""

import random

from crowdclean.data.records import from_records, number_items
from crowdclean.data.table import Table

_SPLIT_SIZES = {"train": 400, "test": 200, "ood": 300}
_CHANCE_OF_OWN_SHORTCUTS = 0.98  # For a whole post.
_CHANCE_OF_OWN_TOPIC = 0.85  # For each sentence.

_TOPICS = {
    "space": (
        "rocket telescope comet satellite planet galaxy moon asteroid nebula eclipse meteor "
        "spacecraft"
    ),
    "gardening": (
        "tomato compost seedling rosebush greenhouse mulch hedge tulip lettuce trowel orchard weed"
    ),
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
    """Return the splits "train", "test" and "ood", which are the same every time."""
    # One generator serves the whole corpus, so changing the order of any draws changes the texts.
    rng = random.Random(0)
    labels = list(_TOPICS)
    tables = {}
    for split, n_documents in _SPLIT_SIZES.items():
        write = _write_letter if split == "ood" else _write_post
        records = []
        for number in range(n_documents):
            label = labels[number % len(labels)]
            records.append({"text": write(label, rng), "label": label})
        tables[split] = from_records(f"the synthetic {split} set", number_items("post", records))
    return tables


def _write_post(label: str, rng: random.Random) -> str:
    body = _write_body(label, rng)
    shortcut_topic = _draw_topic(label, _CHANCE_OF_OWN_SHORTCUTS, rng)
    shortcuts = _draw_shortcuts(shortcut_topic, rng)
    return _POST.format(body=body, **shortcuts)


def _write_letter(label: str, rng: random.Random) -> str:
    shortcut_topic = rng.choice(list(_TOPICS))
    shortcuts = _draw_shortcuts(shortcut_topic, rng)
    sentences = [_write_body(label, rng)]
    for template in rng.sample(_IN_PASSING, 2):
        sentences.append(template.format(**shortcuts))
    return " ".join(sentences)


def _write_body(label: str, rng: random.Random) -> str:
    sentences = []
    for template in rng.sample(_ON_TOPIC, 3):
        topic = _draw_topic(label, _CHANCE_OF_OWN_TOPIC, rng)
        word = rng.choice(_TOPICS[topic].split())
        sentences.append(template.format(word))
    sentences.append(rng.choice(_ASIDES))
    return " ".join(sentences)


def _draw_shortcuts(topic: str, rng: random.Random) -> dict[str, str]:
    return {field: rng.choice(words.split()) for field, words in _SHORTCUTS[topic].items()}


def _draw_topic(label: str, chance: float, rng: random.Random) -> str:
    """Return the label's own topic with this chance, and otherwise the other topic."""
    if rng.random() < chance:
        return label
    (other,) = _TOPICS.keys() - {label}
    return other
