"""The recommendation in words, with how sure it is."""

from analysis.evaluation.ranking import MAX_TOTAL_BIAS, SMALL_TABLE, Ranking
from analysis.evaluation.scores import CONSTANT
from analysis.evaluation.verdicts import MARGIN, Gain
from analysis.models.candidates import BASELINE
from analysis.models.losses import SQUARED
from analysis.text import signed


def interval_text(gain: Gain) -> str:
    return f"95% interval {gain.interval}"


def verdict_sentences(ranking: Ranking) -> list[str]:
    """The recommendation, and what qualifies it."""
    name, metric, sentences = ranking.recommended, ranking.metric, []
    pick = ranking.candidates[name]
    if not ranking.beats_constant:
        slight = (ranking.gain(ranking.ranked[0], over=CONSTANT).percent or 0) < 5
        cause = "the inputs explain next to nothing" if slight else "the evidence is too thin"
        if ranking.dataset.rows < 5 * len(ranking.dataset.inputs):
            cause = "there are too few rows for so many inputs"
        sentences.append(
            f"No model beats a constant (the {metric.aim}) by a clear margin on {metric.label}: "
            f"{cause}."
        )
    sentences += _keep_raw(ranking) if name == BASELINE else _replace_raw(ranking)
    # The fair rival is the one that changes only the aim to that of the metric.
    for rival in ranking.candidates.values():
        fair = rival.loss.aim == metric.aim != SQUARED.aim and name not in (BASELINE, rival.name)
        if fair and (gain := ranking.gain(name, over=rival.name)).percent is not None:
            sentences.append(
                f"Its gain over {rival.name} regression, which needs no transform, is "
                f"{signed(gain.percent)}% ({interval_text(gain)}; {gain.verdict})."
            )
    if pick.transform.depends_on_unit:
        base = pick.base.name
        sentences.append(f"{base} depends on the target's unit: in another unit its gain differs.")
    return sentences


def _replace_raw(ranking: Ranking) -> list[str]:
    name, metric = ranking.recommended, ranking.metric.label
    gain, pick = ranking.gain(name), f"{name} ({ranking.candidates[name].description})"
    guess = f"{pick}, whose {metric} was {gain.percent:.1f}% lower ({interval_text(gain)})."
    if gain.verdict == "better":
        sentence = (
            f"Use {pick}: it cuts {metric} by {gain.percent:.1f}% against the raw target "
            f"({interval_text(gain)})."
        )
    elif clear := [n for n in ranking.ranked if ranking.gain(n).verdict == "better"]:
        steady = ranking.gain(clear[0])
        sentence = (
            f"No clear gain over raw for the best guess, {guess} The gain of {clear[0]} is "
            f"smaller but clear: {steady.percent:.1f}% ({interval_text(steady)})."
        )
    else:
        sentence = f"No clear gain over raw. The best guess is {guess}"
    if abs(bias := ranking.bias(name)) <= MAX_TOTAL_BIAS:
        return [sentence]
    off = f"{abs(bias):.0%} {'short of' if bias < 0 else 'above'}"
    if ranking.metric.aim != "mean":
        return [sentence, f"Its predictions add up to {off} the actual total, so do not sum them."]
    shared = ranking.scores.total_is_off(name)
    why = "and raw's are no closer" if shared else "which is within the noise of the splits"
    return [sentence, f"On the test rows its predictions add up to {off} the actual total, {why}."]


def _keep_raw(ranking: Ranking) -> list[str]:
    use, metric = "Use raw (the target as it is)", ranking.metric.label
    rival = next((name for name in ranking.ranked if name != BASELINE), None)
    if ranking.gain(BASELINE).percent is None:
        return [f"{use}: it fits perfectly, so nothing can gain on it."]
    if rival is None:
        return [f"{use}: no other candidate ran."]
    gain = ranking.gain(rival)
    opening = f"No clear gain over raw: keep the target as it is. The nearest rival is {rival}"
    if (percent := gain.percent or 0.0) <= 0:
        return [f"{opening}, whose {metric} is {abs(percent):.1f}% higher ({gain.verdict})."]
    reason = {
        "small-gain": f"its gain is under {MARGIN:g}%",
        "small-table": f"with under {SMALL_TABLE} rows an unclear gain is likely to be chance",
        "biased-total": f"its predicted total is {abs(ranking.bias(rival)):.0%} off",
    }[ranking.objection(rival) or "small-gain"]
    size = f"{percent:.1f}" if percent >= MARGIN else f"{percent:.2f}"
    return [f"{opening}, whose {metric} is {size}% lower ({interval_text(gain)}), but {reason}."]
