"""Act as a worker over HTTP.

Pages are read with regular expressions, because the load is made on the machine that is being
measured and a real HTML parser would take much of its time.
"""

import html
import re

import httpx

from benchmarks.servers import wait_until

_FORM = re.compile(r'<form method="post" action="(.*?)".*?name="csrf_token" value="(.*?)"', re.S)
_TASK_FORM = re.compile(r'action="[^"]*/task/\d+')
_RADIO = re.compile(r'type="radio" name="(.*?)"\s+value="(.*?)"')


def open_client(url):
    """Return an HTTP client for one server that keeps cookies and follows redirects."""
    return httpx.Client(base_url=url, follow_redirects=True, timeout=30, trust_env=False)


def is_task(page):
    """Return whether the page is a task of any kind."""
    return _TASK_FORM.search(page) is not None


def has_form(page):
    """Return whether the page is one of ours with a form to send, unlike the waiting page."""
    return 'name="csrf_token"' in page


def read_token(page):
    """Return the token that the page's forms must be sent with."""
    return re.search(r'name="csrf_token" value="(.*?)"', page)[1]


def list_words(page):
    """Return the words that the page offers to veto."""
    words = re.findall(r'name="veto" value="(.*?)"', page)
    return [html.unescape(word) for word in words]


def choose_vetoes(page):
    """Return every second word that the page offers."""
    return list_words(page)[::2]


def fill_in(page):
    """Return the address to which one of our pages' forms is sent, and the fields to send."""
    action, token = _FORM.search(page).groups()
    return action, {"csrf_token": token, "veto": choose_vetoes(page)}


def submit(client, page):
    """Send the page's form, and return the page that follows."""
    action, fields = fill_in(page)
    return client.post(action, data=fields).raise_for_status().text


def answer(client, page):
    """Send a task with the last choice for each question, and a word in each box for text."""
    action, fields = fill_in(page)
    fields |= _RADIO.findall(page)
    fields |= dict.fromkeys(re.findall(r'<textarea name="(.*?)"', page), "Because")
    return client.post(action, data=fields).raise_for_status().text


def pass_opening_pages(client, page):
    """Pass the consent and the instructions, and return the page that follows them."""
    while has_form(page) and not is_task(page):
        page = submit(client, page)
    return page


def reach_task(client, study_name):
    """Join a study, and return the task once it is ready."""

    def try_once():
        opening = client.get(f"/join/{study_name}").raise_for_status().text
        page = pass_opening_pages(client, opening)
        return page if is_task(page) else None

    return wait_until(try_once)
