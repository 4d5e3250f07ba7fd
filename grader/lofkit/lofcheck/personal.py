"""Personal data: what a course's key and a student's id pick from a set of choices."""

from __future__ import annotations

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

PLACEHOLDER_ID, SAMPLE_ID = "your id", "sample"
PUBLIC_KEY = "public"  # of labs that are built outside any course


@dataclass(frozen=True)
class OneOf:
    """One of the options."""

    options: Any

    def __post_init__(self) -> None:
        if not isinstance(self.options, np.ndarray):  # a range could not be stored
            object.__setattr__(self, "options", list(self.options))


@dataclass(frozen=True)
class Shuffled:
    """The items of a list or the rows of an array, in a personal order."""

    items: Any


@dataclass(frozen=True)
class Shifted:
    """An array with a number added to it."""

    items: Any
    by: Any


def normal_id(student_id: str) -> str:
    return "".join(student_id.split()).casefold()


def is_placeholder(student_id: str) -> bool:
    return "".join(filter(str.isalnum, normal_id(student_id))) in ("", "yourid", "yourstudentid")


def hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest(), "big")


def picked(choices: Any, text: str) -> Any:
    """`choices` with each choice in it made. Released labs rely on this never changing."""
    if isinstance(choices, OneOf):
        return picked(choices.options[hashed(text) % len(choices.options)], f"{text}/")
    if isinstance(choices, Shuffled):
        items = picked(choices.items, f"{text}/")
        order = sorted(range(len(items)), key=lambda place: hashed(f"{text}#{place}"))
        return items[order] if isinstance(items, np.ndarray) else [items[i] for i in order]
    if isinstance(choices, Shifted):
        return picked(choices.items, f"{text}/") + picked(choices.by, f"{text}+")
    if isinstance(choices, dict):
        return {key: picked(item, f"{text}/{key}") for key, item in choices.items()}
    if isinstance(choices, list):
        return [picked(item, f"{text}/{place}") for place, item in enumerate(choices)]
    return copy.deepcopy(choices)


@dataclass(frozen=True)
class Personal:
    """A step's personal data. `sample` is that of the solution, in every course.

    `key` is empty where the id alone picks. A step is `optional` if it was first released
    without personal data, so that an answer without an id still counts.
    """

    choices: Any
    sample: Any = None
    key: str = ""
    optional: bool = False

    def data(self, student_id: str) -> Any:
        student_id = normal_id(student_id)
        if student_id == SAMPLE_ID and self.sample is not None:
            return copy.deepcopy(self.sample)
        return picked(self.choices, self.key + student_id)


def pick_variant(variants: Sequence[Any], student_id: str) -> Any:
    """For an `answer_step` with `variants`, which are the same in every course."""
    return Personal(OneOf(variants)).data(student_id)


def data_for(steps: Mapping[str, Personal], function: Any, student_id: Any) -> Any:
    """`lofcheck.my_data`, in a notebook and in the grader alike."""
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if name not in steps:
        raise ValueError(f"The steps with personal data are: {', '.join(steps) or 'none'}.")
    personal, student_id = steps[name], str(student_id)
    if is_placeholder(student_id):
        print(f'Put your student id in place of "{PLACEHOLDER_ID}", and run this cell again.')
        if personal.sample is not None:
            return None  # data here would invite work that earns nothing
    elif personal.key == PUBLIC_KEY:
        print("This is the lab's public copy. For credit, use your course's: its data differ.")
    return personal.data(student_id)
