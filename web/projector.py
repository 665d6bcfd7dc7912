"""The page for a lecture room's screen. It has no controls, and gives whoever opens it no rights.

With `show_results` anybody may open it, so the room's computer need not be signed in. Otherwise
only the researcher may, and it shows no score, because workers can see the screen.
"""

import math
import threading
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

import segno
from flask import Blueprint, abort, current_app, g, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from crowdclean import runner
from crowdclean.core.states import ModelState, StudyState
from crowdclean.recruitment.invitations import choose_server_url, make_invitation, opens_only_here
from crowdclean.storage import ArmModel, StoredStudy
from crowdclean.web.researcher import get_store, require_token
from crowdclean.web.visits import render

blueprint = Blueprint("projector", __name__)

_drawing = threading.Lock()  # Many may ask for a new curve at once, and it is drawn only once.

# After the chart library has failed. To try at every visit could keep the whole room waiting.
_REDRAW_SECONDS = 20


class _Curve(NamedTuple):
    html: Markup
    redraw_at: float


@blueprint.get("/projector/<name>")
def show(name: str) -> ResponseReturnValue:
    """Show the way in, the round, the counts, the timer and the curve."""
    study = get_store().get_study(name)
    if not study.settings.crowd.together:
        abort(404)
    is_public = study.settings.crowd.show_results and not study.simulated
    if not is_public and (sign_in := require_token()):
        return sign_in
    g.study = study
    status = runner.describe_round(study)
    takes_people = not (study.simulated or status.is_finished or status.state is StudyState.CLOSED)
    way_in = _describe_way_in(study) if takes_people else {}
    return render("projector.html", study=study, status=status, curve=_find_curve(study), **way_in)


def _describe_way_in(study: StoredStudy) -> dict[str, str]:
    """Return a link with its QR code if it works for everybody, and otherwise what to say."""
    wording = study.settings.wording
    server_url = choose_server_url(study, request.host_url)
    if opens_only_here(study, server_url):
        return {"no_code": wording.projector_no_link}
    link, advice = make_invitation(study, server_url)
    if link is None or advice:
        return {"no_code": wording.projector_own_link}
    return {"link": link, "code": _draw_code(link)}


@lru_cache(maxsize=16)
def _draw_code(link: str) -> str:
    """Return a `data:` address. With little error correction, the squares are large."""
    return segno.make_qr(link, error="L").svg_data_uri(light="white", omitsize=True)


def _find_curve(study: StoredStudy) -> Markup | None:
    if not study.settings.crowd.show_results:
        return None
    with study.read() as transaction:
        trained = transaction.models.find(ModelState.GROWN)
    if not any(isinstance(model, ArmModel) for model in trained):
        current_app.extensions["analysis"].warm_up()  # The room will wait for the first curve.
        return None
    training_ids = tuple(model.training_id for model in trained)
    with _drawing:
        if _draw_curve(study, training_ids).redraw_at < monotonic():
            _draw_curve.cache_clear()
        return _draw_curve(study, training_ids).html


@lru_cache(maxsize=16)
def _draw_curve(study: StoredStudy, training_ids: tuple[int | None, ...]) -> _Curve:
    """The ids are only the cache's key: the curve changes when a model is trained."""
    html, is_drawn = current_app.extensions["analysis"].call("render_projected_curve", study.name)
    redraw_at = math.inf if is_drawn else monotonic() + _REDRAW_SECONDS
    return _Curve(Markup(html), redraw_at)
