"""The recommendation in words, with how sure it is."""

from dataclasses import replace

from analysis.evaluation import rivals
from analysis.evaluation.gains import MARGIN, Gain, Interval
from analysis.evaluation.pick import MAX_TOTAL_BIAS
from analysis.evaluation.ranking import Ranking
from analysis.evaluation.scores import CONSTANT
from analysis.features.forms import PLAIN
from analysis.models.candidates import BASELINE, Candidate
from analysis.models.methods import Method
from analysis.targets.transforms import Raw
from analysis.text import signed

# A gain over the constant of fewer percent is next to nothing.
SLIGHT_GAIN = 5
# With fewer rows to each input, a model has little chance.
ROWS_PER_INPUT = 5


def interval_text(gain: Gain) -> str:
    return f"95% interval {gain.interval}"


def verdict_sentences(ranking: Ranking) -> list[str]:
    """The recommendation, and what qualifies it."""
    sentences = uselessness(ranking)
    if ranking.recommended == BASELINE:
        sentences.append(_keep_raw(ranking))
    else:
        sentences.append(_replace_raw(ranking))
        sentences.append(_missed_total(ranking))
        sentences.append(_passed_over(ranking))
        sentences.append(_shares(ranking))
        sentences.append(_against_rival(ranking))
    sentences += [_typical_cases(ranking), _unit(ranking)]
    return [sentence for sentence in sentences if sentence]


def decision_sentences(ranking: Ranking) -> list[str]:
    """At most two: what to use, and what treating the target adds to that, like for like."""
    useless = uselessness(ranking)
    if ranking.recommended != BASELINE:
        return [*useless, _use(ranking), _like_for_like(ranking)][:2]
    return [*useless, "Keep the target as it is."] if useless else [_keep_raw(ranking)]


def caveats(ranking: Ranking) -> list[str]:
    """What a reader of `decision_sentences` may have to act on."""
    sentences = [_typical_cases(ranking), _unit(ranking)]
    if ranking.recommended != BASELINE:
        sentences = [_missed_total(ranking), _passed_over(ranking), _steadier(ranking), *sentences]
    return [sentence for sentence in sentences if sentence]


def _unit(ranking: Ranking) -> str:
    if not ranking.pick.transform.depends_on_unit:
        return ""
    name = ranking.pick.method.remedy.name
    return f"{name} depends on the target's unit: in another unit its gain differs."


def uselessness(ranking: Ranking) -> list[str]:
    """A sentence if no model beats a constant, with the likely cause."""
    if ranking.beats_constant:
        return []
    metric, best = ranking.metric, ranking.gain(ranking.ranked[0], over=CONSTANT)
    if ranking.dataset.rows < ROWS_PER_INPUT * len(ranking.dataset.inputs):
        cause = "there are too few rows for so many inputs"
    elif best.verdict == "worse":
        cause = "it beats them all"
        if not ranking.best(metric.rival):
            cause += f", and {metric.rival}, which aims at this metric, did not run"
    elif (best.percent or 0) < SLIGHT_GAIN:
        cause = "the inputs explain next to nothing"
    else:
        cause = "the evidence is too thin"
    return [
        f"No model beats a constant (the {metric.aim}) by a clear margin on {metric.label}: "
        f"{cause}."
    ]


def _keep_raw(ranking: Ranking) -> str:
    use, metric = "Use raw (the target as it is)", ranking.metric.label
    rival = next((name for name in ranking.ranked if name != BASELINE), None)
    if ranking.gain(BASELINE).percent is None:
        return f"{use}: it fits perfectly, so nothing can gain on it."
    if rival is None:
        return f"{use}: no other candidate ran."
    gain = ranking.gain(rival)
    percent = gain.percent or 0.0
    opening = f"No clear gain over raw: keep the target as it is. The nearest rival is {rival}"
    if percent <= 0:
        return f"{opening}, whose {metric} is {abs(percent):.1f}% higher ({gain.verdict})."
    size = f"{percent:.1f}" if percent >= MARGIN else f"{percent:.2f}"
    reason = _reason(ranking, rival)
    return f"{opening}, whose {metric} is {size}% lower ({interval_text(gain)}), but {reason}."


def _replace_raw(ranking: Ranking) -> str:
    luck = f", after allowing for its being picked from {len(ranking.candidates)}"
    return f"{_use(ranking, luck if is_reduced(ranking) else '')} {_steadier(ranking)}".strip()


def _use(ranking: Ranking, luck: str = "") -> str:
    metric, gain = ranking.metric.label, ranking.quoted_gain()
    pick, percent = f"{ranking.pick.name} ({ranking.pick.description})", gain.percent or 0.0
    if gain.verdict != "better":
        return (
            f"No clear gain over raw for the best guess, {pick}, whose gain in {metric} is "
            f"{signed(percent)}% ({interval_text(gain)}){luck}."
        )
    verb = "The least bad is" if ranking.loses_to_constant else "Use"
    inputs = "" if ranking.pick.form == PLAIN else " on plain inputs"
    return (
        f"{verb} {pick}: it cuts {metric} by {percent:.1f}% against the raw target{inputs} "
        f"({interval_text(gain)}){luck}."
    )


def _steadier(ranking: Ranking) -> str:
    name = rivals.steadier(ranking)
    if name is None:
        return ""
    gain = ranking.quoted_gain(name)
    return f"The gain of {name} is clear: {gain.percent:.1f}% ({interval_text(gain)})."


def _like_for_like(ranking: Ranking) -> str:
    """The title's question in one sentence: the best treatment against the best raw."""
    pick = ranking.pick
    untreated = ranking.best(pick.untreated) or BASELINE
    treated = pick.name if pick.method.treats else rivals.best_treated(ranking)
    if treated is None:
        return "No treatment of the target was run beside it."
    form = ranking.candidates[untreated].form
    if pick.form == PLAIN and untreated == BASELINE:
        return "All of that comes from treating the target."
    if untreated == BASELINE and _raw_twin(pick) not in ranking.candidates:
        return "Raw was not run on the same form, so the inputs’ share of that is not known."
    if pick.form != form:
        treated = rivals.best_treated(ranking) or treated
    gain = ranking.gain(treated, over=untreated)
    if gain.percent is None:
        return f"Treating the target adds nothing, since {untreated} fits perfectly."
    outcome = {"better": "helps", "inconclusive": "makes no clear difference"}
    outcome |= {"equivalent": "makes next to no difference", "worse": "does harm"}
    lead = "Like for like" if ranking.candidates[treated].form == form else "With each at its best"
    return (
        f"{lead}, treating the target {outcome[gain.verdict]}: {treated} {_over(gain, untreated)}."
    )


def _over(gain: Gain, rival: str) -> str:
    """A loss is said as one, and its interval turns with it."""
    assert gain.percent is not None and gain.interval is not None
    if gain.percent >= 0:
        return f"gains {signed(gain.percent)}% over {rival} ({gain.interval})"
    low, high = gain.interval
    return f"is {signed(-gain.percent)}% worse than {rival} ({Interval(-high, -low)})"


def _raw_twin(candidate: Candidate) -> str:
    return replace(candidate, method=Method(Raw())).name


def _missed_total(ranking: Ranking) -> str:
    name = ranking.recommended
    bias = ranking.bias(name)
    if abs(bias) <= MAX_TOTAL_BIAS:
        return ""
    off = f"{abs(bias):.0%} {'short of' if bias < 0 else 'above'} the actual total"
    if ranking.metric.aim != "mean":
        return f"The predictions of {name} add up to {off}, so do not sum them."
    if abs(ranking.bias(BASELINE)) >= abs(bias):
        return f"The test predictions of {name} add up to {off}, and raw's are no closer."
    return f"On the few splits that {name} met, its predictions add up to {off}."


def _passed_over(ranking: Ranking) -> str:
    """Why the candidate with the lowest error is not the pick, if its lead is of any size."""
    best = ranking.ranked[0]
    lead = ranking.gain(best, over=ranking.recommended).percent or 0
    if lead < MARGIN:
        return ""
    reason = _reason(ranking, best)
    return f"The {ranking.metric.label} of {best} is {lead:.1f}% lower still, but {reason}."


def _reason(ranking: Ranking, name: str) -> str:
    """Why a candidate with a lower error than the pick's is not the pick."""
    return {
        "small-gain": f"its gain is under {MARGIN:g}%",
        "small-table": "with so few rows a gain this unsure is likely to be chance",
        "biased-total": f"its predicted total is {abs(ranking.bias(name)):.0%} off",
        "useless-trees": "its trees do not clearly beat a constant",
        None: "rates should multiply unless adding is clearly better"
        if "exposure" in ranking.dataset.weighing
        else "that is too little to be worth a less simple model",
    }[ranking.objection(name)]


def _shares(ranking: Ranking) -> str:
    """What the model and the inputs' form gained, and what treating the target added."""
    pick = ranking.pick
    others = [own for own in ranking.candidates.values() if own.model == pick.model]
    shaped = [own for own in others if own.form != PLAIN]
    if not shaped and not pick.model.label:
        return ""
    source = f"the model {pick.model.label}" if pick.model.label else "the inputs"
    untreated = ranking.best(pick.untreated) or BASELINE
    if ranking.candidates[untreated].form.trees and not pick.model.label:
        source = "curves and trees"
    if not pick.method.treats:
        alone, treated = f"That comes from {source} alone", rivals.best_treated(ranking)
        if treated is None:
            return f"{alone}."
        gain = _judged(ranking.gain(treated, over=untreated))
        return f"{alone}: the gain from also treating the target is at best {gain}, with {treated}."
    if shaped and all(own.method.treats for own in shaped):
        return "Raw was not run on the same form, so the inputs’ share of that is not known."

    change = f"reshaping {source}" if source == "the inputs" else f"using {source}"
    lead = f"As measured, {change}" if is_reduced(ranking) else change[0].upper() + change[1:]
    share = round(ranking.gain(untreated).percent or 0, 1)
    alone = f"gains {share:.1f}% ({untreated})" if share > 0 else "gains nothing"
    added = _judged(ranking.gain(pick.name, over=untreated))
    return f"{lead} alone {alone}. Against that, treating the target gains {added}."


def _against_rival(ranking: Ranking) -> str:
    """The pick against the remedy that aims at the metric, unless that is raw or the pick's own."""
    metric, pick = ranking.metric, ranking.pick
    rival = ranking.best(metric.rival)
    # A rival that depends on the unit aims at rates, where the metric scores totals.
    misses_aim = "exposure" in ranking.dataset.weighing and metric.rival == "log1p"
    if rival is None or misses_aim or metric.rival in (BASELINE, pick.treatment):
        return ""
    gain = _judged(ranking.gain(pick.name, over=rival))
    return (
        f"The gain of {pick.name} over {rival}, which aims straight at {metric.label}, is {gain}."
    )


def _typical_cases(ranking: Ranking) -> str:
    clear = rivals.clear_by_mae(ranking)
    if clear is None:
        return ""
    by_mae, name = clear
    gain = by_mae.quoted_gain(name)
    return (
        f"For typical cases the evidence is clear: {name} cuts MAE by {gain.percent:.1f}% "
        f"({interval_text(gain)})."
    )


def _judged(gain: Gain) -> str:
    if gain.percent is None:
        return "nil, since that fits perfectly"
    return f"{signed(gain.percent)}% ({interval_text(gain)}; {gain.verdict})"


def is_reduced(ranking: Ranking) -> bool:
    """Whether the gain that is quoted for the pick prints otherwise than the measured one."""
    quoted, measured = ranking.quoted_gain(), ranking.gain(ranking.recommended)
    return round(quoted.percent or 0, 1) != round(measured.percent or 0, 1)
