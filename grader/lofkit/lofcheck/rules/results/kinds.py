"""A result of the wrong kind, or with the wrong text or keys."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ...values import Opaque, Table, same
from ...wording import listing
from ..rule import Rule
from .pair import Pairs, whenever_wrong, wrong_pairs


def opaque(pattern: str, text: str) -> Any:
    def test(y: Any, e: Any) -> Any:
        item = y[0] if isinstance(y, list) else y
        return isinstance(item, Opaque) and re.search(pattern, item.kind)

    return whenever_wrong(text, test)


def is_one_part(y: Any, e: Any) -> bool:
    is_tuple = isinstance(y, list) or (isinstance(y, np.ndarray) and y.ndim > np.ndim(e))
    return is_tuple and 1 < len(y) <= 3 and sum(same(part, e) for part in y) == 1


def has_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and any(map(has_text, value)))


def container(value: Any) -> str:
    kinds = {str: "text", dict: "a dict", Table: "a DataFrame"}
    return kinds.get(type(value), "a list, tuple or array")


def other_container(pairs: Pairs) -> str:
    kinds = {(container(p.yours), container(p.expected)) for p in wrong_pairs(pairs)}
    (yours, expected), *others = kinds
    if others or yours == expected or any(isinstance(p.yours, Opaque) for p in pairs):
        return ""
    if any(p.yours is None or p.expected is None for p in pairs):
        return ""
    return (
        f"Your result is not the kind of thing that the step asks for, which is {expected}.\n"
        "Which variable do you return? Does one last conversion remain to be done?"
    )


def other_columns(pairs: Pairs) -> str:
    y, e = wrong_pairs(pairs)[0].yours, wrong_pairs(pairs)[0].expected
    if not (isinstance(y, Table) and isinstance(e, Table)):
        return ""
    if e.columns.keys() - y.columns.keys():
        return "Column names must match letter for letter. Which names does the step ask for?"
    wrong = [name for name in e.columns if not same(y.columns[name], e.columns[name])]
    if wrong and all(any(same(y.columns[n], each) for each in e.columns.values()) for n in wrong):
        return (
            f"Under {listing(map(repr, wrong))} stand the values of another column.\n"
            "Which of your variables goes with which name?"
        )
    return ""


def words_of(value: Any) -> list[str]:
    """The words and numbers of a text, or of a dict's keys or a list of texts."""
    return re.findall(r"\w+", value if isinstance(value, str) else " ".join(value))


def folded_words(value: Any) -> set[str]:
    return {word.lower() for word in words_of(value)}


def other_case(y: Any, e: Any) -> bool:
    return folded_words(y) == folded_words(e) and set(words_of(y)) != set(words_of(e))


def other_keys(pairs: Pairs) -> str:
    wrong = wrong_pairs(pairs)
    if not all(isinstance(p.yours, dict) and isinstance(p.expected, dict) for p in wrong):
        return ""
    if any(p.yours.keys() == p.expected.keys() for p in wrong):
        return ""
    y, e = wrong[0].yours, wrong[0].expected
    extra, missing = ([repr(k[:30]) for k in a if k not in b][:5] for a, b in ((y, e), (e, y)))
    return (
        f"Your dict has other keys. Extra: {listing(extra)}. Missing: {listing(missing)}.\n"
        "What exactly do you use as a key, and when do you store one?"
    )


KIND_RELATIONS = (
    Rule(
        "no-return",
        "returns nothing",
        whenever_wrong("Which `return` should hand the result back here?", lambda y, e: y is None),
    ),
    Rule(
        "not-called",
        "names a function or method without calling it",
        opaque("function|method", "You return a function itself. Are its round brackets missing?"),
    ),
    Rule(
        "returns-error",
        "returns an exception in place of raising it",
        opaque("Error$|^Exception$", "An exception that is returned stops nothing. Is it raised?"),
    ),
    Rule(
        "lazy-result",
        "returns a generator or view in place of its items",
        opaque(
            "^(generator|map|filter|zip|enumerate|reversed|dict_.*)$|iterator",
            "Such an object only promises its items. What would collect them?",
        ),
    ),
    Rule(
        "returns-too-much",
        "returns the right result together with something else",
        whenever_wrong(
            "One part of your result is right, and the rest was not asked for.\n"
            "Does your `return`, or a call that it uses, give several things?",
            is_one_part,
        ),
    ),
    Rule(
        "text-result",
        "returns text in place of a value",
        whenever_wrong(
            "Your result is or holds text, which later code cannot compute with.\n"
            "Do you format the value, or put it in quotes, before you return it?",
            lambda y, e: has_text(y) and isinstance(e, np.ndarray) and e.size,
        ),
    ),
    Rule("wrong-container", "returns another kind of container", other_container),
    Rule("wrong-columns", "misnames or mixes up the columns of its table", other_columns),
    Rule(
        "numbers-for-booleans",
        "returns 0 and 1 in place of False and True",
        whenever_wrong(
            "Your 0s and 1s are in the right places, but they are numbers, not Booleans.\n"
            "What is the type, or dtype, of what holds them?",
            lambda y, e: e.dtype == bool and same(y, e),
            "arrays",
        ),
    ),
    Rule(
        "booleans-for-numbers",
        "returns True and False in place of numbers",
        whenever_wrong(
            "You return verdicts, and the step asks for numbers. Is there a comparison too many?",
            lambda y, e: y.dtype == bool and e.dtype != bool and y.shape == e.shape,
            "arrays",
        ),
    ),
    Rule(
        "inexact",
        "leaves rounding errors in numbers that must be exact",
        whenever_wrong(
            "Your numbers are off only in their last digits, and this step needs them exact.\n"
            "Which of your operations can floats do only approximately?",
            same,
            "numbers",
        ),
    ),
    Rule(
        "positions-for-booleans",
        "returns the positions of the true entries in place of Booleans",
        whenever_wrong(
            "You return where the answer is True. The step wants True or False for every place.\n"
            "What did you have before you looked up the positions?",
            lambda y, e: (
                e.dtype == bool
                and any(
                    same(y, each)
                    for each in (np.flatnonzero(e), np.argwhere(e), np.array(np.nonzero(e)))
                )
            ),
            "arrays",
        ),
    ),
    Rule(
        "letter-case",
        "treats upper and lower case otherwise than asked",
        whenever_wrong(
            "Your words differ from the expected ones only in upper and lower case.\n"
            "What does the step say about case? Is it applied wherever it should be?",
            other_case,
        ),
    ),
    Rule(
        "separators",
        "puts other separators or spaces into its text",
        whenever_wrong(
            "The words and numbers are right, but not what stands between or around them.\n"
            "Compare the two letter by letter. What comes before the first, and after the last?",
            lambda y, e: isinstance(y, str) and words_of(y) == words_of(e),
        ),
    ),
    Rule(
        "reordered",
        "gives the right values in another order",
        whenever_wrong(
            "The parts are right, but their order is not. Which order does the step ask for?",
            lambda y, e: sorted(words_of(y)) == sorted(words_of(e)) and words_of(y) != words_of(e),
        ),
    ),
    Rule("wrong-keys", "gives a dict with keys missing or extra", other_keys),
)
