"""The researcher in the dashboard."""

from crowdclean.web import create_app
from tests.support.visitor import Visitor


def researcher(store):
    visitor = Visitor(create_app(store))
    visitor.get(f"/researcher/?token={store.get_secret('researcher')}")
    return visitor


def read(visitor, path):
    """Open a page of the dashboard, and return its text with single spaces."""
    return " ".join(visitor.get(f"/researcher/{path}").text.split())
