"""The researcher in the dashboard."""

from crowdclean.web import create_app
from tests.support.visitor import Visitor


def researcher(store):
    visitor = Visitor(create_app(store))
    visitor.get(f"/researcher/?token={store.get_secret('researcher')}")
    return visitor
