"""A member of a team on the word list's page, without JavaScript."""

import re
from html import unescape

from crowdclean.web import create_app
from crowdclean.web.list_access import make_list_link
from tests.support.visitor import Visitor

AS_SCRIPT = {"Accept": "application/json"}


class Member(Visitor):
    """A browser that has opened a list's link."""

    def __init__(self, study, name=None, *, app=None, as_researcher=False):
        super().__init__(app or create_app(study.store))
        self.base = f"/list/{study.name}/"
        link = make_list_link(study, "http://localhost", as_researcher=as_researcher)
        self.token = self.get(link).hidden["csrf_token"]
        if name:
            self.send("name", name=name)

    def send(self, address, headers=AS_SCRIPT, **fields):
        """Post to one of the list's addresses, by default as its script does."""
        fields = {"csrf_token": self.token, **fields}
        return self.client.post(self.base + address, data=fields, headers=headers)

    def look(self, address="", **query):
        """Return the page, or a part of it."""
        return self.get(self.client.build_request("GET", self.base + address, params=query).url)

    def read(self, address="", **query):
        """Return the text of the page or a part, with single spaces."""
        html = self.look(address, **query).html
        without_tags = re.sub(r"</?(bdi|strong|wbr|mark)\b[^>]*>", "", html)
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", without_tags)).split())
