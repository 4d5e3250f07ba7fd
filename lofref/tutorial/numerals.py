"""Numbers as a person would write them in a worked example."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from lofref.display import rounded

Term = TypeVar("Term")

Pairs = Sequence[tuple[float, float]]

MOST_TERMS = 14


def simple_fraction(value: float) -> Fraction | None:
    """The short fraction that `value` is, up to rounding.

    The bounds are such that an irrational number passes for a fraction less than once in 10,000.
    """
    if not math.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(10**5)
    is_short = abs(fraction.numerator) * fraction.denominator <= 10**8
    return fraction if is_short and math.isclose(fraction, value, rel_tol=1e-13) else None


def coordinate(value: float) -> str:
    """In full, since every later number follows from it."""
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True)
class Numerals:
    fractions: bool
    digits: int = 4

    @classmethod
    def separating(cls, lengths: Pairs, ratios: Pairs, *, fractions: bool) -> "Numerals":
        """With the fewest digits at which each pair's lower number also prints as the lower."""
        for digits in range(4, 18):
            numerals = cls(fractions, digits)
            if _keeps_order(numerals.length, lengths) and _keeps_order(numerals.ratio, ratios):
                break
        return numerals

    def length(self, value: float) -> str:
        """A distance. A short decimal is never rounded, so unequal ones do not look tied."""
        is_short = self.digits < 9 and math.isclose(float(f"{value:.9g}"), value, rel_tol=1e-14)
        return f"{value:.9g}" if is_short else self.ratio(value)

    def ratio(self, value: float) -> str:
        """A density or a score."""
        if self.fractions and (fraction := simple_fraction(value)) is not None:
            return str(fraction)
        return rounded(value, self.digits)

    def outcome(self, value: float) -> str:
        """The end of a line of working, where a fraction gets its decimal beside it."""
        text = self.ratio(value)
        return f"{text} ({rounded(value, self.digits)})" if "/" in text else text


def _keeps_order(write: Callable[[float], str], pairs: Pairs) -> bool:
    return all(Fraction(write(min(pair))) < Fraction(write(max(pair))) for pair in pairs)


def quotient(numerator: str, denominator: str) -> str:
    return " / ".join(f"({text})" if "/" in text else text for text in (numerator, denominator))


def abridged(terms: Sequence[Term], write: Callable[[Term], str], glue: str) -> str:
    """All terms, or the first three and the last."""
    if len(terms) <= MOST_TERMS:
        return glue.join(map(write, terms))
    return glue.join([*map(write, terms[:3]), "...", write(terms[-1])])
