"""What drives the target and what each input is worth, with captions, for reports and chapters."""

from analysis.clean.dataset import Dataset
from analysis.effects.profiles import Profile
from analysis.errors import NotApplicableError
from analysis.explanation import Explanation
from analysis.figures.decision import curves_of, effects_of
from analysis.figures.drivers import profile_of, profiles_of
from analysis.report import driver_blocks
from analysis.report.blocks import Block, Download, Figure, Paragraph
from analysis.report.formats.spreadsheet import to_csv

# A page shows the rating table of as many of the main inputs as fit in so many rows.
RATING_ROWS = 40


def drivers(explanation: Explanation) -> list[Block]:
    return [Paragraph(leading_text(explanation)), *drivers_figure(explanation)]


def leading_text(explanation: Explanation) -> str:
    own = explanation.drivers
    return f"{driver_blocks.leaders(own)} {driver_blocks.interaction(own)}".strip()


def drivers_figure(explanation: Explanation) -> list[Block]:
    own = explanation.drivers
    if not own.main_profiles:
        return []
    caption = (
        "Bars: how much the error on held-back rows grows when an input is shuffled. The rest: the "
        "average prediction as one input changes, with any inputs that are closely tied to it."
    )
    alt = "Bars of each input’s importance, and the prediction along the main inputs."
    return [Figure("drivers", caption, alt, profiles_of(own).image)]


def profile(dataset: Dataset, own: Profile) -> Figure:
    caption = "The average prediction as this input changes, with any that are closely tied to it."
    drawn = profile_of(dataset, own)
    return Figure("profile", caption, "The prediction along one input.", drawn.image)


def effects(explanation: Explanation) -> list[Block]:
    download = Download("effects", "every effect", to_csv(explanation.to_frame()))
    return [*explanation.effect_blocks(everything=False), download]


def effect_figures(explanation: Explanation) -> list[Block]:
    blocks: list[Block] = []
    if any(not effect.tied for effect in explanation.effects.all):
        caption = "The effects of the most important inputs, with any 95% intervals."
        drawn = effects_of(explanation)
        blocks.append(Figure("effects", caption, "Interval plot of the effects.", drawn.image))
    if explanation.effects.curves and explanation.effects.has_intervals:
        caption = (
            f"The mean prediction of {explanation.candidate.name} when one input is set to each "
            "value. The band is the 95% interval of the change from the input’s median."
        )
        drawn = curves_of(explanation)
        blocks.append(Figure("curves", caption, "A curve for each input that bends.", drawn.image))
    return blocks


def rates(explanation: Explanation) -> list[Block]:
    try:
        name, frame = explanation.rating(RATING_ROWS)
    except NotApplicableError as error:
        return [Paragraph(str(error))]
    dataset = explanation.drivers.dataset
    table = driver_blocks.rating_table(name, frame, dataset)
    shown = len(set(frame["input"][1:]) & set(dataset.inputs))
    if shown == len(dataset.inputs):
        return [table, Download("rates", "the rating table", to_csv(frame))]
    text = f"These are {shown} of {len(dataset.inputs)} inputs; explain -o rates.csv writes all."
    return [table.captioned(table.label, f"{table.caption} {text}")]
