import io

import zxingcpp
from PIL import Image

from crowdclean import runner
from crowdclean.recruitment.invitations import remember_server_url
from tests.support.browsing import PHONE, assert_accessible, go_on, wait_until_saved
from tests.support.studies import start, train_all

SCROLLS = """() => {
  const page = document.documentElement;
  return page.scrollHeight > innerHeight || page.scrollWidth > innerWidth;
}"""


def test_the_projector_and_a_students_phone_follow_a_round_by_themselves(
    sqlite_store, clock, url, visit
):
    crowd = {"together": True, "show_results": True, "round_minutes": 2}
    study = start(sqlite_store, {"branches": [1, 1]}, crowd=crowd)
    remember_server_url(study, "http://203.0.113.7:8000")
    phone = visit(viewport=PHONE)
    phone.locator("input[name=veto]:visible").first.check()
    wait_until_saved(phone)

    screen = visit(to_task=False)
    screen.goto(f"{url}/projector/tiny")
    for width, height in [(1920, 1080), (1024, 768)]:
        screen.set_viewport_size({"width": width, "height": height})
        assert not screen.evaluate(SCROLLS)
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(screen.screenshot())))
    assert code.text == "http://203.0.113.7:8000/join/tiny"
    assert screen.inner_text("#counts").split() == ["1", "here", "0", "sent"]
    phone.wait_for_selector("#clock:has-text('1:5')")

    clock.pass_minutes(2)
    runner.watch_timer(study)
    train_all(study)
    phone.wait_for_selector("text=What round 1 changed")
    assert "The marks that were saved in time count." in phone.inner_text("main")
    assert "The group decided as you did" in phone.inner_text("main")
    assert_accessible(phone)
    screen.wait_for_selector("h1:has-text('Round 2 of 2')")
    assert screen.locator("#curve .mark-text.role-mark text").count() == 2

    # A mark that cannot be saved before the round ends is still stored.
    go_on(phone, "a.primary")
    phone.route("**/task/2", lambda route: route.abort())
    box = phone.locator("input[name=veto]:visible").first
    box.check()
    word = box.get_attribute("value")
    runner.move_on(study, 2)
    phone.wait_for_selector("text=We could not confirm your answers yet")
    phone.unroute("**/task/2")
    phone.evaluate("window.dispatchEvent(new Event('online'))")
    phone.wait_for_selector("#code")
    with study.read() as transaction:
        assert ("mark", word, "veto") in transaction.tasks.read_submissions()[-1].answers
