"""trend.html in headless Chromium. The screenshots stay in pytest's temporary directory, for a look."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.files import write_outputs
from ansible_collections.layercost.lab.tests.lab.test_report_page import CHECKS, browser
from ansible_collections.layercost.lab.tests.unit.plugin_utils.trend.nights import (
    VOLUME,
    kernel,
    night,
    slower,
    trend_of,
)

__all__ = ["browser"]

STACKS = "{target: [lab1, alpine1], runtime: [native, docker], storage: [volume, data_container]}"


@pytest.fixture(scope="module", params=[1, 3, 30, 100])
def page_file(request, tmp_path_factory):
    """The page of so many runs, with a new kernel on each of the first five days and then on every twentieth."""
    directory = tmp_path_factory.mktemp(f"runs-{request.param}-")
    for day in range(1, request.param + 1):
        version = kernel(f"6.{day // 20}.{min(day, 5)}")
        night(directory, day, version, STACKS, cost=slower(VOLUME, 9 if day >= 20 else 1), lost=[(VOLUME, day)])
    write_outputs(trend_of(directory), directory)
    return directory / "trend.html"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_reads_offline_in_both_themes(browser, page_file, scheme):
    page = browser.new_page(color_scheme=scheme, offline=True, viewport={"width": 1000, "height": 800})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(page_file.as_uri())
    page.screenshot(path=page_file.with_name(f"{scheme}.png"), full_page=True)
    assert asked == [page_file.as_uri()]
    assert page.locator("svg").count() > 0
    assert min(page.evaluate(f"() => {{ {CHECKS}; return contrasts(); }}")) >= 4.5
    assert page.evaluate(f"() => {{ {CHECKS}; return collisions(); }}") == []


def test_a_phone_need_not_scroll_the_page_sideways(browser, page_file):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(page_file.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
