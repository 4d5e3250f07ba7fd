"""The compact form of lofcheck.json: each distinct value stands once, and keeps its type."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

CONTAINERS = {"tuple": tuple, "set": set, "frozenset": frozenset, "dict": dict}


class CannotStore(TypeError):
    """The message is the name of a type that lofcheck.json cannot hold."""


def tiled(block: np.ndarray, shift: np.ndarray, copies: int) -> np.ndarray:
    return np.concatenate([block + copy * shift for copy in range(copies)])


def tiling(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, int] | None:
    """The arguments of `tiled` for a long array that repeats, as large public cases do."""
    if array.ndim and len(array) >= 200 and array.dtype.kind in "if":
        for size in (n for n in range(1, len(array) // 2 + 1) if len(array) % n == 0):
            parts = array[:size], np.asarray(array[size] - array[0]), len(array) // size
            if np.array_equal(tiled(*parts), array):
                return parts
    return None


class Packer:
    """Turns values into JSON, in which `{"@": 3}` stands for the fourth entry of `shared`."""

    def __init__(self, records: Sequence[type]) -> None:
        self.records = records
        self.places: dict[str, int] = {}
        self.shared: list[Any] = []

    def pack(self, value: Any) -> Any:
        packed = self.parts(value)
        text = json.dumps(packed)
        if len(text) < 24:
            return packed
        if text not in self.places:
            self.places[text] = len(self.shared)
            self.shared.append(packed)
        return {"@": self.places[text]}

    def parts(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, np.generic):
            return {"scalar": self.pack(np.asarray(value))}
        if value is None or kind in (bool, int, float, str):
            return value
        if kind is list:
            return [self.pack(item) for item in value]
        if kind is np.ndarray and value.dtype.kind == "U":
            return {"texts": value.tolist()}
        if kind is np.ndarray and value.dtype.kind in "biuf":
            if blocks := tiling(value):
                return {"tiled": self.pack(blocks)}
            numbers = (value.astype(int) if value.dtype == bool else value).ravel().tolist()
            text = " ".join(repr(number).removesuffix(".0") for number in numbers)
            return {"array": [value.dtype.name, list(value.shape), text]}
        if kind in CONTAINERS.values():
            items = map(list, value.items()) if kind is dict else value
            ordered = sorted(items, key=repr) if kind in (set, frozenset) else items
            return {kind.__name__: [self.pack(item) for item in ordered]}
        if kind in self.records:
            fields = dataclasses.fields(value)
            return {kind.__name__: [self.pack(getattr(value, each.name)) for each in fields]}
        raise CannotStore(kind.__name__)


class Unpacker:
    """Undoes a `Packer`. What is shared is built once, when it is first needed."""

    def __init__(self, records: Sequence[type], shared: list[Any]) -> None:
        self.records = {record.__name__: record for record in records}
        self.shared = shared
        self.built: dict[int, Any] = {}

    def unpack(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self.unpack(item) for item in data]
        if not isinstance(data, dict):
            return data
        ((kind, parts),) = data.items()
        if kind == "@":
            if parts not in self.built:
                self.built[parts] = self.unpack(self.shared[parts])
            return self.built[parts]
        if kind == "array":
            dtype, shape, text = parts
            read = float if dtype.startswith("float") else int
            return np.array(list(map(read, text.split())), dtype).reshape(shape)
        parts = self.unpack(parts)
        if kind in CONTAINERS:
            return CONTAINERS[kind](parts)
        if kind == "scalar":
            return parts[()]
        if kind == "texts":
            return np.array(parts)
        return tiled(*parts) if kind == "tiled" else self.records[kind](*parts)
