"""Tables as CSV that a spreadsheet cannot mistake for formulas."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(frame: pd.DataFrame) -> bytes:
    def defused(cell: object) -> object:
        risky = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        return f"'{cell}" if risky else cell

    safe = frame.map(defused).rename(columns=defused)
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g").encode()
