"""A dataset's results, or a summary's, with the ready-made sections that show them."""

import hashlib
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from analysis import quarto
from analysis.api import compare
from analysis.book.display import Section, font_note, section
from analysis.clean.spec import load_spec
from analysis.comparison import Comparison
from analysis.errors import InputError, UnavailableError, VerdictWarning, check_choice
from analysis.evaluation.cache import in_book
from analysis.freshness.dependencies import Dependency
from analysis.freshness.watch import WATCH
from analysis.models.candidates import BASELINE
from analysis.report.blocks import Block, Callout, Paragraph
from analysis.report.sections import chapter
from analysis.report.sections import summary as summaries
from analysis.report.sections.results import log_like, pair_title
from analysis.tables import with_gain
from analysis.text import counted, listed

PAIR = ("baseline", "focus")
# The sections that a chapter may open with, which also say what is amiss with the page.
OPENINGS = ("answer", "finding")
SETTINGS = (*PAIR, "inputs")
# With any of these, a comparison runs what is named, and so takes no default forms.
NAMING = ("inputs", "candidates", "model", "scaler")


@dataclass(frozen=True, eq=False)
class Page:
    """One dataset's analysis. `page["name"]` is a ready-made section.

    In a book that `skewlab init` made:

    >>> from analysis import book
    >>> page = book.dataset("example")
    >>> page.title, page.pair
    ('Example: simulated rents', 'Raw against log1p')
    """

    name: str
    title: str
    _outcome: Comparison | UnavailableError
    # Whether the spec alone made it, so that no other page of this name can differ from it.
    _standard: bool

    @property
    def available(self) -> bool:
        """False if the spec's file has to be downloaded, and could not be."""
        return isinstance(self._outcome, Comparison)

    @property
    def result(self) -> Comparison:
        """The `Comparison`. Raises `UnavailableError` if the data is missing."""
        if isinstance(self._outcome, UnavailableError):
            raise self._outcome
        return self._outcome

    @property
    def pair(self) -> str:
        """Such as "Raw against log1p", for a heading."""
        return pair_title(self.result) if self.available else "The two models"

    def __getitem__(self, name: str) -> Section:
        build = chapter.SECTIONS[check_choice("section", name, chapter.SECTIONS)]
        if self.available:
            blocks = build(self.result)
            if name in OPENINGS:
                blocks += font_note(self.result)
            return section(blocks, _label(self.name), not self._standard)
        if name in OPENINGS:
            return section([Callout(str(self._outcome), warning=True)])
        return section([Paragraph("Not computed, because the data file is missing.")])


@dataclass(frozen=True, eq=False)
class Summary:
    """Datasets side by side. `summary["name"]` is a ready-made section.

    `results` maps each available dataset's title to its `Comparison`, all with one pair.

    In a book that `skewlab init` made:

    >>> from analysis import book
    >>> book.summary().covers
    '1 dataset'
    """

    results: dict[str, Comparison]
    missing: list[str]
    _standard: bool

    @property
    def covers(self) -> str:
        """Such as "5 of 6 datasets (Housing is missing)"."""
        count, missing = len(self.results), self.missing
        if not missing:
            return counted(count, "dataset")
        verb = "is" if len(missing) == 1 else "are"
        return f"{count} of {count + len(missing)} datasets ({listed(missing)} {verb} missing)"

    @property
    def pair(self) -> str:
        """Such as "Raw against log1p", for a heading."""
        return next(map(pair_title, self.results.values()), "The two models")

    def __getitem__(self, name: str) -> Section:
        check_choice("section", name, ("finding", "picks", *summaries.PAIR_SECTIONS))
        blocks: list[Block] = []
        if name == "finding":
            blocks = summaries.finding(self.results, self.covers)
        elif name == "picks":
            blocks = summaries.picks(self.results) if self.results else []
        elif with_gain(self.results):
            blocks = summaries.PAIR_SECTIONS[name](with_gain(self.results))
        return section(blocks, "all-summary", not self._standard)


def dataset(
    data: str | pd.DataFrame,
    *,
    name: str | None = None,
    title: str | None = None,
    unit: str | None = None,
    **keywords: Any,
) -> Page:
    """The analysis of `data/DATA.yml`, or of a DataFrame with a `name` and a `target`.

    `name` goes into the labels of ready-made sections. `keywords` are those of `compare`.

    In a book that `skewlab init` made:

    >>> from analysis import book, example_table
    >>> page = book.dataset(example_table(), name="rents", target="rent", candidates=["log"])
    >>> page.result.recommended
    'log'
    """
    root, standard = quarto.book_root(), isinstance(data, str) and not (keywords or title or unit)
    keys = dict(keywords.pop("spec", None) or {})
    keys |= {key: value for key, value in {"title": title, "unit": unit}.items() if value}
    source: Path | pd.DataFrame = data
    if isinstance(data, str):
        source, standard, name = _spec_path(root, data), standard and not name, name or data
        keys_in_force = load_spec(source, keys).model_dump()
    elif name:
        keys_in_force = keys = {"title": name} | keys
    else:
        raise InputError("A DataFrame's page needs a name, as in dataset(frame, name='mine').")
    chosen = {key: keywords.pop(key, None) or keys_in_force.get(key) for key in PAIR}
    baseline, focus = _pair(root, **chosen)
    options = keys_in_force.get("options", {}) | keywords
    if not any(options.get(name) for name in NAMING):
        keywords["inputs"] = _defaults(root).get("inputs")
    try:
        # The page's finding shows the warnings.
        with in_book(root), warnings.catch_warnings(action="ignore", category=VerdictWarning):
            result = compare(source, baseline=baseline, focus=focus, spec=keys or None, **keywords)
    except UnavailableError as error:
        return Page(name, keys_in_force["title"], error, standard)
    default = BASELINE if baseline == log_like(result) else log_like(result)
    return Page(name, keys_in_force["title"], result.under(focus=focus or default), standard)


def summary(
    pages: Iterable[Page | str] | None = None,
    *,
    baseline: str | None = None,
    focus: str | None = None,
) -> Summary:
    """Pages or specs' names side by side; by default the specs that the listed chapters analyse.

    Their pair is the one given here, else the one that they all share, else the book's.

    In a book that `skewlab init` made:

    >>> from analysis import book
    >>> list(book.summary(["example"], focus="sqrt").results)
    ['Example: simulated rents']
    """
    root, standard = quarto.book_root(), pages is None and not baseline and not focus
    if pages is None:
        WATCH.note(Dependency("datasets", str(root)))
        with WATCH.paused():
            names = quarto.listed_specs(root)
        paths = {name: _spec_path(root, name) for name in names}
        for path in paths.values():
            WATCH.note(Dependency("file", str(path)))
        pages = [name for name, path in paths.items() if path.is_file() and load_spec(path).summary]
    loaded = [dataset(page) if isinstance(page, str) else page for page in pages]
    pairs = {(page.result.baseline, page.result.focus) for page in loaded if page.available}
    shared = pairs.pop() if len(pairs) == 1 else _pair(root)
    baseline = baseline or shared[0] or BASELINE
    focus = focus or shared[1] or (BASELINE if baseline == "log1p" else "log1p")
    results: dict[str, Comparison] = {}
    for page in (page for page in loaded if page.available):
        title = page.title
        while title in results:
            title += f" ({page.name})"
        results[title] = page.result.under(baseline=baseline, focus=focus)
    return Summary(results, [page.title for page in loaded if not page.available], standard)


def _spec_path(root: Path, name: str) -> Path:
    return root / "data" / f"{name}.yml"


def _defaults(root: Path) -> dict[str, Any]:
    """What stands under `skewlab:` in the book's settings."""
    defaults: dict[str, Any] = {}
    with WATCH.paused():  # Every chapter needs the settings already, but not their `book` key.
        for part in quarto.settings(root):
            own = part.get("skewlab") or {}
            if not isinstance(own, dict):
                raise InputError(f"In _quarto.yml, `skewlab:` takes the keys {listed(SETTINGS)}.")
            defaults |= {check_choice("key under skewlab:", key, SETTINGS): own[key] for key in own}
    return defaults


def _pair(root: Path, **chosen: str | None) -> tuple[str | None, str | None]:
    """The baseline and the focus: as chosen, or else the book's."""
    defaults = _defaults(root)
    baseline, focus = (chosen.get(key) or defaults.get(key) for key in PAIR)
    return baseline, focus


def _label(name: str) -> str:
    """The name as a cross-reference label, with a hash if it had to lose characters."""
    plain = re.sub(r"[^a-z0-9_-]", "", name)
    return plain if plain == name else f"{plain}x{hashlib.sha256(name.encode()).hexdigest()[:6]}"
