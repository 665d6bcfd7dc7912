"""What a study's illustrated features look like, and how often each ended up vetoed."""

import re
from collections import Counter
from dataclasses import dataclass

from crowdclean.analysis.snapshot import Snapshot

_IMAGE = re.compile(r"<image ([^>]*)/>")


@dataclass(frozen=True)
class Card:
    """One feature in the gallery.

    Attributes:
        feature: Its name.
        illustration: Its picture, as a `data:` address.
        vetoes: For each arm that has cleaned models, how many of its last ones veto the feature,
            and how many of those there are.
    """

    feature: str
    illustration: str
    vetoes: dict[str, tuple[int, int]]

    @property
    def is_vetoed(self) -> bool:
        """Whether most of the last models of some arm veto it."""
        return any(2 * n_vetoing > n_models for n_vetoing, n_models in self.vetoes.values())


def describe_gallery(snapshot: Snapshot) -> list[Card]:
    """Return a card for each feature that has an illustration, with the most vetoed first."""
    illustrations = snapshot.modality.illustrations
    cards = [Card(feature, illustration, {}) for feature, illustration in illustrations.items()]
    if not cards or not snapshot.task_kind.retrains:
        return cards

    for arm in snapshot.settings.arm:
        models = snapshot.list_cleaned_models(arm.name)
        if not models:
            continue
        n_vetoing: Counter[str] = Counter()
        for model in models:
            n_vetoing.update(snapshot.decisions[model.id].vetoed)
        for card in cards:
            card.vetoes[arm.name] = (n_vetoing[card.feature], len(models))
    return sorted(cards, key=_measure_veto_share, reverse=True)


def share_pictures(html: str) -> str:
    """Return a page in which each SVG picture stands once, however often it is shown."""
    ids: dict[str, str] = {}

    def refer(image: re.Match[str]) -> str:
        picture_id = ids.setdefault(image[1], f"picture-{len(ids)}")
        return f'<use href="#{picture_id}"/>'

    html = _IMAGE.sub(refer, html)
    if not ids:
        return html
    images = [f'<image id="{picture_id}" {attributes}/>' for attributes, picture_id in ids.items()]
    store = f'<svg display="none"><defs>{"".join(images)}</defs></svg>'
    return html.replace("</body>", f"{store}\n</body>")


def _measure_veto_share(card: Card) -> float:
    return sum(n_vetoing / n_models for n_vetoing, n_models in card.vetoes.values())
