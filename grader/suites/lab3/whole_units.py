"""Step 1: coordinates as exact whole numbers."""

from dataclasses import replace

import numpy as np

from lofkit.steps import Case, Group, Numbers, listing, step

from ..scenes import grid
from .decimals import Decimals, in_full, to_units, written

UNITS = {
    "ordinary": Group(
        [
            written(0.5, 1.25, 3, places=2),
            written((1.5, 2), (0.5, 4), (3, 0.5), places=1),
            written((7, 2), (0, 4), places=0),
        ],
        lambda rng: [Decimals(grid(rng, 15, 40) * 125, 3), Decimals(grid(rng, 12, 30, 3) * 5, 1)],
    ),
    "roundings": Group(
        [written(0.07, 0.29, 0.57, places=2), written((0.1, 1.1), (4.35, 0.55), places=2)],
        lambda rng: [Decimals(grid(rng, 40, 10**5), places) for places in (2, 3, 5)],
    ),
    "edges": Group(
        [
            written(-0.29, -0.07, 0.5, places=2),
            written(1090000000.001, 1090000000.002, places=3),  # one product is low, one high
            written((1.2345678, -2.5, 0), (-3.75, 0.0000001, 12), places=7),
            written(1e-9, 7e-9, 1.5e-8, places=9),
        ],
        lambda rng: [
            Decimals(grid(rng, 30, 2000, 4) - 1000, 2),
            Decimals(grid(rng, 30, 10**6, 1) + 17 * 10**12, 4),
            Decimals(grid(rng, 30, 500), 9),
        ],
    ),
}


@step(UNITS)
def whole_units(data: Decimals) -> Case:
    scene = data.scene

    def fact(row: int) -> str:
        products = scene.points[row] * 10**data.places
        numbers = listing(map(repr, products.tolist()))
        close = " Close to a whole number is not enough." if (products % 1).any() else ""
        return f"In floats, multiplying by {10**data.places} gives {numbers}.{close}"

    expect = Numbers(data.whole, tolerance=0)
    case = scene.case(scene.points, data.places, expect=expect, fact=fact)
    return replace(in_full(scene, case, f"places = {data.places}"), sketch=None)


whole_units.mistake(
    "never-rounds",
    "multiplies, and leaves results that are only close to whole numbers",
    "Print 0.07 * 100. What must still happen after the multiplication?",
    lambda p, places: p * 10**places,
    lambda p, places: p / 10.0**-places,
)
whole_units.mistake(
    "truncates",
    "cuts off the fraction in place of rounding it",
    "Print 0.29 * 100. What does a conversion to int, or a floor, do with that number?",
    lambda p, places: np.trunc(p * 10**places),
    lambda p, places: np.floor(p * 10**places),
    lambda p, places: p // 10.0**-places,
)
whole_units.mistake(
    "adds-a-half",
    "adds a half and cuts off the fraction",
    "Toward which side does a conversion to int move a negative number?",
    lambda p, places: np.trunc(p * 10**places + 0.5),
)
whole_units.mistake(
    "does-not-scale",
    "returns the coordinates in their old unit",
    "How many hundredths are 1.25? Is that the number that you return?",
    np.round,
    lambda p, places: np.rint(p),
)
whole_units.mistake(
    "rounds-first",
    "rounds away written digits before it scales",
    "What is left of a coordinate once it is rounded? Which of the two operations must come first?",
    lambda p, places: np.rint(p) * 10**places,
    lambda p, places: np.trunc(p) * 10**places,
)
whole_units.mistake(
    "wrong-factor",
    "scales by something other than 10 to the power of places",
    "How many units make 1 when places is 2? And how does Python write a power?",
    lambda p, places: np.rint(p * 10 * places),
    lambda p, places: np.rint(p * (10 ^ places)),
    lambda p, places: np.rint(p * 100),
    lambda p, places: np.rint(p / 10**places),
    lambda p, places: p / 10**places,
)
whole_units.mistake(
    "narrow-integers",
    "stores its numbers in 32 bits",
    "How many digits does an int32 hold, and how many may a result have?",
    # What becomes of a number that is too large differs between processors.
    lambda p, places: np.where(abs(units := to_units(p, places)) < 2**31, units, -(2**31)),
    lambda p, places: to_units(p, places).clip(-(2**31), 2**31 - 1),
)
