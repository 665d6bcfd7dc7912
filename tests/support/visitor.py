"""A worker without JavaScript, who sees only the pages' HTML."""

import re
from html import unescape
from html.parser import HTMLParser

import httpx

from tests.support.studies import RELEVANT


class Page(HTMLParser):
    """What a reply shows, and what its forms hold.

    Attributes:
        status: The HTTP status.
        html: The page's source.
        headers: The reply's headers.
        action: Where the first form is sent, or None if there is no form.
        hidden: The hidden fields' values by name.
        words: The features that can be vetoed, in order.
        ticked: Those of them that are vetoed already.
        endorsed: The features that are endorsed already, listed or added.
        offered: The features in the menus of further ones, in order.
        text: The page without its tags.
    """

    def __init__(self, reply):
        super().__init__()
        self.status = reply.status_code
        self.html = reply.text
        self.headers = reply.headers
        self.action = None
        self.hidden = {}
        self.words = []
        self.ticked = set()
        self.endorsed = set()
        self.offered = []
        self.text = ""
        self.feed(reply.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form" and self.action is None:
            self.action = given.get("action", "")
        elif tag == "input" and given.get("type") == "hidden":
            self.hidden[given["name"]] = given["value"]
        elif tag == "input" and given["name"] == "veto":
            self.words.append(given["value"])
            if "checked" in given:
                self.ticked.add(given["value"])
        elif tag == "input" and given["name"] == "endorse" and "checked" in given:
            self.endorsed.add(given["value"])
        elif tag == "option" and given["value"]:
            self.offered.append(given["value"])

    def handle_data(self, data):
        self.text += data

    @property
    def code(self):
        """The completion code, or None if the page shows none."""
        if 'id="code"' not in self.html:
            return None
        after_tag = self.html.split('id="code" dir="ltr">')[1]
        return after_tag.split("<")[0]

    def read_review(self, group):
        """Return the features in one group of the review: "vetoed", "endorsed" or "kept"."""
        items = self.html.split(f'<ul id="{group}">')[1].split("</ul>")[0]
        return [unescape(item) for item in re.findall(r"<li[^>]*>(.*?)</li>", items)]

    @property
    def careful_vetoes(self):
        """The words on the page that a worker who makes no mistakes vetoes."""
        return [word for word in self.words if word not in RELEVANT]


class Visitor:
    """A browser with cookies of its own, which remembers its last page.

    Args:
        server: A Flask app or a base URL.
        address: The address that a Flask app sees the requests come from.
        options: Further arguments for `httpx.Client`.
    """

    def __init__(self, server, *, address="127.0.0.1", **options):
        if isinstance(server, str):
            base_url = server
        else:
            base_url = "http://localhost"
            options["transport"] = httpx.WSGITransport(server, remote_addr=address)
        options.setdefault("verify", False)
        self.client = httpx.Client(
            base_url=base_url, follow_redirects=True, timeout=30, trust_env=False, **options
        )
        self.page = None

    def get(self, path):
        """Open a page and return it."""
        self.page = Page(self.client.get(path))
        return self.page

    def post(self, page=None, **fields):
        """Send a page's form, by default the last one's, and return the next page."""
        page = page or self.page
        self.page = Page(self.client.post(page.action, data=page.hidden | fields))
        return self.page

    def start(self, link="/join/tiny"):
        """Join, agree and read the instructions, and return the page that follows."""
        self.get(link)
        while self.page.action and self.page.action.endswith(("/consent", "/instructions")):
            self.post()
        return self.page

    def finish(self, link="/join/tiny"):
        """Join and do one task without mistakes, and return the page that follows."""
        task_page = self.start(link)
        return self.post(veto=task_page.careful_vetoes)
