"""Plain data as JSON, for the replies of the grader's workers. Format 1 stored it so, too."""

from __future__ import annotations

import base64
import dataclasses
from typing import Any

import numpy as np

from .values import DTYPES, Drawing, Finding, Inspection, Opaque, Raised, Table, require

RESULT_TYPES = (Raised, Opaque, Table, Drawing, Inspection, Finding)


def encode(value: Any) -> Any:
    """Plain data and records as JSON values. Each dict has one key, which names its type."""
    if isinstance(value, (np.ndarray, np.generic)):
        dtype = DTYPES[value.dtype.kind]
        content = base64.b64encode(np.asarray(value, dtype).tobytes()).decode()
        return {"array": [dtype, list(value.shape), content]}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {"dict": [[key, encode(item)] for key, item in value.items()]}
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {type(value).__name__: [encode(getattr(value, field.name)) for field in fields]}
    return value


def decode(data: Any, types: tuple[type, ...]) -> Any:
    """Undo `encode`, building no record but of the given types."""
    if isinstance(data, list):
        return [decode(item, types) for item in data]
    if not isinstance(data, dict):
        return data
    ((kind, parts),) = data.items()
    if kind == "array":
        dtype, shape, content = parts
        require(dtype in DTYPES.values())
        array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
        # An empty array may claim any length, which would cost whoever loops over it.
        require(array.size > 0 or max(array.shape) <= 100_000)
        return array
    if kind == "dict":
        require(all(isinstance(key, str) for key, _ in parts))
        return {key: decode(item, types) for key, item in parts}
    (record,) = (each for each in types if each.__name__ == kind)
    return record(*decode(parts, types))
