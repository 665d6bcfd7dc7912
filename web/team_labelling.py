"""The way through a labelling for the team whose model it is.

They are no participants, so they pass no consent form and get no completion code. Their link says
where the result will be. It is no secret, since it opens nothing that the plain link does not.
"""

from flask import request, session, url_for

from crowdclean import runner
from crowdclean.runner.labelling import TEAM, ResultPlace
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.web.visits import render


def note_link(study: StoredStudy) -> None:
    """Remember whether the link that this browser has opened is the team's."""
    place = request.args.get(TEAM)
    if study.settings.recorded.labelling and place in tuple(ResultPlace):
        session[_name_field(study)] = place
    else:
        session.pop(_name_field(study), None)


def is_of_team(study: StoredStudy) -> bool:
    """Return whether this browser came by the team's link."""
    return _name_field(study) in session


def pass_consent(study: StoredStudy, worker: WorkerRecord) -> None:
    """Take a member of the team straight to the instructions."""
    if is_of_team(study):
        runner.answer_consent(study, worker.id, agreed=True)


def render_last_page(study: StoredStudy, context: dict[str, object]) -> str:
    """Return the page that leads a member of the team back to the result."""
    design = study.settings.recorded.labelling
    assert design
    list_url = None
    if session[_name_field(study)] == ResultPlace.LIST:
        list_url = url_for("word_list.show", name=design.study)
    return render("team_exit.html", **context, list_url=list_url)


def _name_field(study: StoredStudy) -> str:
    return f"team {study.id}"
