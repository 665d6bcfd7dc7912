"""The worker's whole path in Firefox. The other browser tests use Chromium.

Mozilla's Marionette drives it, which needs no further program. It turns off Firefox's updates and
reports, and forbids connections to other machines.
"""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from crowdclean import open_results
from crowdclean.recruitment.payments import list_debts
from tests.support.studies import start, train_all


class Person:
    """Somebody at a browser, who waits for things to appear before using them."""

    def __init__(self, driver):
        self.driver = driver

    def wait_for(self, condition):
        passing = (NoSuchElementException, StaleElementException)
        return Wait(self.driver, 30, ignored_exceptions=passing).until(lambda _: condition())

    def list_visible(self, selector):
        elements = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return [element for element in elements if element.is_displayed()]

    def find(self, selector):
        return self.wait_for(lambda: self.list_visible(selector))[0]

    def read(self, selector):
        return [element.text for element in self.list_visible(selector)]

    def press(self, key):
        self.driver.actions.sequence("key", "keyboard").send_keys(key).perform()

    def begin(self, link):
        """Open the link, agree to take part, and go past the instructions."""
        self.driver.navigate(link)
        self.find("form[action*=consent] button.primary").click()
        self.find("form[action*=instructions] button.primary").click()

    def go_to_review(self):
        def press_next():
            self.press(Keys.ARROW_RIGHT)
            return self.list_visible("#review")

        self.wait_for(press_next)


@pytest.fixture(scope="module")
def firefox(require, tmp_path_factory):
    path = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox on the PATH")
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=path,
        app="fxdesktop",
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


def test_a_worker_marks_words_reloads_reviews_sends_and_gets_a_code(sqlite_store, url, firefox):
    study = start(sqlite_store, {"branches": [1]}, survey=[{"question": "Any comments?"}])
    person = Person(firefox)
    person.begin(f"{url}/join/tiny")

    person.find("#next")
    marked = person.read(".feature .word")[:2]
    person.find(".feature .word").click()
    person.press("2")
    firefox.refresh()
    person.find("#next")
    person.go_to_review()
    assert sorted(person.read("#vetoed li")) == sorted(marked)

    person.find("#send").click()
    person.find("textarea").send_keys("Très clair")
    person.find("form[action*=survey] button.primary").click()
    assert [person.find("#code").text] == [debt.code for debt in list_debts(study)]

    train_all(study)
    votes = open_results("tiny", db=sqlite_store.url).votes
    assert sorted(votes.query("vote == 'veto'")["feature"]) == sorted(marked)
    with study.read() as transaction:
        assert transaction.workers.find()[0].survey == {"Any comments?": "Très clair"}


def test_a_worker_chooses_a_model_reloads_and_sends(sqlite_store, url, firefox):
    arm = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1]}
    gold = [{"name": "topic", "keep": "relevant.txt"}]
    study = start(sqlite_store, arm, gold=gold, survey=[])
    person = Person(firefox)
    person.begin(f"{url}/join/tiny")

    person.find("label:has(input[name=trust][value='1'])").click()
    firefox.refresh()
    person.wait_for(person.find("input[name=trust][value='1']").is_selected)
    person.find("#send").click()

    code = person.find("#code").text
    assert [(debt.code, debt.usable) for debt in list_debts(study)] == [(code, True)]
