"""A worker without JavaScript, who sees only the pages' HTML."""

from html.parser import HTMLParser

import httpx

from tests.support.studies import RELEVANT


class Page(HTMLParser):
    """A reply's first form."""

    def __init__(self, reply):
        super().__init__()
        self.status = reply.status_code
        self.html = reply.text
        self.headers = reply.headers
        self.action = None
        self.hidden = {}
        self.words = []
        self.ticked = set()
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
            self.ticked |= {given["value"]} if "checked" in given else set()

    def handle_data(self, data):
        self.text += data

    @property
    def code(self):
        return (
            self.html.split('id="code" dir="ltr">')[1].split("<")[0]
            if 'id="code"' in self.html
            else None
        )

    @property
    def careful_vetoes(self):
        return [word for word in self.words if word not in RELEVANT]


class Visitor:
    def __init__(self, server, *, address="127.0.0.1", **options):
        """`server` is a Flask app or a base URL."""
        if not isinstance(server, str):
            server, options["transport"] = (
                "http://localhost",
                httpx.WSGITransport(server, remote_addr=address),
            )
        self.client = httpx.Client(
            base_url=server,
            follow_redirects=True,
            timeout=30,
            trust_env=False,
            **{"verify": False} | options,
        )
        self.page = None

    def get(self, path):
        self.page = Page(self.client.get(path))
        return self.page

    def post(self, page=None, **fields):
        page = page or self.page
        self.page = Page(self.client.post(page.action, data=page.hidden | fields))
        return self.page

    def start(self, link="/join/tiny"):
        """Join, agree and read the instructions."""
        self.get(link)
        while self.page.action and self.page.action.endswith(("/consent", "/instructions")):
            self.post()
        return self.page

    def finish(self, link="/join/tiny"):
        return self.post(veto=self.start(link).careful_vetoes)
