"""Write datos.xls, 1,000 made-up samples for the 2-h-1 course exercise.

Class 1 is a round cloud and class 0 a ring around it, and they overlap a little. No line
separates them. Three hidden neurons can fence the cloud in with a triangle; two cannot close it.

    pip install xlwt && python make_datos.py
"""

import math
import random
from pathlib import Path

import xlwt

ROWS = 1000
SEED = 1


def sample(label: int, rng: random.Random) -> tuple[float, float, int]:
    """Return x1, x2 and the class."""
    if label == 1:
        x1, x2 = rng.gauss(0, 0.45), rng.gauss(0, 0.45)
    else:
        radius, angle = rng.gauss(1.8, 0.3), rng.uniform(0, math.tau)
        x1, x2 = radius * math.cos(angle), radius * math.sin(angle)
    return round(x1, 4), round(x2, 4), label


def main() -> None:
    rng = random.Random(SEED)
    samples = [sample(i % 2, rng) for i in range(ROWS)]
    rng.shuffle(samples)

    book = xlwt.Workbook()
    sheet = book.add_sheet("datos inventados")
    for row, values in enumerate([("x1", "x2", "clase"), *samples]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(Path(__file__).with_name("datos.xls"))


if __name__ == "__main__":
    main()
