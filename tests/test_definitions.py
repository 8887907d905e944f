"""A transform, a metric, a model or a warning is one definition, which then shows everywhere."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_percentage_error
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor

from analysis import book, compare, tables, write_report
from analysis.checks.evidence import CHECKS
from analysis.evaluation import metrics
from analysis.findings import Finding
from analysis.models import named_models
from analysis.targets import transforms
from analysis.targets.domains import Domain
from tests.support import html_text, sales


@pytest.fixture(autouse=True)
def definitions(monkeypatch):
    added = {"cbrt": transforms.TRANSFORMS, "half": metrics.METRICS, "near": named_models.MODELS}
    for name, known in added.items():
        monkeypatch.setitem(known, name, None)  # So that it is taken out again.

    @transforms.offered
    class CubeRoot(transforms.Transform):
        name, description, formula = "cbrt", "fit the cube root", "∛{}"
        forward, inverse = staticmethod(np.cbrt), staticmethod(lambda z: z**3)

    metrics.METRICS["half"] = metrics.Metric(
        "half",
        "shares",
        "median",
        lambda rows: np.median(rows.y),
        lambda y, p: abs(1 - p / y) / 2,
        domain=Domain.POSITIVE,
    )

    @named_models.offered(memorises=True)
    def near(sample, seed, loss):
        return KNeighborsRegressor()


def test_they_reach_the_command_line_and_the_report(skewlab, sales_file, tmp_path):
    options = ["--target", "price", "--metric", "half", "--model", "near", "--splits", 3]
    found = json.loads(skewlab("compare", sales_file, *options, "--json")[1])
    assert (found["model"], found["metric"]) == ("near", "half")
    assert found["candidates"]["cbrt+smearing"]["half"]["mean"] < 1
    result = compare(sales(), "price", metric="half", candidates=["cbrt"])
    text = html_text(write_report(result, tmp_path / "report.html"))
    assert "Use cbrt (fit the cube root): it cuts HALF" in text


def test_they_give_scikit_learns_figures():
    frame = sales()[["area", "price"]].assign(area=np.random.default_rng(0).normal(size=120))
    result = compare(frame, "price", metric="half", model="near", candidates=["cbrt"], splits=2)
    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    peer = KNeighborsRegressor().fit(train[["area"]], np.cbrt(train.price))
    expected = mean_absolute_percentage_error(test.price, peer.predict(test[["area"]]) ** 3)
    assert result.errors("cbrt")[0] == pytest.approx(expected / 2)


def test_a_metric_refuses_a_target_outside_its_domain(skewlab, tmp_path):
    sales().eval("price = price * (age > 5)").to_csv(tmp_path / "t.csv", index=False)
    _, _, error = skewlab("compare", tmp_path / "t.csv", "--target", "price", "--metric", "half")
    assert "HALF cannot be used: the target has" in error


@pytest.mark.slow
def test_they_reach_a_book(skewlab, sales_file, tmp_path, monkeypatch):
    skewlab("init", tmp_path / "book")
    monkeypatch.chdir(tmp_path / "book")
    skewlab("add", sales_file, "--target", "price", "--metric", "half", "--splits", 3)
    remedies = book.dataset("sales")["remedies"].markdown
    assert "HALF" in remedies and "cbrt" in remedies
    assert "cbrt" in [row[0] for row in tables.candidates().rows]
    assert "covers 2 datasets" in book.summary()["finding"].markdown


@pytest.mark.slow
def test_a_warning_reaches_every_output(skewlab, sales_file, tmp_path, monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Dear(Finding):
        code, severity = "dear", "warning"
        highest: float

        def sentence(self, spell):
            return f"A price reaches {self.highest:.0f}."

    def dear(evidence):
        yield Dear(highest=evidence.dataset.y.max())

    monkeypatch.setitem(CHECKS, "dear", dear)
    words = f"A price reaches {sales().price.max()}."
    options = [sales_file, "--target", "price", "--splits", 2]
    assert words in json.loads(skewlab("compare", *options, "--json")[1])["warnings"]
    assert words in skewlab("explain", *options)[1]
    assert words in skewlab("report", *options, "-o", tmp_path / "report.html")[1]
    assert words in html_text(tmp_path / "report.html")
