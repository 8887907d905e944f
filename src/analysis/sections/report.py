"""The one-file report on a comparison."""

from pathlib import Path

from analysis.comparison import Comparison
from analysis.errors import InputError
from analysis.files import check_report_path, write_atomically
from analysis.reporting import verdict
from analysis.reporting.blocks import Block, Code, Heading, Paragraph
from analysis.sections import data as data_sections
from analysis.sections import results as result_sections
from analysis.sections.snippet import fitting_code
from analysis.text import counted


def report_blocks(result: Comparison) -> list[Block]:
    dataset, diagnostics = result.dataset, result.diagnostics
    preferred = (result.recommended, "log1p", *result.ranked)
    rival = next((name for name in preferred if name != "raw" and name in result.candidates), None)
    metrics = sorted(result.metrics, key=lambda metric: metric.name != result.metric)
    blocks: list[Block] = [
        *verdict.answer(result.ranking, result.findings),
        *result_sections.all_candidates(result, metrics),
        verdict.ranked_table(result.ranking),
        Paragraph(verdict.splits_text(result.splits)),
        Heading("What was done to the data"),
        *data_sections.source(dataset),
        verdict.notes(result.ranking, result.findings),
        data_sections.columns_table(dataset),
        data_sections.preprocessing_table(result),
        *data_sections.cleaning(dataset),
        Heading("The shape of the target"),
        *result_sections.shape(result),
        Heading(f"Raw against {rival}" if rival else "The fit"),
    ]
    if rival:
        blocks += [
            result_sections.scores_table(result, rival),
            *result_sections.paired(result, rival),
        ]
    return [
        *blocks,
        result_sections.fits(result, diagnostics, rival),
        result_sections.per_split_download(result),
        Heading("Why"),
        *result_sections.explanation(result, diagnostics),
        Heading("Prediction intervals"),
        *result_sections.intervals(result, diagnostics),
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
        f"judged by {result.metric.upper()}",
        "made with skewlab",
    ]
    title = f"Should you transform {result.target}?"
    content = render(title, " · ".join(facts), report_blocks(result))
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path
