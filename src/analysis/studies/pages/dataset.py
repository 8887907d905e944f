"""A dataset's chapter: raw against log, as in the log study, and then every candidate."""

from analysis.comparison import Comparison
from analysis.errors import UnavailableError
from analysis.reporting import verdict
from analysis.reporting.blocks import Block, Bullets, Callout, Paragraph
from analysis.reporting.notes import note
from analysis.reporting.numbers import fixed, share
from analysis.reporting.sentences import verdict_sentences
from analysis.sections import data as data_sections
from analysis.sections import results as result_sections
from analysis.sections.results import effect, lean
from analysis.studies.shelf import BOTH as METRICS
from analysis.studies.shelf import Entry, Sections, Shelf

NAMES = ("finding", "data", "preparation", "shape", "scores", "fits", "remedies", "diagnostics")
PURPOSES = {"rmse": "For means and totals (RMSE).", "mae": "For a typical case (MAE)."}


def sections(shelf: Shelf, name: str) -> Sections:
    try:
        entry = shelf.entry(name)
    except UnavailableError as error:
        absent: list[Block] = [Paragraph("Not computed, because the data file is missing.")]
        return {**dict.fromkeys(NAMES, absent), "finding": [Callout(str(error), warning=True)]}

    full, own, dataset = entry.full, entry.by_metric[entry.options.metric], entry.full.dataset
    diagnostics = full.diagnostics
    rivals = (
        n for n in ("log1p", result_sections.log_like(full), *own.ranked) if n in full.candidates
    )
    rival = next((name for name in rivals if name != "raw"), None)
    scores: list[Block] = (
        [Paragraph(verdict.splits_text(full.splits))] if full.splits.kind != "random" else []
    )
    if rival:
        scores += [result_sections.scores_table(full, rival), *result_sections.paired(full, rival)]
    # The cleaning table already shows what the spec's rules removed.
    notes = [note(found) for found in dataset.findings if found.code != "rule"]
    noticed = [f for r in (own, *entry.by_metric.values()) for f in r.findings]
    remarks = [note(found) for found in noticed if found.severity != "note"]
    checks = [text for text in dict.fromkeys(remarks) if text not in own.warnings]
    checks += verdict.skipped_notes(full.ranking)
    return {
        "finding": [
            *(Callout(text, warning=True) for text in own.warnings),
            Callout(_finding(entry, rival)),
        ],
        "data": [*data_sections.source(dataset), data_sections.columns_table(dataset)],
        "preparation": [
            data_sections.preprocessing_table(full),
            *data_sections.cleaning(dataset),
            *([Bullets(notes)] if notes else []),
        ],
        "shape": result_sections.shape(full),
        "scores": [*scores, result_sections.per_split_download(full)],
        "fits": [*_bias(full, rival), result_sections.fits(full, diagnostics, rival)],
        "remedies": [
            *(Callout(_advice(entry.by_metric[metric])) for metric in METRICS),
            *result_sections.all_candidates(full, full.metrics),
            verdict.ranked_table(own.ranking),
            *([Bullets(checks)] if checks else []),
        ],
        "diagnostics": [
            *result_sections.explanation(own, diagnostics),
            *result_sections.intervals(full, diagnostics),
        ],
    }


def _finding(entry: Entry, rival: str | None) -> str:
    result = entry.full
    skew = result.diagnostics.skewness()
    text = f"The target is {lean(skew)} (skewness {fixed(skew)})."
    if rival:
        gains = {metric: result.gain(rival, metric=metric) for metric in METRICS}
        subject = "Fitting its log" if rival == "log1p" else f"The candidate {rival}"
        text += f" {subject} {effect(gains['rmse'], 'rmse')}, and {effect(gains['mae'], 'mae')}."
    means, typical = (entry.by_metric[metric].recommended for metric in METRICS)
    if means == typical:
        return (
            f"{text} Among all the remedies, the pick is {means} for means and typical cases alike."
        )
    return (
        f"{text} Among all the remedies, the pick is {means} for means and {typical} for "
        "typical cases."
    )


def _advice(result: Comparison) -> str:
    return " ".join([PURPOSES[result.metric], *verdict_sentences(result.ranking)])


def _bias(result: Comparison, rival: str | None) -> list[Block]:
    scores = result.ranking.scores
    if rival is None or scores.total_ratio("raw") is None:
        return []
    totals = [share(scores.total_ratio(name)) for name in ("raw", rival)]
    capped = [share(scores.clipped(name)) for name in ("raw", rival)]
    return [
        Paragraph(
            f"Over all splits, the predictions of raw add up to {totals[0]} of the actual total "
            f"and those of {rival} to {totals[1]}. The cap applied to {capped[0]} and {capped[1]} "
            "of them."
        )
    ]
