"""The one-file report on a comparison."""

from pathlib import Path

from analysis.comparison import Comparison
from analysis.errors import InputError
from analysis.files import check_report_path, write_atomically
from analysis.models.candidates import BASELINE
from analysis.reporting import verdict
from analysis.reporting.blocks import Block, Code, Heading, Paragraph
from analysis.sections import data, results
from analysis.sections.snippet import fitting_code
from analysis.text import counted


def report_blocks(result: Comparison) -> list[Block]:
    ranking, findings = result.ranking, result.findings
    is_new = result.recommended not in (BASELINE, result.baseline)
    pair = result.under(focus=result.recommended) if is_new else result
    return [
        *verdict.answer(ranking, findings),
        *results.all_candidates(result),
        *results.ranking(result),
        Paragraph(verdict.splits_text(result.splits)),
        Heading("What was done to the data"),
        *data.source(result),
        verdict.notes(ranking, findings),
        data.columns(result),
        *data.preparation(result),
        Heading("The shape of the target"),
        *results.shape(result, (BASELINE, results.log_like(result))),
        Heading(results.pair_title(pair)),
        *results.scores(pair),
        results.fits(pair),
        results.per_split(result),
        Heading("Why"),
        *results.explanation(result),
        Heading("Prediction intervals"),
        *results.intervals(result),
        Heading("Fit the recommended model"),
        Code(fitting_code(result)),
    ]


def save_report(result: Comparison, path: Path) -> Path:
    path = path.expanduser()
    check_report_path(path)
    if path.suffix.lower() == ".pdf":
        from analysis.reporting.formats.pdf import to_pdf as render
    else:
        from analysis.reporting.formats.html import to_html as render

    facts = [
        *([Path(result.dataset.path).name] if result.dataset.path else []),
        counted(result.dataset.rows, "row"),
        f"{result.model_name} model",
        f"judged by {result.ranking.metric.label}",
        "made with skewlab",
    ]
    title = f"Should you transform {result.target}?"
    content = render(title, " · ".join(facts), report_blocks(result))
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path
