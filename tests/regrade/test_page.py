import re
import shutil

import pytest

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><b id=injected>"


@pytest.fixture
def page(office):
    sheets = {n: office.sheet(even="1/6") for n in (1, 2, 3)}
    sheets[4] = office.sheet(even=MARKUP, mean="", why=MARKUP)
    named = office.record(4, office.results(even=5), submitters=[{":name": MARKUP}])
    office.decide(f"dice.mean,{MARKUP.replace(chr(34), '')},,1,<b id=injected>")
    office.regrade(office.export(sheets, {4: named}))
    return office.out / "report.html"


def test_the_page_stands_alone_and_holds_no_students_markup(page):
    html = page.read_text(encoding="utf-8")
    assert "<mfrac>" in html
    assert "<b id=" not in html
    assert html.count("</script>") == 2
    assert not re.search(r"(src|href)=\"(?!#)|url\(\"?(?!\"?data:)", html)


def test_in_a_browser(page):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        faults = []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.goto(page.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true; })")
        tab.locator("#queue .prose").wait_for()
        assert tab.locator("#queue .prose").inner_text() == MARKUP
        assert tab.locator("#attention .members a").count() == 3
        tab.locator("#changes a").first.click()
        assert tab.locator("#students code").first.inner_text() == MARKUP
        assert tab.locator("#students details").count() == 1
        assert tab.locator("#injected").count() == 0
        assert (tab.title(), faults) == ("Regrade: Quiz", [])
