"""The built site, in Chromium over localhost, and its PDF. Run `make site` first."""

import functools
import http.server
import os
import re
import shutil
import threading
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from pypdf import PdfReader

from analysis.data.spec import load_spec
from tests.support import DATA, ROOT, html_text

pytestmark = pytest.mark.site
SITE = ROOT / "_site"
PAGES = re.findall(r"- ([\w/-]+)\.qmd", (ROOT / "_quarto.yml").read_text())
RAW_OUTPUT = re.compile(r"\?@|@(sec|fig|tbl)-|Warning:|Traceback|np\.float|\{python\}|\bnan\b|:::")


def available(spec):
    places = [DATA, DATA / "downloads", *filter(None, [os.environ.get("SKEWLAB_DATA")])]
    return any(os.path.exists(os.path.join(place, spec.source.file)) for place in places)


def figure(label):
    [path] = SITE.rglob(f"{label}-output-*.svg")
    return path.read_text("utf-8")


SPECS = {path.stem: load_spec(path) for path in DATA.glob("*.yml")}
AVAILABLE = [name for name, spec in SPECS.items() if available(spec)]


@pytest.fixture(scope="module")
def address():
    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=SITE)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, address):
    """A page that may load only from the site, and must report no problem."""
    page, problems = browser.new_page(), []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(address), refuse)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("response", lambda response: response.status >= 400 and problems.append(response.url))
    yield page
    page.close()
    assert problems == []


@pytest.mark.parametrize("name", PAGES)
def test_page(tab, address, name):
    tab.goto(f"{address}/{name}.html", wait_until="networkidle")
    assert not RAW_OUTPUT.search(tab.inner_text("main"))
    assert (
        tab.locator(".quarto-unresolved-ref, .cell-output-stderr, .cell-output-stdout").count() == 0
    )
    faulty = "images => images.filter(i => !i.naturalWidth || !i.alt).map(i => i.src)"
    assert tab.eval_on_selector_all("img", faulty) == []
    assert tab.locator("main img, main table").count() == tab.locator("main figcaption").count()

    clipped = "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth + 1).map(b => b.innerText)"
    assert tab.eval_on_selector_all(".quarto-float > div", clipped) == []

    links = set(tab.eval_on_selector_all("a[href]", "links => links.map(link => link.href)"))
    assert f"{address}/skewlab.pdf" in links
    for link in (urlsplit(link) for link in links if link.startswith(address)):
        target = SITE / (unquote(link.path).strip("/") or "index.html")
        assert target.is_file(), link
        assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text("utf-8"), (
            link
        )

    tab.set_viewport_size({"width": 360, "height": 700})
    tab.reload(wait_until="networkidle")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_finds_generated_text(tab, address):
    tab.goto(f"{address}/index.html", wait_until="networkidle")
    tab.locator("#quarto-search input").fill("superplasticiser")
    assert "concrete.html" in tab.locator("a.search-result-link").first.get_attribute("href")


@pytest.mark.parametrize("name", AVAILABLE)
def test_every_available_dataset_is_in_the_site(name):
    if SPECS[name].summary:
        assert len(pd.read_csv(SITE / "generated" / f"{name}-splits.csv")) >= 2
        assert f'id="fig-{name}-candidates"' in (SITE / "chapters" / f"{name}.html").read_text(
            "utf-8"
        )
        assert f">{SPECS[name].title}<" in figure("fig-summary-candidates-rmse")
    else:
        assert f"{SPECS[name].title}: mean test RMSE" in html_text(SITE / "chapters/tanh.html")


def test_the_corpus_is_whole_and_meets_its_targets():
    results = pd.read_csv(SITE / "generated/corpus-results.csv")
    missing = len(SPECS) - len(AVAILABLE)
    assert results.dataset.nunique() == 46 - missing
    assert ("missing" in html_text(SITE / "index.html")) == bool(missing)
    assert results.width.between(0, float("inf"), inclusive="neither").all()
    assert results.groupby("candidate").coverage.mean().between(0.88, 0.92).all()
    regrets = results.groupby("dataset")[["rmse_regret_of_pick", "mae_regret_of_pick"]].first()
    assert (regrets.mean() < 1.5).all()


def test_the_site_holds_no_listing_address_or_local_path():
    for path in (p for p in SITE.rglob("*") if p.suffix in (".html", ".json", ".csv", ".svg")):
        text = path.read_text("utf-8")
        assert "mercadolibre" not in text and str(ROOT) not in text, path


def test_the_pdf_has_every_chapter_and_no_blank_page():
    pages = PdfReader(SITE / "skewlab.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert min(map(len, texts)) > 100  # The footer alone is shorter.
    assert not RAW_OUTPUT.search("\n".join(texts))
    chapters = re.findall(
        r"^Chapter (\d+)", "\n".join(text.split("\n")[0] for text in texts), re.MULTILINE
    )
    assert len(set(chapters)) == len(PAGES) - 2


@pytest.mark.skipif(len(AVAILABLE) < len(SPECS), reason="the README describes the whole corpus")
def test_the_readme_repeats_the_books_headline():
    book = re.search(
        r"(\d+) targets have .*? on (\d+) .*? on (\d+)", html_text(SITE / "index.html")
    )
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    assert (
        re.search(r"Of (\d+) strongly .*? on (\d+) .*? on (\d+)", readme).groups() == book.groups()
    )

    def marks(svg):
        return [round(float(x)) for x in re.findall(r'<use [^>]* x="([\d.]+)"', svg)]

    built = marks(figure("fig-answer-headline"))
    assert built and marks((ROOT / "docs/images/headline.svg").read_text("utf-8")) == pytest.approx(
        built, abs=2
    )
