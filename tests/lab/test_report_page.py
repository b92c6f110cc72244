"""report.html in headless Chromium. The screenshots stay in pytest's temporary directory, for a look."""

import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import forty_stacks, simulated_run
from playwright.sync_api import sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
INSTALL_PACKAGES = Path(__file__).parents[2] / "scripts/install-packages.sh"
CHECKS = Path(__file__).with_name("page_checks.js").read_text()


def three_stacks(directory):
    stacks = "{target: lab1, runtime: [native, docker], storage: [bind, data_container]}"
    return simulated_run(directory, stacks, "{benchmark: [iozone, fio]}", noise=0.04)


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


@pytest.fixture(scope="module")
def browser():
    subprocess.run([INSTALL_PACKAGES, "chromium", "fonts-dejavu-core"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture(scope="module", params=[three_stacks, forty_stacks])
def report(request, tmp_path_factory):
    run = request.param(tmp_path_factory.mktemp(request.param.__name__))
    write_outputs(build_report(*read_results(run)), run.path, has_pages=True)
    return run.path / "report.html"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_reads_offline_in_both_themes(browser, report, scheme):
    page, asked, logged = (
        browser.new_page(color_scheme=scheme, offline=True, viewport={"width": 1000, "height": 800}),
        [],
        [],
    )
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    page.goto(report.as_uri())
    page.screenshot(
        path=report.with_name(f"{scheme}.png"), full_page=True, clip={"x": 0, "y": 0, "width": 1000, "height": 2400}
    )
    assert (asked, logged) == ([report.as_uri()], [])
    assert page.evaluate("document.querySelector('#findings').getBoundingClientRect().bottom") < 800
    unfold(page)
    assert min(page.evaluate(f"() => {{ {CHECKS}; return contrasts(); }}")) >= 4.5
    assert page.evaluate(f"() => {{ {CHECKS}; return collisions(); }}") == []


def test_a_phone_need_not_scroll_the_page_sideways(browser, report):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(report.as_uri())
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_link_opens_a_folded_section_and_print_opens_all(browser, report):
    page = browser.new_page()
    page.goto(report.as_uri())
    assert not page.is_visible("#workloads table >> nth=0")
    page.click("nav >> text=Workloads")
    assert page.is_visible("#workloads table >> nth=0") and not page.is_visible("#variability table")
    page.emulate_media(media="print")
    assert page.is_visible("#variability table")


def test_it_prints_on_white_and_within_the_sheet(browser, report):
    # A4, less the margins.
    page = browser.new_page(color_scheme="dark", viewport={"width": 680, "height": 1009})
    page.goto(report.as_uri())
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
    assert max(page.eval_on_selector_all("figure", "all => all.map(one => one.offsetHeight)")) < 1009
    page.pdf(path=report.with_name("print.pdf"), format="A4")
