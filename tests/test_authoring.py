"""What an author calls: pairs, transforms of their own, pages, figures and tables."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import FunctionTransformer, PowerTransformer, QuantileTransformer

from analysis import InputError, book, compare, figures, tables, write_report
from analysis.report.frames import frame_table
from tests.support import edit, html_text, sales

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.ClippedPredictionWarning")


def cube(root):
    return root**3


CUBE_ROOT = {"cube-root": FunctionTransformer(np.cbrt, cube)}


def text(section):
    return section.markdown.replace("\\", "")


@pytest.mark.parametrize(
    "transformer",
    [
        CUBE_ROOT["cube-root"],
        PowerTransformer("box-cox"),
        QuantileTransformer(n_quantiles=50),
        FunctionTransformer(lambda y: -np.log(y), lambda z: np.exp(-z)),
    ],
    ids=["function", "learned", "quantiles", "falling"],
)
def test_an_own_transform_scores_as_in_scikit_learn(transformer):
    frame = sales(300).drop(columns="town")
    result = compare(frame, "price", transforms={"mine": transformer}, clip="range", splits=2)
    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    peer = TransformedTargetRegressor(LinearRegression(), transformer=transformer)
    predicted = peer.fit(train[["area", "age"]], train.price).predict(test[["area", "age"]])
    errors = predicted.clip(train.price.min(), train.price.max()) - test.price
    assert result.errors("mine")[0] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-6)
    low, high = result.fit("mine+smearing").predict_interval(frame).T
    assert 0.85 < frame.price.between(low, high).mean() < 0.96


@pytest.mark.slow
def test_an_own_log_smears_like_the_built_in_one(tmp_path):
    frame = sales(2000).assign(price=lambda f: f.price**2)
    own = {"own-log": FunctionTransformer(np.log, np.exp)}
    result = compare(frame, "price", transforms=own, splits=2)
    ours = pickle.loads(pickle.dumps(result.fit("own-log+smearing"))).predict(frame)
    assert ours == pytest.approx(result.fit("log+smearing").predict(frame), rel=1e-3)
    assert "transforms=transforms" in html_text(write_report(result, tmp_path / "r.html"))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("functions", "reason"),
    [
        ((lambda y: np.log(y - 1000), lambda z: np.exp(z) + 1000), "cannot take the target"),
        ((np.sqrt, np.exp), "inverse does not give back"),
        ((lambda y: 1 / (y - 3000.5), lambda z: 1 / z + 3000.5), "in order"),
    ],
)
def test_an_own_transform_that_does_not_fit_the_target_is_skipped(functions, reason):
    own = {"mine": FunctionTransformer(*functions, check_inverse=False)}
    assert reason in compare(sales(), "price", transforms=own, splits=2).skipped["mine"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"transforms": {"log": FunctionTransformer()}}, "cannot name a transform"),
        ({"transforms": {"{{< x >}}": FunctionTransformer()}}, "cannot name a transform"),
        ({"transforms": {"mine": np.cbrt}}, "transformer with an inverse"),
        ({"focus": "sqr"}, "Did you mean 'sqrt'"),
        ({"baseline": "log", "focus": "log"}, "must differ"),
        ({"spec": {"unti": "EUR"}}, "Did you mean 'unit'"),
    ],
)
def test_bad_keywords(keywords, message):
    with pytest.raises(InputError, match=message):
        compare(sales(), "price", **keywords)


def test_rerun_is_the_comparison_of_those_rows_and_options():
    frame = sales(200)
    again = compare(frame, "price").rerun(np.arange(150), scaler="log", splits=3)
    assert again.to_dict() == compare(frame[:150], "price", scaler="log", splits=3).to_dict()
    with pytest.raises(InputError, match="Unknown option of rerun 'drop'"):
        again.rerun(drop=["age"])


@pytest.mark.slow
def test_sections_and_figures_follow_the_pair(folder):
    page = book.dataset("example", baseline="log", focus="cube-root", transforms=CUBE_ROOT)
    gain = page.result.gain("cube-root", over="log")
    assert page.pair == "log against cube-root"
    assert "Against log, the candidate cube-root" in text(page["finding"])
    assert f"{abs(gain.percent):.1f}%" in text(page["finding"])
    assert [row[0] for row in tables.scores(page.result).rows] == ["log", "cube-root"]
    labels = [axes.get_xlabel() for axes in figures.histograms(page.result).axes]
    assert labels == ["log(rent)", "cube-root of rent"]
    summary = book.summary([page])
    assert "cube-root against log is" in text(summary["finding"])
    assert figures.heatmap(summary.results).axes[0].collections[0].get_array()[0, 0] == gain.percent
    for section in ("shape", "scores", "fits", "remedies", "diagnostics"):
        assert "cube-root" in text(page[section])


def test_the_pair_comes_from_the_call_then_the_spec_then_the_book(folder):
    assert book.dataset("example").pair == "Raw against log1p"
    edit(folder / "_quarto.yml", "\nbook:", "\nskewlab: {baseline: log, focus: sqrt}\nbook:")
    assert book.dataset("example").pair == book.summary().pair == "log against sqrt"
    edit(folder / "data/example.yml", "unit: EUR", "unit: EUR\nfocus: poisson")
    assert book.dataset("example").pair == book.summary().pair == "log against poisson"
    assert book.dataset("example", baseline="raw").pair == "Raw against poisson"


@pytest.mark.slow
def test_the_pair_is_scored_but_not_picked_where_the_candidates_leave_it_out(folder):
    counts = sales().assign(price=lambda f: f.price // 1500)
    pages = [
        book.dataset(frame, name=name, target="price", candidates=["sqrt", "poisson"])
        for name, frame in {"prices": sales(), "counts": counts}.items()
    ]
    assert all(set(page.result.candidates) == {"raw", "sqrt", "poisson"} for page in pages)
    assert [row[0] for row in tables.winners(book.summary(pages).results).rows] == [
        "prices",
        "counts",
    ]
    logged = book.summary(pages, focus="log")
    assert "log has no gain to show for counts" in text(logged["finding"])
    page = book.dataset(counts, name="counts", target="price", focus="log")
    for section in ("finding", "scores"):
        assert "log has no score: the target has" in text(page[section])
    assert all(page[section].markdown for section in ("shape", "fits", "diagnostics"))


def test_two_pages_of_one_spec_do_not_share_a_file(folder):
    shapes = [book.dataset("example", focus=focus)["shape"] for focus in ("log", "sqrt")]
    files = {text(shape).partition("](/")[2].partition(")")[0] for shape in shapes}
    assert len({(folder / name).read_bytes() for name in files}) == 2


@pytest.mark.slow
def test_the_summary_follows_the_listed_chapters(folder, skewlab, sales_file):
    skewlab("add", sales_file, "--target", "price")
    assert list(book.summary().results) == ["Example: simulated rents", "sales"]
    edit(folder / "_quarto.yml", "    - chapters/example.qmd\n", "")
    assert list(book.summary().results) == ["sales"]


def test_a_summary_leads_with_its_datasets_warnings(folder):
    page = book.dataset(sales().eval("twice = 2 * price"), name="leaky", target="price")
    assert "leaky: Likely leak" in text(book.summary([page])["finding"])


def test_scores_gains_and_intervals_print_well():
    result = compare(sales(), "price", candidates=["log"])
    score, gain = result.score("log"), result.gain("log")
    assert str(score) == f"{score.mean:.1f} ± {score.std:.1f}"
    assert str(gain.interval) == "{:.1f}% to {:.1f}%".format(*gain.interval)
    assert str(gain) == f"+{gain.percent:.1f}% (95% interval {gain.interval})"


def test_a_wide_frame_continues_below_and_loses_no_cell():
    frame = compare(sales(), "price", candidates=["log"]).to_frame()
    table = frame_table(frame)
    headings = [table.columns, *(table.rows[place] for place in table.marked)]
    assert len(table.columns) <= 8 and len(table.rows) == 3 * len(frame) + 2
    assert [name for row in headings for name in row[1:] if name] == list(frame)
    small = pd.DataFrame({"year": [2020.0, None], "x": [0.5, 12.25], "who": ["a", None]})
    assert frame_table(small).rows == [["2020", "0.50", "a"], ["–", "12.25", "–"]]
    assert frame_table(pd.Series(range(600), name="n")).rows[-1] == ["100 more rows"]
