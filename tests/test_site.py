"""The built site, in Chromium over localhost, and its PDF. Run `make site` first."""

import functools
import http.server
import os
import re
import shutil
import tarfile
import threading
import zipfile
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

import pandas as pd
import pytest
from pypdf import PdfReader

from analysis.clean.spec import load_spec
from tests.support import DATA, ROOT, html_text

pytestmark = pytest.mark.site
SITE = ROOT / "_site"
PAGES = re.findall(r"- ([\w/-]+)\.qmd", (ROOT / "_quarto.yml").read_text())
# A chapter that `skewlab add` wrote is made of ready-made sections, which fold out no code.
OWN_PAGES = [n for n in PAGES if 'page["answer"]' not in (ROOT / f"{n}.qmd").read_text("utf-8")]
SHIPPED = {"_quarto.yml", "_environment", ".gitignore", ".gitattributes"}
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
    tab.eval_on_selector_all("details.routine", "folds => folds.forEach(fold => fold.open = true)")
    assert not RAW_OUTPUT.search(tab.inner_text("main"))
    assert (
        tab.locator(".quarto-unresolved-ref, .cell-output-stderr, .cell-output-stdout").count() == 0
    )
    faulty = "images => images.filter(i => !i.naturalWidth || !i.alt).map(i => i.src)"
    assert tab.eval_on_selector_all("img", faulty) == []
    assert tab.locator("main img, main table").count() == tab.locator("main figcaption").count()

    clipped = "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth + 1).map(b => b.innerText)"
    assert tab.eval_on_selector_all(".quarto-float > div", clipped) == []

    addresses = "links => links.map(link => new URL(link.getAttribute('href'), location).href)"
    links = set(tab.eval_on_selector_all("a[href]", addresses))
    assert f"{address}/skewlab.pdf" in links
    for link in (urlsplit(link) for link in links if link.startswith(address)):
        target = SITE / (unquote(link.path).strip("/") or "index.html")
        assert target.is_file(), link
        # An entry of the atlas gets its id from the page's data.
        anchors = (f'id="{unquote(link.fragment)}"', f'"{unquote(link.fragment)}": {{"facts"')
        assert not link.fragment or any(own in target.read_text("utf-8") for own in anchors), link

    prose = " ".join(tab.locator("main p, main li, main figcaption").all_text_contents())
    assert not re.search(r"(?<![\w-])--[a-z]", prose)
    tab.keyboard.press("Tab")
    assert tab.evaluate("document.activeElement.className").startswith("skip-link")


@pytest.mark.parametrize("name", PAGES)
def test_page_on_a_phone(tab, address, name):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(f"{address}/{name}.html", wait_until="networkidle")
    tab.eval_on_selector_all("details.routine", "folds => folds.forEach(fold => fold.open = true)")
    tab.wait_for_timeout(200)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390

    for source, width in tab.eval_on_selector_all(
        "main img", "images => images.map(image => [image.currentSrc, image.clientWidth])"
    ):
        drawing = urlopen(source).read().decode()
        points = float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
        sizes = [float(size) for size in re.findall(r"font(?:-size)?:[^;]*?([\d.]+)px", drawing)]
        assert min(sizes) * width / points >= 9
        # Panels side by side would each be under half as wide.
        panels = [
            float(w) for w in re.findall(r'<clipPath[^>]*>\s*<rect [^>]*width="([\d.]+)', drawing)
        ]
        assert len(panels) > 6 or all(panel > 0.4 * points for panel in sorted(panels)[-1:])

    signs = """boxes => boxes.map(box =>
        [box.scrollWidth > box.clientWidth + 1, box.previousElementSibling.checkVisibility()])"""
    tables = tab.eval_on_selector_all(".table-box", signs)
    assert len(tables) == tab.locator("main table").count()
    assert all(scrolls == signed for scrolls, signed in tables)


def test_the_answer_and_the_decision_fit_a_laptops_screen(tab, address):
    tab.set_viewport_size({"width": 1366, "height": 700})
    tab.goto(f"{address}/index.html", wait_until="networkidle")
    table = tab.locator(".decision table").bounding_box()
    assert tab.locator(".decision tbody td").count() == 6 and table["y"] + table["height"] <= 700
    assert 0 < len(re.findall(r"\d[\d.,]*", tab.locator(".callout").first.inner_text())) <= 3


def test_a_dot_names_its_dataset_and_leads_to_its_entry(tab, address):
    tab.goto(f"{address}/index.html", wait_until="networkidle")
    rings = tab.locator('.live [id^="zeros-"] a').first
    assert rings.is_visible()
    tab.get_by_label("Show targets with zeros").uncheck()
    assert not rings.is_visible()
    dot = tab.locator('.live a[aria-label="AER/CPS1988"]').first
    dot.dispatch_event("pointerenter")
    assert tab.inner_text(".live output") == "AER/CPS1988"
    dot.dispatch_event("click")
    assert "python -m studies AER/CPS1988" in tab.inner_text("tr.entry")


def test_a_late_answer_for_another_screen_leaves_a_live_figure_alone(tab, address):
    phone, held = {"width": 390, "height": 800}, []
    tab.set_viewport_size(phone)
    tab.goto(f"{address}/index.html", wait_until="networkidle")
    narrow = tab.get_attribute(".live svg", "viewBox")

    def hold_fetches(route):
        if route.request.resource_type == "fetch":
            held.append(route)
        else:
            route.continue_()

    tab.route("**/*.svg", hold_fetches)
    with tab.expect_request(lambda request: request.resource_type == "fetch"):
        tab.set_viewport_size({"width": 1280, "height": 800})
    tab.set_viewport_size(phone)
    tab.wait_for_timeout(500)
    with tab.expect_request_finished():
        held[0].continue_()
    tab.wait_for_timeout(500)
    assert tab.get_attribute(".live svg", "viewBox") == narrow


@pytest.mark.parametrize("name", ["zeros", "misleads"])
def test_an_explorer_moves_with_its_slider(tab, address, name):
    tab.goto(f"{address}/chapters/{name}.html", wait_until="networkidle")
    live = tab.locator(".live", has=tab.locator("input[type=range]"))
    before = live.locator("output").inner_text(), live.locator("svg").screenshot()
    live.locator("input").fill("0")
    assert live.locator("output").inner_text() != before[0]
    assert live.locator("svg").screenshot() != before[1]


def test_the_atlas_filters_and_sorts(tab, address):
    tab.goto(f"{address}/chapters/atlas.html", wait_until="networkidle")
    shown = tab.locator("#tbl-atlas tbody tr:visible")
    tab.get_by_label("Filter the datasets").fill("doctor visits")
    tab.get_by_label("Kind of target").select_option("With zeros")
    assert 2 < shown.count() < 10
    tab.get_by_role("button", name="Rows").click()
    rows = [int(n.replace(",", "")) for n in shown.locator("td:nth-child(3)").all_inner_texts()]
    assert rows == sorted(rows)


def test_dark_mode_follows_the_reader_and_turns_the_figures(tab, address):
    tab.emulate_media(color_scheme="dark")
    tab.goto(f"{address}/chapters/diamonds.html", wait_until="networkidle")
    background = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 60
    assert "invert" in tab.eval_on_selector("main img", "image => getComputedStyle(image).filter")


@pytest.mark.parametrize("name", PAGES)
def test_each_figure_and_table_folds_out_code_that_runs(tab, address, name, monkeypatch):
    tab.goto(f"{address}/{name}.html")
    snippets = tab.locator("details.code-fold pre").all_text_contents()
    floats = tab.locator("main figure.quarto-float").count()
    assert len(snippets) == floats or name not in OWN_PAGES
    monkeypatch.chdir(ROOT)
    for snippet in snippets:
        exec(snippet, {"__name__": "__main__"})
        assert (ROOT / "figure.png").exists() == ("savefig" in snippet)
        (ROOT / "figure.png").unlink(missing_ok=True)


def test_the_site_carries_the_package_and_the_books_source():
    [wheel], [source] = (list((SITE / "get").glob(pattern)) for pattern in ("*.whl", "*.tar.gz"))
    assert "analysis/cli/commands.py" in zipfile.ZipFile(wheel).namelist()
    with tarfile.open(source) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
        assert all(member.isfile() for member in archive.getmembers())
    assert {"tasks.py", "_extensions/skewlab/thaw.py", "tests/conftest.py"} <= names
    assert {"_quarto.yml", "studies/corpus.py", "data/diamonds.csv"} <= names
    assert not [
        name
        for name in names
        if name.startswith(("data/downloads", "_", "."))
        and name not in SHIPPED
        and not name.startswith("_extensions")
    ]
    assert f"get/{wheel.name}" in (SITE / "chapters/your-data.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "page"),
    [("superplasticiser", "concrete"), ("LightGBM", "flexible"), ("CPS1988", "atlas")],
)
def test_search_finds_the_words_that_readers_use(tab, address, words, page):
    tab.goto(f"{address}/index.html", wait_until="networkidle")
    tab.locator("#quarto-search input").fill(words)
    links = tab.locator("a.search-result-link")
    links.first.wait_for()
    assert any(f"{page}.html" in link.get_attribute("href") for link in links.all())


def test_search_holds_no_folded_code():
    assert "from studies" not in (SITE / "search.json").read_text("utf-8")


@pytest.mark.parametrize("name", AVAILABLE)
def test_every_available_dataset_is_in_the_site(name):
    if SPECS[name].summary:
        assert len(pd.read_csv(SITE / "generated" / f"{name}-splits.csv")) >= 2
        assert f">{SPECS[name].title}<" in figure("fig-summary-heatmap")
    else:
        assert f"{SPECS[name].title}: mean test RMSE" in html_text(SITE / "chapters/tanh.html")


def test_the_corpus_is_whole():
    datasets, scores = (
        pd.read_csv(SITE / f"generated/corpus-{n}.csv") for n in ("datasets", "results")
    )
    assert len(datasets) == scores.dataset.nunique() == 177
    assert (
        datasets[["coverage", "rmse_regret_of_pick", "mae_regret_of_pick"]].notna().all(axis=None)
    )


def test_the_site_holds_no_listing_address_or_local_path():
    for path in (p for p in SITE.rglob("*") if p.suffix in (".html", ".json", ".csv", ".svg")):
        text = path.read_text("utf-8")
        assert "mercadolibre" not in text and str(ROOT) not in text, path


def test_the_pdf_has_every_chapter_and_no_blank_page():
    pages = PdfReader(SITE / "skewlab.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert min(map(len, texts)) > 100  # The footer alone is shorter.
    assert not RAW_OUTPUT.search("\n".join(texts))
    notes = (note.get_object() for page in pages for note in page.get("/Annots", []))
    addresses = [note["/A"].get("/URI", "http") for note in notes if "/A" in note]
    assert all(address.startswith("http") for address in addresses)
    assert (
        len(set(re.findall(r"^Chapter (\d+)( ·|$)", "\n".join(texts), re.MULTILINE)))
        == len(PAGES) - 2
    )
    assert all(
        words in " ".join(texts[0].split())
        for words in ("The skewlab project", "2027", "MIT", "Cite as")
    )


@pytest.mark.findings
@pytest.mark.parametrize("name", PAGES)
def test_the_prose_agrees_with_the_results(name):
    assert "A result has changed" not in html_text(SITE / f"{name}.html")


@pytest.mark.findings
def test_the_readme_repeats_the_books_headline():
    pattern = r"On (\d+) skewed datasets with no zeros, .*? (\d+)% smaller"
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    book = re.search(pattern, html_text(SITE / "index.html").replace(" %", "%"))
    assert re.search(pattern, readme).groups() == book.groups()

    def marks(svg):
        return [round(float(x)) for x in re.findall(r'<use [^>]* x="([\d.]+)"', svg)]

    built = marks(figure("fig-answer-headline"))
    assert built and marks((ROOT / "docs/images/headline.svg").read_text("utf-8")) == pytest.approx(
        built, abs=2
    )
