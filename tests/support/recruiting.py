"""Studies that recruit through the stand-in for Prolific."""

from crowdclean import runner
from crowdclean.recruitment import listing
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from tests.support.prolific import on_prolific
from tests.support.studies import arrive, send, start


def launch(store, arm=None, budget=100):
    """Return a live study that is published and has its first places open."""
    study = start(store, arm, recruitment=on_prolific(budget))
    with Prolific() as prolific:
        listing.publish(study, prolific)
    sync_places(study)
    return study


def enter(study, platform):
    """Have a person take a place and open the study. Return their submission and assignment."""
    key, _ = platform.admit()
    return key, arrive(study, platform.submissions[key]["participant"], key)


def take_part(study, platform, status="AWAITING REVIEW"):
    """Have a person do a task and end their submission with this status. Return its id."""
    key, assignment = enter(study, platform)
    send(study, assignment)
    platform.end_submission(key, status)
    return key


def sync_and_read_notice(study):
    """Make a pass, and return what the researcher is then told. It is empty if all is well."""
    sync_places(study)
    return runner.measure_progress(study).platform_notice or ""
