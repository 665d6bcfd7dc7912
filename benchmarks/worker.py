"""Act as a worker over HTTP.

Pages are read with regular expressions, because the load is made on the machine that is being
measured and a real HTML parser would take much of its time.
"""

import html
import re

import httpx

from benchmarks.servers import wait_until

_FORM = re.compile(r'<form method="post" action="(.*?)".*?name="csrf_token" value="(.*?)"', re.S)


def open_client(url):
    """Return an HTTP client for one server that keeps cookies and follows redirects."""
    return httpx.Client(base_url=url, follow_redirects=True, timeout=30, trust_env=False)


def is_task(page):
    """Return whether the page offers words to veto."""
    return 'name="veto"' in page


def has_form(page):
    """Return whether the page is one of ours with a form to send, unlike the waiting page."""
    return 'name="csrf_token"' in page


def choose_vetoes(page):
    """Return every second word that the page offers."""
    words = re.findall(r'name="veto" value="(.*?)"', page)
    return [html.unescape(word) for word in words[::2]]


def fill_in(page):
    """Return the address to which one of our pages' forms is sent, and the fields to send."""
    action, token = _FORM.search(page).groups()
    return action, {"csrf_token": token, "veto": choose_vetoes(page)}


def submit(client, page):
    """Send the page's form, and return the page that follows."""
    action, fields = fill_in(page)
    return client.post(action, data=fields).raise_for_status().text


def reach_task(client, study_name):
    """Join a study, pass the consent and the instructions, and return the task once it is ready."""

    def try_once():
        page = client.get(f"/join/{study_name}").raise_for_status().text
        while has_form(page) and not is_task(page):
            page = submit(client, page)
        if is_task(page):
            return page
        return None

    return wait_until(try_once)
