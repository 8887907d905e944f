"""A small table to try things on."""

import numpy as np
import pandas as pd

ROWS = 600
DISTRICTS = ("outskirts", "suburb", "centre")


def example_table() -> pd.DataFrame:
    """Simulated rents of flats, with effects that multiply. A new book starts with them too.

    >>> example_table().head(2)
       area  age   district  rent
    0   111   49  outskirts  1082
    1    61    0     centre  1429
    """
    random = np.random.default_rng(0)
    area = random.uniform(25, 160, ROWS).round()
    age = random.integers(0, 80, ROWS)
    district = random.integers(0, len(DISTRICTS), ROWS)
    noise = random.normal(0, 0.15, ROWS)
    rent = 330 * np.exp(0.011 * area - 0.004 * age + 0.3 * district + noise)
    return pd.DataFrame(
        {
            "area": area.astype(int),
            "age": age,
            "district": np.array(DISTRICTS)[district],
            "rent": rent.round().astype(int),
        }
    )
