"""The report, driven in headless Chromium with the network off."""

import shutil
from xml.etree import ElementTree

import pytest
from helpers import Project, claims

HOSTILE = "<img src=x onerror=alert(1)></script>{{ 7*7 }}.a[0]"


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the `dev` extra")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_context(offline=True).new_page()
        browser.close()


def test_the_report_works_offline_and_shows_text_as_typed(tmp_path, page):
    table = claims().rename(columns={"x0": HOSTILE}).assign(kind=["<b>a</b>", "constructor", "c\x07"] * 40)
    table = table.rename(columns={"x1": "constructor"})
    table.loc[0, "claim_id"] = f"={HOSTILE}"
    project = Project(tmp_path).write(table, classifiers=["lda", "knn", "svc"], scaling=["off"], caveat=HOSTILE)
    project.run()
    troubles = []
    page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda happening: troubles.append(happening))
    page.goto((project.results / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")

    verdict = page.inner_text("#verdict")
    assert HOSTILE in verdict and "lead for review" in verdict
    assert f"{round(100 * project.json('summary')['corrected']['precision'])} of 100" in verdict
    assert f"={HOSTILE}" in page.inner_text("[data-table=rows]")
    assert page.locator("img").count() == 0
    assert page.locator("figure svg").count() == page.locator("figure").count() >= 12

    comparison = page.locator("[data-table=comparison]")
    for expected in (["knn", "lda", "svc"], ["svc", "lda", "knn"]):
        comparison.get_by_role("button", name="classifier").click()
        assert comparison.locator("tbody td:first-child").all_inner_texts() == expected
    comparison.locator("input").fill("skipped")
    assert comparison.locator("tbody td:first-child").all_inner_texts() == ["svc"]

    page.locator("#threshold").fill("0")
    assert [page.inner_text(f"#{count}") for count in ("tp", "fp", "fn", "tn")] == ["24", "96", "0", "0"]

    bars = "document.querySelectorAll('#histogram .mark-rect path').length"
    page.select_option("[name=x]", label=HOSTILE)
    page.select_option("[name=y]", label="kind")
    page.check("[name=log]")
    page.locator("[name=bins]").fill("80")
    page.wait_for_function(f"() => {bars} > 30")
    page.locator("[name=bins]").fill("4")
    page.wait_for_function(f"() => {bars} > 0 && {bars} <= 8")
    assert HOSTILE in page.locator("#histogram").text_content()
    page.locator("#scatter .role-mark path").last.hover(force=True)
    assert "C00" in page.inner_text("#vg-tooltip-element")
    assert troubles == []

    figure = "".join(ElementTree.parse(project.results / "figures/kbest.svg").getroot().itertext())
    assert all(name in figure for name in (HOSTILE[:20], "constructor", "kind = c "))
