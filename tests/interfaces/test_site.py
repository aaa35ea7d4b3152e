"""A report in a browser with no network, on a desk and on a phone."""

import lab
import pytest
from playwright.sync_api import expect, sync_playwright

from mdalib.batch.run import run


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return run(["02", "05"], tmp_path_factory.mktemp("site") / "report", {"dataset": "simulated", "effort": "quick"})


@pytest.fixture(params=[390, 1280])
def page(request, site):
    with sync_playwright() as playwright:
        browser = lab.chromium(playwright)
        page = browser.new_context(viewport={"width": request.param, "height": 800}, offline=True, is_mobile=True)
        page, asked = page.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((site / "index.html").as_uri())
        yield page
    assert all(address.startswith(("file:", "data:")) for address in asked)


def fits(page):
    """Neither wider than the screen, nor drawn smaller to seem so."""
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_the_pages_link_to_each_other_and_back(page):
    assert fits(page)
    page.get_by_role("link", name="Similarities", exact=True).click()
    page.get_by_role("link", name="05_local_models →").first.click()
    expect(page.locator("h1")).to_contain_text("Bipartite local models")
    page.locator("main").get_by_role("link", name="02", exact=True).first.click()
    expect(page.locator("h1")).to_contain_text("Similarities")
    page.get_by_role("link", name="All notebooks").last.click()
    expect(page.locator("h1")).to_have_text("mdalib report")


def test_equations_are_typeset_code_is_whole_and_a_figure_enlarges(page):
    page.get_by_role("link", name="Bipartite local models").click()
    assert fits(page) and not set("$\\") & set("".join(page.locator(".text_cell_render").all_inner_texts()))
    fraction = page.locator("math[display=block] mfrac").first
    above, below = (fraction.locator("> *").nth(part).bounding_box() for part in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    assert page.locator(".highlight pre").evaluate_all("all => all.every(code => code.scrollWidth <= code.clientWidth)")
    figure = page.locator("main img").first
    before = figure.bounding_box()["width"]
    figure.click()
    assert figure.bounding_box()["width"] >= 1.4 * before and fits(page)
    expect(page.get_by_text("here is its default state")).to_be_visible()


def test_no_file_names_the_folder_that_it_was_built_in(site):
    for path in (path for path in site.rglob("*.*") if path.suffix in (".html", ".ipynb", ".json")):
        assert str(site.parent) not in path.read_text(encoding="utf-8"), path.name
