"""The HTML report in real Chromium, opened from a file."""
import base64
import json
import os
import random
import re
import shutil

import pytest
from made_reports import HOSTILE, comparison, export, function, hostile, module, program, shown, trend, usual
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait
from support import case


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, path, address=""):
        self.browser.get("about:blank")
        self.browser.get(path.as_uri() + address)
        self.settle()

    def settle(self):
        WebDriverWait(self.browser, 60, 0.02).until(
            lambda _: self.evaluate("document.getElementById('app').dataset.address === location.hash"))

    def evaluate(self, expression, *arguments):
        return self.browser.execute_script("return " + expression, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(node => node.textContent)", selector)

    def click(self, text):
        target = self.evaluate(
            "[...document.querySelectorAll('a, button')].find(node => node.firstChild.data === arguments[0])", text)
        self.evaluate("arguments[0].scrollIntoView({block: 'center'})", target)  # Clear of the sticky header.
        target.click()
        self.settle()

    def rows(self):
        return self.evaluate(
            "[...document.querySelectorAll('tbody tr')].map(r => [...r.cells].map(c => c.textContent))")

    def names(self):
        return [row[0] for row in self.rows()]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1280,1000",
                 *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """Every test also checks that the console stays empty and that the page asks for nothing but itself."""
    browser.get("about:blank")
    browser.get_log("performance")
    yield Page(browser)
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    (document,) = [url for url in urls if not re.match("data:|about:", url)]
    assert document.startswith("file:") and document.endswith(".html")


def test_from_the_verdict_of_a_real_run_to_its_diffs(pipediff, page):
    pipediff.ab(case("probe-switch-table"), "-c", "+probes", "--blame", "--codegen", "--diffs", "--html", "r.html")
    page.open(pipediff.folder / "r.html")
    assert page.texts(".verdict strong") == ["changed"] and "Compile cost" not in page.texts("nav a")
    page.click("coin_weight")
    assert page.texts(".blame .pass")[0].startswith("simplifycfg@")
    assert any("switch i32" in line for line in page.texts(".code.added"))
    page.click("Assembly")
    assert any(line.startswith("  j") for line in page.texts(".code.added"))
    page.click("Pipelines")
    assert ["", "added", "pseudo-probe@1 "] in page.rows()
    changes = len(page.rows())
    page.click("All passes")
    assert len(page.rows()) > changes


def test_a_diff_pairs_its_lines_and_marks_the_changed_word(pipediff, page):
    page.open(*export(pipediff, "html", usual()), "#view=function&module=parse.ll&symbol=_Z5parsei")
    assert page.texts("h1") == ["parse(int)"] and page.texts(".blame li") == ["passed: hoisting load"]
    assert page.rows()[1] == ["2", "  %2 = add i32 %0, 1", "2", "  %2 = add i32 %0, 2"]
    assert page.texts("mark") == ["1", "2"]
    assert page.texts(".command code") == ["pipediff show corpus --module parse.ll -c +probes -f _Z5parsei"]
    page.click("Assembly")
    assert page.rows() == [["⋯"], ["7", "  retq", "7", "  retq"], ["", "", "8", "  ud2"]]


def test_a_changed_line_stands_opposite_the_one_it_was(pipediff, page):
    diff = "@@ -1,2 +1,1 @@\n-  br label %6\n-  %7 = phi i64 [0, %4]\n+  %7 = phi i64 [0, %2]\n"
    page.open(*export(pipediff, "html", comparison(module("a.ll", function("f", diff=diff)))),
              "#view=function&module=a.ll&symbol=f&diff=ir")
    assert [row[0::2] for row in page.rows()] == [["1", ""], ["2", "1"]] and page.texts("mark") == ["%4", "%2"]


def test_tables_sort_and_search_and_the_address_keeps_that(pipediff, page):
    functions = [function(f"f{n}", 200, 120 + n) for n in range(150)]
    (path,) = export(pipediff, "html", comparison(module("a.ll", *functions)))
    page.open(path)
    page.click("Functions")
    assert len(page.rows()) == 100
    page.click("Show more")
    assert len(page.rows()) == 150
    page.click("IR instructions")
    assert page.names()[:2] == ["f149", "f148"]
    page.click("IR instructions")
    page.find("body").send_keys("/")
    page.browser.switch_to.active_element.send_keys("F14 licm")
    found = ["f14"] + [f"f14{n}" for n in range(10)]
    assert page.names() == found
    page.open(path, page.evaluate("location.hash"))
    assert page.names() == found


def test_costs_have_error_bars_and_a_waterfall_and_doubt_stays_doubt(pipediff, page):
    page.open(*export(pipediff, "html", usual(verdict="inconclusive")))
    assert page.texts(".step") == ["licm+240 ms", "pseudo-probe+90.0 ms", "gvn-30.0 ms", "total+300 ms"]
    assert page.texts(".tile")[0] == "compile time+10.0%inconclusive"
    page.click("Compile cost")
    assert page.rows()[2] == ["gvn", "1.50 s", "-30.0 ms", "", "-2.00%", "[-2.98%, -1.02%]", "inconclusive"]
    bar, whisker = page.find(".bar").rect, page.find(".whisker").rect
    assert whisker["x"] + whisker["width"] / 2 == pytest.approx(bar["x"] + bar["width"], abs=2)
    assert whisker["width"] / bar["width"] == pytest.approx(2 * 0.0174 / 0.24, rel=0.1)


def test_the_regression_opens_first_and_leads_to_its_failure(pipediff, page):
    page.open(*export(pipediff, "html", comparison(module("a.ll"), name="quiet"), usual()))
    page.click("gpu.ll: crash")
    assert page.texts("pre.card") == ["signal 11"]
    page.browser.back()
    page.settle()
    page.find(".strip a").click()
    page.settle()
    page.click("Modules")
    assert page.names() == ["a.ll"]


def test_history_and_the_stored_baseline_show(pipediff, page):
    step = {"kind": "step", "from_started": "2025-12-03T02:00:00Z", "to_started": "2025-12-04T02:00:00Z", "before": 1,
            "after": 3, "alert": True, "message": "rose in c3..c4", "reproducer": "git bisect start c4 c3"}
    news = [{"kind": "grew", "regression": True, "module": "parse.ll", "symbol": "lex", "message": "lex grew"}]
    trends = [trend([2]), trend([1, 1, 1, 3, 3], shifts=[step]), trend([9], comparison="other")]
    page.open(*export(pipediff, "html", usual(stored_baseline={"summary": "1 grew.", "news": news}), trends=trends))
    assert ["grew", "lex", "lex grew"] in page.rows() and page.texts(".trend code") == ["git bisect start c4 c3"]
    page.click("Trends")
    points = page.evaluate(
        "[...document.querySelectorAll('circle')].map(c => [c.cx.baseVal.value, c.cy.baseVal.value])")
    assert len(points) == 6 and points[0][1] == points[2][1] > points[3][1]
    assert float(page.find(".shift").get_dom_attribute("x")) == pytest.approx(points[2][0])


def test_a_report_of_history_alone_shows_its_trends(pipediff, page):
    young = trend([1, 2])
    del young["noise"]
    page.open(*export(pipediff, "html", trends=[young, trend([], comparison="licm")]))
    assert page.texts("h2") == ["probes", "licm"] and len(page.texts("circle")) == 2


def test_notes_on_a_program_show_and_a_function_with_no_diff_leads_to_its_module(pipediff, page):
    (path,) = export(pipediff, "html", program())
    page.open(path)
    assert "4,400" in page.texts(".verdict")[0]
    page.open(path, "#view=function&module=app&symbol=main")
    assert "no difference in “main”" in page.texts(".notice")[0] and page.texts("h1 code") == ["app"]


def test_a_warning_about_the_input_shows(pipediff, page):
    (path,) = export(pipediff, "html", comparison(module("plain.bc", warnings=["optnone"])))
    page.open(path)
    assert [notice for notice in page.texts(".notice") if "plain.bc is optnone" in notice]


def test_names_stay_text_and_links_to_them_work(pipediff, page):
    (path,) = export(pipediff, "html", hostile())
    page.open(path)
    for name in HOSTILE:
        page.click(shown(name))
        assert shown(name) in [text.replace("\n", "\\x0a") for text in page.texts("h1 code")]
        assert page.texts("img") == []
        page.click("Functions")
    page.click(HOSTILE[0])
    page.click("Final IR")
    assert page.texts(".code.removed") == [HOSTILE[0]]


def test_light_and_dark(pipediff, page):
    page.open(*export(pipediff, "html", usual()))
    brightness = []
    for _ in range(2):
        brightness.append(int(re.search(r"\d+", page.find("body").value_of_css_property("background-color"))[0]))
        page.click("◐")
    assert min(brightness) < 50 and max(brightness) > 200


def test_without_scripts_the_verdict_still_shows(pipediff, page):
    (path,) = export(pipediff, "html", hostile())
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page.browser.get(path.as_uri())
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert page.find("body").text.startswith("REGRESSED") and HOSTILE[0] in page.find("body").text


def test_a_large_report_keeps_what_changed_most_and_says_what_it_left_out(pipediff, page):
    noise = random.Random(1)
    functions = [function(f"f{n}", 10, 11 + n, diff=f"+{base64.b64encode(noise.randbytes(120_000)).decode()}\n")
                 for n in range(170)]
    (path,) = export(pipediff, "html", comparison(module("a.ll", *functions)))
    assert path.stat().st_size < 25_000_000
    page.open(path, "#view=function&module=a.ll&symbol=f1")
    assert re.search(r"Left out.*the diffs of \d+ of 170 functions.*is left out", " ".join(page.texts(".notice")))
    for kept in ("f169", "f0"):  # The largest change, and the example of a finding.
        page.evaluate(f"location.hash = 'view=function&module=a.ll&symbol={kept}'")
        page.settle()
        assert page.texts("h1") == [kept] and page.texts("mark") == ["1", "2"]
