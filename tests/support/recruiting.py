"""Studies that recruit through the stand-in for Prolific."""

from crowdclean.recruitment import listing
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from tests.support.prolific import on_prolific
from tests.support.studies import start


def launch(store, arm=None, budget=100):
    """Return a live study that is published and has its first places open."""
    study = start(store, arm, recruitment=on_prolific(budget))
    with Prolific() as prolific:
        listing.publish(study, prolific)
    sync_places(study)
    return study
