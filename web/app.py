"""Putting the pages together as one Flask app."""

import hashlib
from datetime import timedelta
from pathlib import Path

import jinja2
from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface

from crowdclean.core.templates import make_template_loader
from crowdclean.storage import Store
from crowdclean.web import (
    arrivals,
    dashboard,
    errors,
    projector,
    rounds,
    safety,
    task_views,
    word_list,
    workers,
)
from crowdclean.web.analysis_process import AnalysisProcess
from crowdclean.web.passes import make_token


class _Cookies(SecureCookieSessionInterface):
    """Cookies that are marked secure exactly when the request came over HTTPS."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def create_app(store: Store, *, trust_proxy: bool = False, analyse_apart: bool = False) -> Flask:
    """Return the app for all the studies in a database.

    Args:
        store: The database.
        trust_proxy: Believe `X-Forwarded-*` headers from any address, not only from this machine.
        analyse_apart: Compute the dashboard in a process of its own.
    """
    app = Flask(__name__, static_url_path=f"/static/{_hash_static_files()}")
    secret = store.get_secret("cookies")
    app.config.update(
        SECRET_KEY=secret,
        # Browsers share cookies between ports, so each database's cookie has its own name.
        SESSION_COOKIE_NAME=f"crowdclean-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=30),
        MAX_CONTENT_LENGTH=1_000_000,
        MAX_FORM_MEMORY_SIZE=1_000_000,
        WTF_CSRF_TIME_LIMIT=None,  # A slow worker must not lose their votes.
        STORE=store,
        RESEARCHER_TOKEN=store.get_secret("researcher"),
    )
    assert app.jinja_loader
    app.jinja_loader = jinja2.ChoiceLoader([app.jinja_loader, make_template_loader()])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.session_interface = _Cookies()
    app.extensions["analysis"] = AnalysisProcess(store, separate=analyse_apart)
    app.jinja_env.globals["csrf_token"] = make_token
    safety.protect(app, trust_proxy=trust_proxy)
    app.register_blueprint(errors.blueprint)
    app.register_blueprint(arrivals.blueprint)
    app.register_blueprint(workers.blueprint)
    app.register_blueprint(task_views.blueprint)
    app.register_blueprint(rounds.blueprint)
    app.register_blueprint(projector.blueprint)
    app.register_blueprint(dashboard.blueprint)
    app.register_blueprint(word_list.blueprint)
    return app


def _hash_static_files() -> str:
    """Return a short hash of the scripts and styles, which is part of their address.

    A browser can then keep them without asking again, and still gets new ones after an upgrade.
    """
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).with_name("static").iterdir()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]
