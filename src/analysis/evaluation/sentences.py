"""The recommendation in words, with how sure it is."""

from typing import TYPE_CHECKING

from analysis.evaluation.results import MAX_TOTAL_BIAS, objection
from analysis.evaluation.verdicts import MARGIN, Gain
from analysis.text import signed

if TYPE_CHECKING:
    from analysis.evaluation.comparison import Comparison

DESCRIPTIONS = {
    "raw": "the target as it is",
    "log1p": "fit log(1 + y)",
    "log": "fit the log of the target",
    "sqrt": "fit the square root of the target",
    "box-cox": "fit a power of the target, chosen by likelihood",
    "asinh": "fit the inverse hyperbolic sine of the target",
    "tanh": "fit the tanh of the target over its mean size",
    "poisson": "Poisson regression with a log link",
    "gamma": "gamma regression with a log link",
    "median": "median regression on the raw target",
}


def described(name: str) -> str:
    base, _, smearing = name.partition("+")
    text = DESCRIPTIONS.get(base, f"fit the {base} of the target")
    return f"{name} ({text}{', and correct the result to a mean' if smearing else ''})"


def interval_text(gain: Gain) -> str:
    low, high = gain.interval or (0, 0)
    return f"95% interval {signed(low)}% to {signed(high)}%"


def verdict_sentences(result: "Comparison") -> list[str]:
    """Warnings first, then the recommendation, then what qualifies it."""
    name, metric = result.recommended, result.metric.upper()
    sentences = list(result.warnings)
    if not result.beats_constant:
        constant = "mean" if result.metric == "rmse" else "median"
        slight = (result.gain(result.ranked[0], over="constant").percent or 0) < 5
        cause = "the inputs explain next to nothing" if slight else "the evidence is too thin"
        if result.dataset.rows < 5 * len(result.dataset.inputs):
            cause = "there are too few rows for so many inputs"
        sentences.append(
            f"No model beats a constant (the {constant}) by a clear margin on {metric}: {cause}."
        )
    sentences += _keep_raw(result) if name == "raw" else _replace_raw(result)
    if result.metric == "mae" and name not in ("raw", "median") and "median" in result.candidates:
        gain = result.gain(name, over="median")
        if gain.percent is not None:
            sentences.append(
                f"Its gain over median regression, which needs no transform, is "
                f"{signed(gain.percent)}% ({interval_text(gain)}; {gain.verdict})."
            )
    if name.startswith("log1p"):
        sentences.append("log1p depends on the target's unit: in another unit its gain differs.")
    return sentences


def _replace_raw(result: "Comparison") -> list[str]:
    name, metric = result.recommended, result.metric.upper()
    gain, ratio = result.candidates[name].gains[result.metric], result.candidates[name].total_ratio
    if gain.verdict == "better":
        sentences = [
            f"Use {described(name)}: it cuts {metric} by {gain.percent:.1f}% against the raw "
            f"target ({interval_text(gain)})."
        ]
    elif clear := [n for n in result.ranked if result.gain(n).verdict == "better"]:
        steady = result.gain(clear[0])
        sentences = [
            f"No clear gain over raw for the best guess, {described(name)}, whose {metric} was "
            f"{gain.percent:.1f}% lower ({interval_text(gain)}). The gain of {clear[0]} is "
            "smaller but "
            f"clear: {steady.percent:.1f}% ({interval_text(steady)})."
        ]
    else:
        sentences = [
            f"No clear gain over raw. The best guess is {described(name)}, whose {metric} was "
            f"{gain.percent:.1f}% lower ({interval_text(gain)})."
        ]
    if ratio is not None and abs(ratio - 1) > MAX_TOTAL_BIAS:
        side = "short of" if ratio < 1 else "above"
        sentences.append(
            f"Its predictions add up to {abs(ratio - 1):.0%} {side} the actual total, so do not "
            "sum them."
        )
    return sentences


def _keep_raw(result: "Comparison") -> list[str]:
    metric = result.metric.upper()
    if result.candidates["raw"].gains[result.metric].percent is None:
        return ["Use raw (the target as it is): it fits perfectly, so nothing can gain on it."]
    rivals = [name for name in result.ranked if name != "raw"]
    if not rivals:
        return ["Use raw (the target as it is): no other candidate ran."]
    rival = result.candidates[rivals[0]]
    gain = rival.gains[result.metric]
    opening = f"No clear gain over raw: keep the target as it is. The nearest rival is {rivals[0]}"
    percent = gain.percent or 0.0
    if percent <= 0:
        return [f"{opening}, whose {metric} is {abs(percent):.1f}% higher ({gain.verdict})."]
    reason = objection(rival, result.metric, result.dataset.rows)
    size = f"{percent:.1f}" if percent >= MARGIN else f"{percent:.2f}"
    return [f"{opening}, whose {metric} is {size}% lower ({interval_text(gain)}), but {reason}."]
