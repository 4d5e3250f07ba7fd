"""Check your lab work, instantly and offline.

    lofcheck.check(function)    try a step on the public cases
    lofcheck.hint(function)     the next of three hints
    lofcheck.example(function)  the arguments of the smallest case that you get wrong
    lofcheck.summary()          your progress, and what to do next

Keep lofcheck.py and lofcheck.json in the folder of your notebook.
"""

from __future__ import annotations
import ast
import base64
import builtins
import contextlib
import copy
import dataclasses
import difflib
import functools
import hashlib
import html
import inspect
import io
import itertools
import json
import linecache
import math
import numbers
import numpy as np
import os
import platform
import re
import signal
import sys
import textwrap
import threading
import time
import traceback
import tracemalloc
import warnings
from collections import Counter
from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Iterator
from collections.abc import Mapping
from collections.abc import Sequence
from collections.abc import Set
from dataclasses import dataclass
from dataclasses import field
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from functools import partial
from operator import itemgetter
from pathlib import Path
from types import CodeType
from types import FrameType
from types import FunctionType
from types import ModuleType
from typing import Any

__all__ = ['check', 'example', 'hint', 'my_data', 'ready', 'summary', 'verdict']


COMMANDS = ("check", "example", "hint", "my_data", "ready", "summary", "verdict")


# For one function, pairs of arguments and the right result.
Answers = list[tuple[Sequence[Any], Any]]


@dataclass(frozen=True)
class Calls:
    """A request to call one function on each of several argument lists.

    With `inspect`, each result is an `Inspection`. With `edits`, it is a list that has a
    `Finding` for each of those small changes to the code, which are numbered from 0.
    """

    name: str
    arguments: list[Sequence[Any]]
    stand_ins: dict[str, Answers] = field(default_factory=dict)
    memory_mb: float | None = None
    patience: float = 1
    forbid: Sequence[str] = ()
    inspect: bool = False
    edits: Sequence[int] = ()


# Gives a result for each argument list, and may end early after a `Stopped`.
Caller = Callable[[Calls], list[Any]]


@dataclass(frozen=True)
class Cause:
    """`id` is for the export, and `does` completes "code that ..." in the class report.

    `text` is what the student reads.
    """

    id: str
    does: str
    text: str


@dataclass(frozen=True)
class Rule:
    """`find` looks at the evidence, and gives the text of a `Cause` or nothing."""

    id: str
    does: str
    find: Callable[[Any], Any]


def first_cause(rules: Iterable[Rule], evidence: Any) -> Cause | None:
    for rule in rules:
        if text := rule.find(evidence):
            return Cause(rule.id, rule.does, text)
    return None


DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8"}
NAME_TAKEN = "NameTaken"  # a kind of `Raised`: the step's name now stands for a value
FORBIDDEN_CALL = "ForbiddenCall"  # a kind of `Raised`, whose message is the name of what was called


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("not plain data")


@dataclass(frozen=True)
class Raised:
    """An exception, with the student's own line.

    `limit` is a sentence on what grading does not allow, if that is why it was raised.
    """

    kind: str
    message: str = ""
    code: str = ""
    limit: str = ""

    def __post_init__(self) -> None:
        require(all(isinstance(text, str) for text in vars(self).values()))


@dataclass(frozen=True)
class Opaque:
    """A result that is not data, known by its type's name alone."""

    kind: str

    def __post_init__(self) -> None:
        require(isinstance(self.kind, str))


@dataclass(frozen=True)
class Table:
    """A DataFrame's columns."""

    columns: dict[str, Any]

    def __post_init__(self) -> None:
        require(isinstance(self.columns, dict))


@dataclass(frozen=True)
class Drawing:
    """The markers on a plot, bottom first. A row is x, y, size, face RGBA, edge RGBA."""

    marks: np.ndarray

    def __post_init__(self) -> None:
        require(isinstance(self.marks, np.ndarray) and self.marks.shape[1:] == (11,))
        require(self.marks.dtype == float and bool(np.isfinite(self.marks).all()))


@dataclass(frozen=True)
class Stopped:
    """A call that gave no result. The reason completes "Your function ..."."""

    reason: str
    out_of_memory: bool = False
    out_of_time: bool = False


@dataclass(frozen=True)
class Finding:
    """A general rule's id and its text. An experiment also has the changed code's `result`."""

    id: str
    text: str
    result: Any = None

    def __post_init__(self) -> None:
        require(isinstance(self.id, str) and isinstance(self.text, str))


@dataclass(frozen=True)
class Inspection:
    """What one closely watched call showed.

    `crash` has the values in the line that raised, `changed` says which argument was changed in
    place, and `returned` describes the result. `findings` has one for each table of rules.
    """

    printed: str = ""
    crash: str = ""
    changed: str = ""
    returned: str = ""
    findings: dict[str, Finding] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(isinstance(self.findings, dict))
        texts = [self.printed, self.crash, self.changed, self.returned]
        require(all(isinstance(text, str) for text in texts))
        require(all(isinstance(each, Finding) for each in self.findings.values()))


@dataclass(frozen=True)
class Axes:
    """Among a case's arguments, stands for empty matplotlib axes.

    With `only`, they are not pyplot's current axes, so `plt.scatter` draws elsewhere.
    """

    only: bool = False


def plain(value: Any) -> Any:
    """Reduce a result to arrays, text, lists, dicts and tables."""
    if value is None or isinstance(value, Drawing):
        return value
    if isinstance(value, str):
        return str(value)  # NumPy has its own kind
    if isinstance(value, np.ma.MaskedArray):
        is_mask = value.dtype == bool
        value = value.filled(False) if is_mask else np.ma.filled(value.astype(float), np.nan)
    if isinstance(value, (np.ndarray, np.generic, int, float)):
        array = np.asarray(value)
        if array.dtype == np.uint64 and (array >= 2**63).any():
            return array.astype(float)
        if array.dtype.kind in DTYPES:
            return array
        if array.ndim:
            return plain(array.tolist())
    if isinstance(value, (numbers.Real, Decimal)):
        return np.asarray(float(value))
    if isinstance(value, Mapping):
        return {key_text(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        try:
            return plain(sorted(value))
        except TypeError:  # its members are of several kinds
            return plain(sorted(value, key=key_text))
    if isinstance(value, (list, tuple, range)):
        return plain_sequence(value)
    if hasattr(value, "to_numpy") and hasattr(value, "columns"):
        return Table({str(name): plain(column) for name, column in value.items()})
    if hasattr(value, "to_numpy"):
        return plain(value.to_numpy())
    if hasattr(value, "toarray"):
        return plain(value.toarray())
    return Opaque(type(value).__name__)


def key_text(key: Any) -> str:
    """The same for NumPy's numbers as for Python's, and for a set in any order."""
    if isinstance(key, (tuple, frozenset)):
        parts = list(map(key_text, key))
        return f"({', '.join(parts if isinstance(key, tuple) else sorted(parts))})"
    return str(int(key) if isinstance(key, float) and key.is_integer() else key)


def plain_sequence(items: Any) -> Any:
    if all(isinstance(item, (float, np.number, np.bool_)) for item in items):
        return plain(np.array(items))
    parts = [plain(item) for item in items]
    if all(isinstance(part, np.ndarray) and part.shape == parts[0].shape for part in parts):
        return np.array(parts)
    return parts


def same(one: Any, other: Any) -> bool:
    """Whether two pieces of plain data are equal, numbers to 9 digits."""
    if isinstance(one, (np.ndarray, np.generic)) and isinstance(other, (np.ndarray, np.generic)):
        return one.shape == other.shape and bool(
            (one == other).all() or np.allclose(one, other, rtol=1e-9, atol=0, equal_nan=True)
        )
    if type(one) is not type(other):
        return False
    if isinstance(one, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    return same(one.columns, other.columns) if isinstance(one, Table) else bool(one == other)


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


STAMP_PATTERN = r"<!--lofcheck:([\w+/=]+)-->"
LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "sklearn")


def stamp(step: str, function: Any) -> str:
    """An HTML comment, since every editor saves a cell's HTML as it is."""
    try:
        code = inspect.getsource(function)
    except Exception:  # it has no source that Python can find
        code = ""
    loaded = [name for name in LIBRARIES if name in sys.modules]
    versions = {name: str(getattr(sys.modules[name], "__version__", "")) for name in loaded}
    record = [step, code, {"Python": platform.python_version(), **versions}]
    return f"<!--lofcheck:{base64.b64encode(json.dumps(record).encode()).decode()}-->"


class Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Transcript(io.TextIOBase):
    """Keeps the beginning of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: max(0, 1000 - len(self.text))]
        return len(text)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Printing and warnings never affect a verdict."""
    with (
        contextlib.redirect_stdout(Silence()),
        contextlib.redirect_stderr(Silence()),
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        yield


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


def runs_part_of(name: str, frame: FrameType) -> bool:
    """Whether the frame runs the function `name`, or a function of that class or module.

    Libraries move code among their private modules, so the middle of the name is not compared.
    """
    module, code, last = module_of(frame), frame.f_code, name.rpartition(".")[2]
    if f"{module}.".startswith(f"{name}."):
        return True
    if module.partition(".")[0] != name.partition(".")[0]:
        return False
    if code.co_argcount and code.co_varnames[0] == "self":
        classes = type(frame.f_locals.get("self")).__mro__
        return last in (code.co_name, *(each.__name__ for each in classes))
    return code.co_name == last


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def compiled_routine(name: str) -> Any:
    """The built-in function or method of this name, whose calls make no frame."""
    package, *path = name.split(".") if "." in name else ["builtins", name]
    found = sys.modules.get(package)
    for part in path:
        found = inspect.getattr_static(found, part, None)
    return found if inspect.isbuiltin(found) or inspect.ismethoddescriptor(found) else None


@contextlib.contextmanager
def watch_calls(forbid: Sequence[str], own: dict[str, Any]) -> Iterator[list[str]]:
    """A list that gains each name in `forbid` that is called. `own` are the student's globals."""
    used: list[str] = []
    if not forbid:
        yield used
        return
    packages = tuple({name.partition(".")[0] for name in forbid})
    routines = {each.__qualname__: name for name in forbid if (each := compiled_routine(name))}
    top = sys._getframe(2)

    def is_importing(frame: FrameType | None) -> bool:
        """What a library calls while it loads is none of the student's doing."""
        while frame and frame is not top:
            if module_of(frame).endswith("importlib._bootstrap"):
                return True
            frame = frame.f_back
        return False

    def on_python_call(frame: FrameType, event: str, argument: Any) -> None:
        if module_of(frame).startswith(packages) and frame.f_globals is not own and not used:
            names = [name for name in forbid if runs_part_of(name, frame)]
            used.extend(names if names and not is_importing(frame) else ())

    def on_compiled_call(frame: FrameType, event: str, routine: Any) -> None:
        # Every library calls built-ins, so only the student's own calls count.
        if event == "c_call" and frame.f_globals is own and routine.__qualname__ in routines:
            used.append(routines[routine.__qualname__])

    tracer, profiler = sys.gettrace(), sys.getprofile()
    threading.settrace(on_python_call)
    sys.settrace(on_python_call)
    if routines:
        threading.setprofile(on_compiled_call)
        sys.setprofile(on_compiled_call)
    try:
        yield used
    finally:
        sys.settrace(tracer)
        threading.settrace(tracer)
        if routines:
            sys.setprofile(profiler)
            threading.setprofile(profiler)


class TimeIsUp(BaseException):
    """Not an `Exception`, so that a student's own handler lets it through."""


@contextlib.contextmanager
def memory_limit(megabytes: float | None) -> Iterator[None]:
    """Only what the call itself allocates counts, even if a trace was already running."""
    if megabytes is None:
        yield
        return
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        yield
        peak = (tracemalloc.get_traced_memory()[1] - before) / 1e6
    finally:
        if not was_tracing:
            tracemalloc.stop()
    if peak > megabytes:
        raise MemoryError(f"it held {peak:.0f} MB at once, and the limit is {megabytes:g} MB")


def import_depth(frame: Any) -> int:
    frames = traceback.walk_stack(frame)
    return sum("importlib._bootstrap" in each.f_code.co_filename for each, _ in frames)


@contextlib.contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Stop after this much processor time. Windows can only tell so afterward."""

    def stop(number: int, frame: Any) -> None:
        if import_depth(frame) <= outer_imports:
            raise TimeIsUp
        signal.setitimer(signal.ITIMER_PROF, seconds or 0)  # a half-done import would stay broken

    if seconds is None:
        yield
    elif hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        outer_imports = import_depth(sys._getframe())
        previous = signal.signal(signal.SIGPROF, stop)
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, previous)
    else:
        began = time.process_time()
        yield
        if time.process_time() - began > seconds:
            raise TimeIsUp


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


@dataclass(frozen=True)
class Pair:
    """Plain data of one case. `right` is the verdict, since a relation must fit right cases too."""

    yours: Any
    expected: Any
    arguments: Sequence[Any]
    right: bool

    @cached_property
    def arrays(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Both as arrays. Dicts with the same keys and lists of the same build are flattened."""
        y, e = self.yours, self.expected
        if isinstance(y, np.ndarray) and isinstance(e, np.ndarray):
            return y, e
        if isinstance(y, dict) and isinstance(e, dict) and y.keys() == e.keys():
            y, e = [y[key] for key in e], list(e.values())
        if not (isinstance(y, list) and isinstance(e, list) and len(y) == len(e)):
            return None
        if not all(isinstance(part, np.ndarray) for part in (*y, *e)):
            return None
        if [part.shape for part in y] != [part.shape for part in e]:
            return None
        return np.concatenate([[], *map(np.ravel, y)]), np.concatenate([[], *map(np.ravel, e)])

    @cached_property
    def numbers(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Both as floats, if they are numbers of one shape."""
        if not self.arrays:
            return None
        y, e = self.arrays
        if y.shape != e.shape or bool in (y.dtype, e.dtype):
            return None
        return y.astype(float), e.astype(float)


Pairs = Sequence[Pair]


def wrong_pairs(pairs: Pairs) -> list[Pair]:
    return [pair for pair in pairs if not pair.right]


def holds(test: Callable[..., Any], values: tuple[Any, ...] | None) -> bool:
    """Whether `test(yours, expected)` is true. It is not if it makes no sense for such values."""
    try:
        return values is not None and bool(test(*values))
    except (ValueError, IndexError, TypeError, AttributeError, KeyError, OverflowError):
        return False


def maps(text: str, *changes: Callable[[Any], Any]) -> Callable[[Pairs], str]:
    """Finds `text` if one of the `changes` turns the expected array into yours on every case."""

    def find(pairs: Pairs) -> str:
        def fits(change: Callable[[Any], Any]) -> bool:
            return all(holds(lambda y, e: same(y, change(e)), pair.arrays) for pair in pairs)

        return text if any(map(fits, changes)) else ""

    return find


def whenever_wrong(
    text: str, test: Callable[[Any, Any], Any], form: str = ""
) -> Callable[[Pairs], str]:
    """Finds `text` if each wrong case meets `test`, as it is or as "arrays" or "numbers"."""

    def find(pairs: Pairs) -> str:
        wrong = wrong_pairs(pairs)
        values = (getattr(p, form) if form else (p.yours, p.expected) for p in wrong)
        return text if all(holds(test, each) for each in values) else ""

    return find


class Canvas:
    """One figure, wiped between calls, since a new one costs more than a whole check."""

    def __init__(self) -> None:
        self.ax: Any = None
        self.elsewhere: Any = None

    def call(self, function: Any, arguments: Sequence[Any]) -> Any:
        """The function's result, or its drawing if one of the arguments stands for axes."""
        for position, argument in enumerate(arguments):
            if isinstance(argument, Axes):
                return self.draw(function, arguments, position)
        return function(*arguments)

    def draw(self, function: Any, arguments: Sequence[Any], position: int) -> Drawing:
        """Call `function` with empty axes as the argument at `position`."""
        import matplotlib.pyplot as plt

        ax = self.empty_axes()
        plt.sca(self.elsewhere if arguments[position].only else ax)
        others = set(plt.get_fignums())
        show, plt.show = plt.show, lambda *args, **kwargs: None
        try:
            function(*arguments[:position], ax, *arguments[position + 1 :])
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - others:
                plt.close(number)
        artists = sorted(ax.get_children(), key=lambda artist: artist.get_zorder())
        rows = [rows for artist in artists if artist.get_visible() for rows in markers(artist)]
        marks = np.vstack([np.empty((0, 11)), *rows])
        return Drawing(marks[np.isfinite(marks).all(axis=1)])

    def empty_axes(self) -> Any:
        import matplotlib.pyplot as plt

        ax = self.ax
        if ax is None or not plt.get_fignums() or plt.gcf().axes != [ax, self.elsewhere]:
            self.close()
            self.ax, self.elsewhere = plt.figure().subplots(2)
            return self.ax
        for each in (ax, self.elsewhere):
            for artist in [*each.collections, *each.lines, *each.patches, *each.texts]:
                artist.remove()
            each.containers.clear()
        ax.set_prop_cycle(None)
        return ax

    def close(self) -> None:
        if self.ax is not None:
            import matplotlib.pyplot as plt

            plt.close(self.ax.figure)
            self.ax = None


def markers(artist: Any) -> Iterator[np.ndarray]:
    """The rows of a `Drawing` for what `scatter`, `plot` or a circle patch drew."""
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba
    from matplotlib.lines import Line2D
    from matplotlib.patches import Circle

    places: np.ndarray
    style: tuple[Any, Any, Any]
    if isinstance(artist, PathCollection):
        artist.update_scalarmappable()
        places = np.ma.filled(np.ma.asarray(artist.get_offsets(), dtype=float), np.nan)
        style = np.sqrt(artist.get_sizes()), artist.get_facecolor(), artist.get_edgecolor()
    elif isinstance(artist, Line2D) and str(artist.get_marker()).strip().lower() not in (
        "none",
        "",
    ):
        places = np.asarray(artist.get_xydata(), dtype=float)
        colors = artist.get_markerfacecolor(), artist.get_markeredgecolor()
        face, edge = (to_rgba(color, artist.get_alpha()) for color in colors)
        style = artist.get_markersize(), face, edge
    elif isinstance(artist, Circle):
        places = np.array([artist.center], dtype=float)
        style = 6 + artist.radius, artist.get_facecolor(), artist.get_edgecolor()
    else:
        return
    # matplotlib cycles through short lists of sizes and colors, as np.resize does.
    columns = [np.resize(part, (len(places), width)) for part, width in zip(style, (1, 4, 4))]
    yield np.hstack([places, *columns])


def fresh(value: Any) -> Any:
    """A copy that the student's code may change."""
    return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)


def matching(given: Sequence[Any], known: Sequence[Any]) -> Iterator[bool]:
    """For each argument, whether the plain data given is the known value."""
    return (same(one, plain(other)) for one, other in zip(given, known))


@dataclass
class StandIn:
    """Answers the arguments that it knows, and leaves others to the student's `own` step."""

    own: Any
    answers: Answers
    on_unknown: Callable[[StandIn, list[Any]], None] | None = None
    times_called: int = 0

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.times_called += 1
        given = [*args, *kwargs.values()]
        if kwargs:
            with contextlib.suppress(TypeError, ValueError):
                given = list(inspect.signature(self.own).bind(*args, **kwargs).args)
        data = list(map(plain, given))
        for arguments, result in self.answers:
            if len(data) == len(arguments) and all(matching(data, arguments)):
                return fresh(result)
        if self.on_unknown:
            self.on_unknown(self, given)
        # The step may change its arguments or return a list, and pass its own check.
        result = self.own(*(a.copy() if type(a) is np.ndarray else a for a in args), **kwargs)
        wants_array = any(isinstance(known, np.ndarray) for _, known in self.answers[:1])
        array = plain(result) if wants_array else None
        return array if isinstance(array, np.ndarray) and array.ndim else result


@contextlib.contextmanager
def rebound(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)


def number_text(value: Any, digits: int = 4) -> str:
    """A number as one would write it on paper: 3, 1.5, 2/3 or 0.4082."""
    if isinstance(value, (bool, np.bool_)):
        return str(bool(value))
    value = float(value)
    text = f"{value + 0:.{max(digits, len(f'{value:.0f}') if abs(value) < 1e15 else 0)}g}"
    if not abs(value) < 1e15 or math.isclose(float(text), value, rel_tol=1e-11):
        return text
    fraction = Fraction(value).limit_denominator(200)
    return str(fraction) if math.isclose(fraction, value, rel_tol=1e-11) else text


def contrast(yours: Any, expected: Any) -> str:
    """Two numbers, with as many digits as it takes to tell them apart."""
    digits = 4
    if not isinstance(expected, (bool, np.bool_)):
        while digits < 16 and f"{yours:.{digits}g}" == f"{expected:.{digits}g}":
            digits += 2
    return f"  yours {number_text(yours, digits)}    expected {number_text(expected, digits)}"


def listing(words: Iterable[str]) -> str:
    *most, last = list(words) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def result_text(result: Any) -> str:
    """What sort of thing a function returned."""
    if result is None:
        return "None (is a `return` missing?)"
    if isinstance(result, np.ndarray):
        sort = {"b": "Boolean", "f": "decimal number"}.get(result.dtype.kind, "whole number")
        return f"an array of {sort}s" if result.ndim else f"a single {sort}"
    if isinstance(result, Opaque):
        return f"an object of type {result.kind[:40]}"
    sorts = {str: "text", dict: "a dict", Table: "a DataFrame", Drawing: "a plot"}
    return sorts.get(type(result), "a list whose items are not numbers or differ in length")


def breakdown_text(result: Raised | Stopped) -> str:
    if isinstance(result, Stopped):
        return f"Your function {result.reason}."
    if result.kind == NAME_TAKEN:
        return "The step's name no longer stands for a function, but for a value."
    if result.kind == FORBIDDEN_CALL:
        return (
            f"Your function calls `{result.message[:100]}`, which this step may not use: "
            "that call is the exercise itself."
        )
    # NumPy's advice is wrong wherever the student meant to work entry by entry.
    message = re.sub(r"\s*Use a\.(any|empty).*", "", result.message[:300])
    message = f": {message}" if message else ""
    line = f"\n  in your line: {result.code[:200]}" if result.code else ""
    return f"Your function raised {result.kind[:40]}{message}{line}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def literal_text(value: Any, length: int = 160) -> str:
    """A value as one would type it, with arrays as lists."""

    def written(item: Any, levels: int = 4) -> str:
        if isinstance(item, (np.ndarray, np.generic)):
            item = np.asarray(item)[:12].tolist() if item.ndim else item.item()
        if isinstance(item, float):
            return f"{item:.10g}" if not item.is_integer() or abs(item) > 1e9 else f"{item:.0f}"
        if isinstance(item, (list, tuple)):
            parts = [written(part, levels - 1) if levels else "..." for part in item[:length]]
            return ("[{}]" if isinstance(item, list) else "({})").format(", ".join(parts))
        return repr(item)

    is_cut = isinstance(value, np.ndarray) and value.ndim and len(value) > 12
    return shortened(f"{written(value)[:-1]}, ...]" if is_cut else written(value), length)


def live_value_text(value: Any) -> str:
    """A live value in a few words: small ones as they are, others by type and shape."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray) and value.ndim:
        sorts = {"b": "Booleans", "f": "floats", "i": "integers", "u": "integers"}
        return f"an array of {sorts.get(value.dtype.kind, 'objects')} with shape {value.shape}"
    if isinstance(value, (float, np.floating)):
        return f"the float {float(value)!r}"
    if value is None or isinstance(value, (int, str, np.generic, np.ndarray)):
        return literal_text(value, 40)
    if isinstance(value, (list, tuple, set, dict, range)):
        return f"a {kind} of length {len(value)}"
    if isinstance(shape := getattr(value, "shape", None), tuple):
        return f"a {kind} with shape {shape}"
    return "a function" if callable(value) else f"an object of type {kind}"


ODDS = 12  # against a match by chance


def rule_for(id: str, inputs: str, trait: Callable[[Any], Any], question: str) -> Rule:
    """All wrong cases have the trait, and nearly all that have it are wrong."""

    def find(pairs: Pairs) -> str:
        # An expected 0 is met by much wrong code, whatever the input is like.
        pairs = [p for p in pairs if not (p.right and holds(lambda y, e: not e.any(), p.numbers))]
        wrong = len(wrong_pairs(pairs))
        for place in range(min(len(pair.arguments) for pair in pairs)):
            having = [pair for pair in pairs if holds(trait, (pair.arguments[place],))]
            is_match = len(wrong_pairs(having)) == wrong >= 0.75 * len(having)
            if is_match and math.comb(len(pairs), wrong) >= ODDS * math.comb(len(having), wrong):
                return f"Your function is wrong only where an input {inputs}.\n{question}"
        return ""

    return Rule(id, f"is wrong only on input that {inputs}", find)


INPUT_RELATIONS = (
    rule_for(
        "fails-on-columns",
        "has other than two columns",
        lambda value: value.shape[1] != 2,
        "Where does your code assume how many columns there are?",
    ),
    rule_for(
        "fails-on-negatives",
        "has a negative number",
        lambda value: (value < 0).any(),
        "Where does your code assume that there is none, as a start at 0 or an `abs` may?",
    ),
)


def parts_of(value: Any) -> list[Any]:
    """The rows of an array, the items of a list or the words of a text, fit for comparing."""
    if isinstance(value, np.ndarray):
        return [row.tobytes() for row in coarse(value)]
    if isinstance(value, list):
        return [
            coarse(part).tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
            for part in value
        ]
    return list(value.encode(errors="replace").split())


def coarse(numbers: np.ndarray) -> Any:
    """To about 7 digits, and without negative zeros."""
    return numbers.astype(np.float32) + np.float32(0)


def is_part_of(few: Any, many: Any) -> bool:
    return len(parts_of(few)) < len(parts_of(many)) and not (
        Counter(parts_of(few)) - Counter(parts_of(many))
    )


def other_axis(pairs: Pairs) -> str:
    """One entry for each column of an argument, where one for each row is due, or the reverse."""

    def fits(y: Any, e: Any, arguments: Any) -> bool:
        shapes = [each.shape for each in arguments if isinstance(each, np.ndarray)]
        sizes = (*y.shape, *e.shape)
        return y.ndim == 1 and y.shape != e.shape and (sizes in shapes or sizes[::-1] in shapes)

    reshaped = [p for p in wrong_pairs(pairs) if holds(lambda y, e: y.shape != e.shape, p.arrays)]
    if len({p.yours.shape for p in reshaped}) > 1 and all(
        fits(p.yours, p.expected, p.arguments) for p in reshaped
    ):
        return "Your result runs along the other side of the table. Which axis should disappear?"
    return ""


def ragged(y: Any, e: Any) -> bool:
    return isinstance(y, list) and isinstance(e, np.ndarray) and len({len(row) for row in y}) > 1


def depth(value: Any) -> int:
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else int(value.ndim)


def flat(value: Any) -> Any:
    parts = map(flat, value) if isinstance(value, list) else [value.ravel()]
    return np.concatenate([[], *parts])


SHAPE_RELATIONS = (
    Rule(
        "transposed",
        "swaps the rows and columns of its result",
        maps(
            "Your result is the expected one with rows and columns swapped.\n"
            "What should one row stand for? Which index comes first?",
            np.transpose,
        ),
    ),
    Rule(
        "extra-axis",
        "gives the right values with an axis of length 1 too many or too few",
        whenever_wrong(
            "Your values are right, but the shapes differ by an axis of length 1.\n"
            "Is there a pair of brackets, a slice or a `keepdims` too many or too few?",
            lambda y, e: y.shape != e.shape and same(y.squeeze(), e.squeeze()),
            "arrays",
        ),
    ),
    Rule(
        "flattened",
        "lays all rows end to end",
        whenever_wrong(
            "Your values are right, but they lie in one flat row.\n"
            "Where should each new row begin, and where do you collect it?",
            lambda y, e: depth(e) > 1 and same(y, flat(e)),
        ),
    ),
    Rule(
        "one-part-only",
        "gives only the first or the last row or item",
        maps(
            "Only the first or the last part of your result is there.\n"
            "Is each part stored inside the loop, and the whole returned after it?",
            *map(itemgetter, (0, -1, slice(1), slice(-1, None))),
        ),
    ),
    Rule(
        "skips-an-end",
        "leaves out the first or the last row or item",
        whenever_wrong(
            "Your result lacks its first or its last part, and the rest is right.\n"
            "Where do your loops and slices start and stop? A range stops before its end.",
            lambda y, e: len(e) > 1 and (same(y, e[1:]) or same(y, e[:-1])),
        ),
    ),
    Rule(
        "half-table",
        "fills only half of its table",
        maps(
            "One side of the diagonal is right, and the other is empty or absent.\n"
            "If you visit each pair once, where else does its value belong?",
            *(np.triu, np.tril, lambda e: np.triu(e, 1), lambda e: np.tril(e, -1)),
            lambda e: e[np.triu_indices_from(e, 1)],
        ),
    ),
    Rule(
        "shared-rows",
        "gives the last row in place of every row",
        maps(
            "Every row of your result is the right last row.\n"
            "Are the rows separate lists, or one list that stands there several times?",
            lambda e: np.broadcast_to(e[-1, :], e.shape),
        ),
    ),
    Rule(
        "reordered",
        "gives the right values in another order",
        whenever_wrong(
            "The values are right, but their order is not.\n"
            "Which order does the step ask for? Does something sort or reverse them, or fail to?",
            lambda y, e: (
                sorted(parts_of(y)) == sorted(parts_of(e))
                and parts_of(y) != parts_of(e)
                and len(set(parts_of(e))) > 1
            ),
        ),
    ),
    Rule(
        "one-number",
        "gives one value where each row needs its own",
        whenever_wrong(
            "You return one value for the whole input, but each row or item needs its own.\n"
            "Does a sum, mean or test run over everything at once, for lack of an axis or a loop?",
            lambda y, e: depth(y) == 0 < depth(e),
        ),
    ),
    Rule("wrong-axis", "works along the wrong axis", other_axis),
    Rule(
        "rows-missing",
        "leaves out some rows or items",
        whenever_wrong(
            "What your result holds is right, but some of it is missing.\n"
            "What do the missing ones have in common? Does a condition or a merge drop them?",
            is_part_of,
        ),
    ),
    Rule(
        "rows-extra",
        "gives rows or items that do not belong",
        whenever_wrong(
            "All that is expected is in your result, and more besides.\n"
            "What do the extra ones have in common? Where should they be left out?",
            lambda y, e: is_part_of(e, y),
        ),
    ),
    Rule(
        "broadcast-to-table",
        "combines a column with a row, which makes a table",
        whenever_wrong(
            "Your result is a square table, with the expected values on its diagonal.\n"
            "Where does a shape (n, 1) meet a shape (n,)? What does broadcasting make of them?",
            lambda y, e: y.shape == (*e.shape, len(e)) and same(y.diagonal(), e),
            "arrays",
        ),
    ),
    Rule(
        "not-combined",
        "returns several values where they should be combined into one",
        whenever_wrong(
            "Your result has an axis too many: several values stand where one should.\n"
            "Is a last sum, mean or choice missing? Or does a whole array stand for one entry?",
            lambda y, e: depth(y) > depth(e),
        ),
    ),
    Rule(
        "over-combined",
        "combines values that should stay apart",
        whenever_wrong(
            "Your result has an axis too few: one value stands where several should.\n"
            "Which values do you add up or pick from, though the step wants each of them?",
            lambda y, e: 0 < depth(y) < depth(e) and len(y) in (len(e), len(e[0])),
        ),
    ),
    Rule(
        "uneven-rows",
        "gives rows of different lengths in place of a table",
        whenever_wrong(
            "Your rows differ in length. Does each get an entry for every column?", ragged
        ),
    ),
)


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """Name an exception and the student's last line that led to it, short of an earlier step."""
    frames = itertools.takewhile(
        lambda entry: entry[0].f_code is not StandIn.__call__.__code__,
        traceback.walk_tb(error.__traceback__),
    )
    own = [
        (frame.f_code.co_filename, line) for frame, line in frames if frame.f_globals is namespace
    ]
    code = linecache.getline(*own[-1]).strip() if own else ""
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return Raised(kind.__name__, str(error)[:300], code[:200])


@dataclass(frozen=True)
class Mismatch:
    """How a result is wrong. `row` is the first wrong row, if the form was right."""

    text: str
    row: int | None = None


class Expectation:
    """Students get no code but lofcheck's, so a public case must use one of its subclasses."""

    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        """None if `result` is right. `names` label the rows."""
        if isinstance(result, (Raised, Stopped)):
            return Mismatch(breakdown_text(result))
        return self.compare(result, names)

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        raise NotImplementedError

    def expectation_from(self, result: Any) -> Expectation | None:
        """The expectation that results like this one meet, to recognize a known mistake by."""
        return None

    def kind_of(self, result: Any) -> Any:
        """Results that no `expectation_from` covers are alike when their kinds are equal."""
        return result.shape if isinstance(result, np.ndarray) else type(result)


def row_name(names: Sequence[str], row: int) -> str:
    return names[row] if row < len(names) else f"row {row}"


def wrong_type(result: Any, wanted: str) -> Mismatch:
    return Mismatch(f"Your function returned {result_text(result)}. It should return {wanted}.")


def as_array(result: Any) -> Any:
    """A table of numbers counts as a matrix."""
    if isinstance(result, Table):
        columns = list(result.columns.values())
        if columns and all(isinstance(each, np.ndarray) and each.ndim == 1 for each in columns):
            return np.column_stack(columns) if len(set(map(len, columns))) == 1 else result
    return result


def differing_rows(result: np.ndarray, expected: np.ndarray) -> str:
    """For a short table with rows missing or extra, which ones."""
    is_table = result.ndim == 2 and result.shape[1:] == expected.shape[1:]
    if not is_table or max(len(result), len(expected)) > 500:
        return ""
    yours, wanted = (Counter(map(tuple, table.tolist())) for table in (result, expected))
    lines = []
    for word, rows in (("extra", yours - wanted), ("missing", wanted - yours)):
        if rows and yours & wanted:
            lines.append(f"\n  {word}: {literal_text(list(rows.elements()), 80).strip('[]')}")
    return "".join(lines)


def wrong_form(result: Any, expected: np.ndarray, kinds: str, wanted: str) -> Mismatch | None:
    if not isinstance(result, np.ndarray) or result.dtype.kind not in kinds:
        return wrong_type(result, wanted)
    if result.shape != expected.shape:
        text = f"Your result has shape {result.shape}. It should have shape {expected.shape}."
        return Mismatch(text + differing_rows(result, expected))
    return None


@dataclass(frozen=True)
class Numbers(Expectation):
    """An array or a number, within a relative `tolerance` plus an absolute `slack`.

    Entries are not judged where the Boolean array `skip` is true.
    """

    value: Any
    tolerance: float = 1e-9
    slack: float = 0
    skip: Any = False

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        value = np.asarray(self.value, dtype=float)
        margin = np.abs(np.where(np.isfinite(value), value, 0)) * self.tolerance + self.slack
        with np.errstate(over="ignore"):
            return value - margin, value + margin

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        result, expected = as_array(result), np.asarray(self.value)
        if miss := wrong_form(result, expected, "iuf", "numbers" if expected.ndim else "a number"):
            return miss
        low, high = self.bounds
        right = ((low <= result) & (result <= high)) | self.skip
        if right.all():
            return None
        place = tuple(map(int, np.unravel_index(np.argmin(right), right.shape)))
        values = contrast(result[place], expected[place])
        if not place:
            return Mismatch(values, 0)
        where = [row_name(names, place[0])]
        if len(place) == 2 and expected.shape == (len(names), len(names)):
            where = [f"row {names[place[0]]}, column {names[place[1]]}"]
        elif len(place) > 1:
            where.append(f"column {place[1]}")
        return Mismatch(f"Look at {', '.join(where)}.\n{values}", place[0])

    def expectation_from(self, result: Any) -> Expectation | None:
        result = as_array(result)
        if not isinstance(result, np.ndarray) or result.dtype == bool:
            return None
        skip = self.skip if result.shape == np.shape(self.value) else False
        # Known results are stored to 13 digits.
        return Numbers(result, max(self.tolerance, 1e-12), self.slack, skip)


@dataclass(frozen=True)
class Flags(Expectation):
    """A Boolean array. Each row of a square one is read as a set of rows."""

    value: np.ndarray

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        result = as_array(result)
        if miss := wrong_form(result, self.value, "b", "Booleans (True or False)"):
            return miss
        wrong = np.atleast_1d(result != self.value)
        if not wrong.any():
            return None
        if not result.ndim:
            return Mismatch(contrast(result[()], self.value[()]), 0)
        row = int(np.argwhere(wrong)[0, 0])
        if result.ndim == 1:
            values = contrast(result[row], self.value[row])
        else:
            yours, expected = (
                ", ".join(row_name(names, int(i)) for i in np.flatnonzero(mask[row])[:12])
                for mask in (result, self.value)
            )
            values = f"  yours {{{yours}}}    expected {{{expected}}}"
        return Mismatch(f"Look at {row_name(names, row)}.\n{values}", row)

    def expectation_from(self, result: Any) -> Expectation | None:
        result = as_array(result)
        if not isinstance(result, np.ndarray):
            return None
        return Flags(result) if result.dtype == bool else Numbers(result)


@dataclass(frozen=True)
class Columns(Expectation):
    """A DataFrame with at least these columns."""

    columns: dict[str, Expectation]

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, Table):
            return wrong_type(result, "a DataFrame")
        if missing := [name for name in self.columns if name not in result.columns]:
            yours = listing(repr(name[:30]) for name in list(result.columns)[:8])
            return Mismatch(
                f"Your table lacks {listing(map(repr, missing))}. Its columns are {yours}."
            )
        for name, column in self.columns.items():
            if miss := column.miss(result.columns[name], names):
                return Mismatch(f"In the column {name!r}: {miss.text}", miss.row)
        return None

    def expectation_from(self, result: Any) -> Expectation | None:
        if not isinstance(result, Table) or not set(self.columns) <= set(result.columns):
            return None
        parts = {
            name: each.expectation_from(result.columns[name]) for name, each in self.columns.items()
        }
        known = {name: part for name, part in parts.items() if part}
        return Columns(known) if len(known) == len(parts) else None


def mentions(message: str, words: str) -> bool:
    """In any letter case. "row 2" is not in "row 21"."""
    return bool(re.search(rf"(?<!\d){re.escape(words)}(?!\d)", message, re.IGNORECASE))


@dataclass(frozen=True)
class Raises(Expectation):
    """An exception of a built-in type, whose message holds each of `mentions`."""

    kind: str
    mentions: Sequence[str] = ()

    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        if not isinstance(result, (Raised, Stopped)):
            return Mismatch(f"Your function returned a result. It should raise {self.kind}.")
        if isinstance(result, Stopped) or result.kind != self.kind:
            return Mismatch(f"{breakdown_text(result)}\nIt should raise {self.kind}.")
        if missing := [word for word in self.mentions if not mentions(result.message, word)]:
            wanted = listing(map(repr, missing))
            return Mismatch(f"{breakdown_text(result)}\nThe message should mention {wanted}.")
        return None

    def kind_of(self, result: Any) -> Any:
        return result.kind if isinstance(result, Raised) else "returned"


@dataclass(frozen=True)
class Colored(Expectation):
    """A plot with a marker on each point: one color where `flags` is false, others where true."""

    points: np.ndarray
    flags: np.ndarray

    def colors(self, drawing: Drawing) -> list[frozenset[tuple[float, ...]]]:
        """For each point, the colors that the markers above leave to be seen."""
        marks, seen = drawing.marks[:2000], []
        near = np.isclose(marks[None, :, :2], self.points[:, None, :2], rtol=1e-6, atol=0)
        for on_point in near.all(axis=2):
            colors, covered = set(), 0.0
            for _, _, size, *paint in marks[on_point][::-1].tolist():
                if size > covered:
                    colors |= {tuple(rgba[:3]) for rgba in (paint[:4], paint[4:]) if rgba[3] > 0}
                    covered = size if paint[3] == 1 else covered
            seen.append(frozenset(colors))
        return seen

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, Drawing) or not len(result.marks):
            return Mismatch("Your function drew no markers on the axes that it was given.")
        colors = self.colors(result)
        if not all(colors):
            row = colors.index(frozenset())
            return Mismatch(f"Look at {row_name(names, row)}. No marker lies there.", row)
        for first in np.flatnonzero(~self.flags)[:1].tolist():
            for row, flag in enumerate(self.flags):
                if (colors[row] == colors[first]) == flag:
                    pair = f"Look at {row_name(names, row)} and {row_name(names, first)}."
                    if flag:
                        return Mismatch(
                            f"{pair} Only one is flagged, yet they have one color.", row
                        )
                    return Mismatch(f"{pair} Neither is flagged, yet their colors differ.", row)
        return None

    def kind_of(self, result: Any) -> Any:
        if not isinstance(result, Drawing):
            return type(result)
        colors = self.colors(result)
        places = {(float(f"{x:.6g}"), float(f"{y:.6g}")) for x, y in result.marks[:2000, :2]}
        return places, [colors.index(color) for color in colors]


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


def differing(y: np.ndarray, e: np.ndarray) -> Any:
    return ~np.isclose(y, e, rtol=1e-9, atol=0, equal_nan=True)


def one_value(values: np.ndarray) -> float | None:
    """The finite number that all of these are, if there is one."""
    if values.size and np.isfinite(values).all() and np.allclose(values, values[0], 1e-6, 0):
        return float(values[0])
    return None


def constant_by(combine: Callable[..., Any], text: str) -> Any:
    """`combine(yours, expected)` is one number: on all cases, or on each case its own."""

    def combined(y: np.ndarray, e: np.ndarray) -> Any:
        values = np.asarray(combine(y, e))
        return values[~np.isnan(values) | differing(y, e)]  # 0 for 0 fits any factor

    def find(pairs: Pairs) -> str:
        numbers = [pair.numbers for pair in pairs if pair.numbers]
        if len(numbers) < len(pairs):
            return ""
        wrong = [each for each, pair in zip(numbers, pairs) if not pair.right]
        amounts = [one_value(combined(y, e)) for y, e in wrong]
        overall = one_value(np.concatenate([combined(y, e) for y, e in numbers]))
        everywhere = len(pairs) > 2 and overall is not None
        # Any two single numbers differ by some amount, so only longer results are evidence.
        each_its_own = all(amounts) and sum(len(np.unique(e)) > 2 for _, e in wrong) > 1
        if not (amounts[0] and (everywhere or each_its_own)):
            return ""
        scope = "On every case" if everywhere else "On this case"
        return f"{scope}, " + text.format(number_text(amounts[0]))

    return find


def off_by_a_count(pairs: Pairs) -> str:
    def ratios(y: np.ndarray, e: np.ndarray) -> Any:
        return np.asarray(y / e)[(y != 0) | (e != 0)]

    wrong = [pair.numbers for pair in wrong_pairs(pairs)]
    if len(wrong) < 3 or not all(wrong):
        return ""
    found = np.concatenate([ratios(*numbers) for numbers in wrong if numbers])
    if any(same(r, np.round(r)) and ((r > 0.5) & (r < 1e6)).all() for r in (found, 1 / found)):
        return (
            "Each of your numbers is off by a whole factor, as a sum is from a mean.\n"
            "What does that factor count? Is a division missing, or done twice?"
        )
    return ""


def unchanged(pairs: Pairs) -> str:
    def is_argument(yours: Any, argument: Any) -> bool:
        """One number may stand for every entry."""
        return same(yours, argument) or (
            argument.ndim == 0 and same(np.unique(yours), argument[None])
        )

    if any(
        all(holds(is_argument, (pair.yours, pair.arguments[position])) for pair in pairs)
        for position in range(min(len(pair.arguments) for pair in pairs))
    ):
        return (
            "You return an argument just as it came.\n"
            "Is what you compute stored anywhere, and is that what you return?"
        )
    return ""


def constant(pairs: Pairs) -> str:
    if len(pairs) < 3 or not all(pair.arrays for pair in pairs):
        return ""
    values = np.unique(np.concatenate([pair.arrays[0].ravel() for pair in pairs if pair.arrays]))
    if len(values) > 1 or not np.isfinite(values).all():
        return ""
    what = f"{number_text(values[0])} everywhere" if len(values) else "empty"
    return (
        f"Your result is {what}, whatever the input.\n"
        "Print one value as you compute it. Is it right? Does it reach what you return?"
    )


def nearly_right(pairs: Pairs) -> str:
    """An epsilon shows as a tiny error, except on tiny inputs, where it swamps the result."""

    def is_tiny(pair: Pair) -> bool:
        arrays = [a for a in (*pair.arguments, pair.expected) if isinstance(a, np.ndarray)]
        return any(a.size and 0 < np.abs(a.astype(float)).max() < 1e-9 for a in arrays)

    def is_close(y: np.ndarray, e: np.ndarray) -> bool:
        smallest = np.abs(e[np.isfinite(e) & (e != 0)]).min(initial=1)
        return np.allclose(y, e, 2e-4, 2e-4 * smallest, equal_nan=True)

    if all(holds(is_close, p.numbers) or (p.arrays and is_tiny(p)) for p in wrong_pairs(pairs)):
        return (
            "Your numbers are nearly right, or wrong only where the input is tiny.\n"
            "Do you add an epsilon, allow a tolerance, or round along the way?"
        )
    return ""


NUMBER_RELATIONS = (
    Rule("returns-argument", "returns its argument unchanged", unchanged),
    Rule("constant-result", "gives the same value whatever the input", constant),
    Rule(
        "reciprocal",
        "gives one over the expected value",
        maps(
            "Each of your numbers is one over the expected one. Is a fraction upside down?",
            lambda e: 1 / e,
        ),
    ),
    Rule(
        "negated",
        "gives the expected value with the other sign",
        maps("Each of your numbers has the wrong sign. What is taken from what?", np.negative),
    ),
    Rule(
        "squared",
        "gives the square or the root of the expected value",
        maps(
            "Your numbers are the squares, or the roots, of the expected ones.\n"
            "Is there a root too few or too many?",
            np.square,
            np.sqrt,
        ),
    ),
    Rule(
        "signs",
        "gets the sizes right and some signs wrong",
        whenever_wrong(
            "Your numbers are right but for some signs. Where does an absolute value belong?",
            lambda y, e: same(abs(y), abs(e)),
            "numbers",
        ),
    ),
    Rule(
        "whole-numbers",
        "keeps only whole numbers",
        maps(
            "Your numbers are the expected ones without their fractions.\n"
            "Is there a `//`, an `int` or a rounding? Can the array that holds them hold 0.5?",
            *(np.trunc, np.floor, np.round, np.ceil),
        ),
    ),
    Rule(
        "single-precision",
        "stores its numbers as float32",
        whenever_wrong(
            "Your numbers are right to about 7 digits, as a float32 holds them. Which dtype is it?",
            lambda y, e: same(y, y.astype(np.float32)) and np.allclose(y, e, 1e-6, 0, True),
            "numbers",
        ),
    ),
    Rule(
        "rounds",
        "rounds its numbers",
        whenever_wrong(
            "Your numbers are the expected ones, rounded. Could rounding wait until you print?",
            lambda y, e: any(
                same(y, np.round(y, places)) and np.allclose(y, e, 0, 0.5001 * 0.1**places, True)
                for places in range(1, 12)
            ),
            "numbers",
        ),
    ),
    Rule(
        "running-total",
        "carries a total over from one row or item to the next",
        maps(
            "Each of your numbers also holds all the earlier ones. Where does a total start again?",
            lambda e: np.cumsum(e, axis=0),
            lambda e: np.cumsum(e, axis=1),
            lambda e: np.cumsum(e).reshape(e.shape),
        ),
    ),
    Rule("nearly-right", "adds an epsilon, or rounds along the way", nearly_right),
    Rule(
        "shifted",
        "is off by the same amount everywhere",
        constant_by(
            np.subtract,
            "your numbers minus the expected ones give {} throughout.\n"
            "Where does your count or sum start? Is something counted too often, or left out?",
        ),
    ),
    Rule(
        "scaled",
        "is off by the same factor everywhere",
        constant_by(
            np.divide,
            "your numbers are {} times the expected ones throughout.\n"
            "Where could that factor come from? What do you multiply or divide by?",
        ),
    ),
    Rule("off-by-a-count", "divides by a count too seldom or too often", off_by_a_count),
    Rule(
        "diagonal",
        "is wrong only on the diagonal",
        whenever_wrong(
            "Only the diagonal is wrong. What should stand where a row meets its own column?",
            lambda y, e: (
                y.shape == e.shape == (len(e), len(e))
                and differing(y, e).sum() == differing(y, e).trace() > 0
            ),
            "arrays",
        ),
    ),
    Rule(
        "not-a-number",
        "gives NaN or infinity where a number is due",
        whenever_wrong(
            "Wherever your result is wrong, it is NaN or infinite.\n"
            "Where can 0 / 0, inf / inf, 0 * inf or the mean of nothing arise?",
            lambda y, e: not np.isfinite(y[differing(y, e)]).any(),
            "numbers",
        ),
    ),
)


HOOK = "__lofcheck__"  # the global through which changed code reaches us
MAX_FUNCTIONS, MAX_LINES = 8, 200


@dataclass(frozen=True, eq=False)
class Definition:
    function: FunctionType
    source: str
    tree: ast.FunctionDef

    @cached_property
    def nodes(self) -> list[Any]:
        """Those of the body, outermost first."""
        return [node for statement in self.tree.body for node in ast.walk(statement)]

    @cached_property
    def parameters(self) -> list[str]:
        return [each.arg for each in (*self.tree.args.posonlyargs, *self.tree.args.args)]

    @cached_property
    def local_names(self) -> set[str]:
        stored = {n.id for n in self.each(ast.Name) if not isinstance(n.ctx, ast.Load)}
        shared = {name for node in self.each(ast.Global) for name in node.names}
        return stored - shared | {n.arg for n in ast.walk(self.tree) if isinstance(n, ast.arg)}

    @property
    def filename(self) -> str:
        return f"<lofcheck {self.tree.name}>"

    def each(self, *kinds: type) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def line(self, node: Any) -> str:
        return shortened(self.source.split("\n")[node.lineno - 1].strip(), 160)

    def compiled(self, changed: ast.Module) -> CodeType:
        constants = compile(changed, self.filename, "exec").co_consts
        functions = (each for each in constants if isinstance(each, CodeType))
        return next(code for code in functions if code.co_name == self.tree.name)

    @contextlib.contextmanager
    def replaced_by(self, code: CodeType, hook: Any) -> Iterator[None]:
        """Meanwhile the function runs other code, whoever calls it."""
        function, original = self.function, self.function.__code__
        function.__code__ = code
        function.__globals__[HOOK] = hook
        try:
            yield
        finally:
            function.__code__ = original
            function.__globals__.pop(HOOK, None)


def read_definition(function: Any) -> Definition | None:
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    code = function.__code__
    try:  # inspect.getsource would search all modules for a cell's file
        lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
        source = textwrap.dedent("".join(inspect.getblock(lines)))
        (tree,) = ast.parse(source).body
    except Exception:  # Python kept no source, or only a part of a statement
        return None
    if not isinstance(tree, ast.FunctionDef) or tree.name != code.co_name:
        return None
    return Definition(function, source, tree) if source.count("\n") <= MAX_LINES else None


def global_names(code: CodeType) -> list[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*code.co_names, *(name for each in inner for name in global_names(each))]


def definitions_of(function: Any) -> list[Definition]:
    """The function, then the student's own that it may call. None if its source is unknown."""
    first = read_definition(inspect.unwrap(function))
    found = [first] if first else []
    for each in found:
        namespace = each.function.__globals__
        for helper in map(namespace.get, global_names(each.function.__code__)):
            is_own = isinstance(helper, FunctionType) and helper.__globals__ is namespace
            is_new = len(found) < MAX_FUNCTIONS and all(helper is not d.function for d in found)
            if is_own and is_new and (definition := read_definition(helper)):
                found.append(definition)
    return found


def code_text(node: ast.AST) -> str:
    return shortened(ast.unparse(node).split("\n")[0], 70)


def names_read(node: ast.AST) -> set[str]:
    changed = [each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign)]
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {each.id for each in names if isinstance(each.ctx, ast.Load) or each in changed}


def called_name(node: Any) -> str:
    """The last word before a call's brackets: "max" for both `max(a)` and `np.max(a)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def python_value(value: Any) -> Any:
    """With lists and Python's own numbers in place of arrays."""
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, list):
        return [python_value(item) for item in value]
    if isinstance(value, dict):
        return {key: python_value(item) for key, item in value.items()}
    return value


def size_of(value: Any) -> int:
    if isinstance(value, (list, tuple, Set, Mapping)):
        return 1 + sum(map(size_of, value.values() if isinstance(value, Mapping) else value))
    return value.size if isinstance(value, np.ndarray) else 1


def oversized(result: Any, expected: Any) -> Mismatch | None:
    """Results are compared outside the sandbox, where one without bounds could stall a class."""
    if (size := size_of(result)) > 10_000 and size > 10 * size_of(expected):
        return Mismatch(f"Your result has {size:,} entries, which is far too many.")
    return None


def in_order(members: Any) -> list[Any]:
    """As `plain` orders a set, so that searches end early and messages are always the same."""
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=repr)


def value_text(value: Any) -> str:
    if isinstance(value, (Opaque, Table, Drawing)):
        return result_text(value)
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."


@dataclass(frozen=True)
class Equal(Expectation):
    """This value, with floats within a relative `tolerance`.

    Lists, tuples and arrays stand for one another, and for a set in any order.
    """

    value: Any
    tolerance: float = 1e-9

    def __post_init__(self) -> None:
        if isinstance(self.value, Mapping):  # a Counter could not be stored
            object.__setattr__(self, "value", dict(self.value))

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if result is None and self.value is not None:
            return Mismatch(f"Your function returned {result_text(result)}.")
        if miss := oversized(result, self.value):
            return miss
        text = self.difference(python_value(result), self.value, "result")
        return Mismatch(text) if text else None

    def difference(self, yours: Any, expected: Any, place: str) -> str:
        """The first place where they differ, in words."""
        if isinstance(expected, (np.ndarray, np.generic)):
            expected = expected.tolist()
        if isinstance(expected, Mapping) and isinstance(yours, dict):
            return self.dict_difference(yours, expected, place)
        if isinstance(expected, Set) and isinstance(yours, list):
            return self.set_difference(yours, expected, place)
        if isinstance(expected, (list, tuple, range)) and isinstance(yours, list):
            if len(yours) == len(expected):
                places = range(len(yours))
                parts = (self.difference(yours[i], expected[i], f"{place}[{i}]") for i in places)
                return next(filter(None, parts), "")
        elif self.same(yours, expected):
            return ""
        where = "" if place == "result" else f"Look at {place}.\n"
        return f"{where}  yours {value_text(yours)}    expected {value_text(expected)}"

    def same(self, yours: Any, expected: Any) -> bool:
        if isinstance(yours, (int, float)) and isinstance(expected, float):
            both_nan = math.isnan(yours) and math.isnan(expected)
            return both_nan or math.isclose(yours, expected, rel_tol=self.tolerance)
        return not isinstance(yours, (Table, Drawing)) and yours == python_value(plain(expected))

    def dict_difference(self, yours: dict[str, Any], expected: Any, place: str) -> str:
        keys = {next(iter(plain({key: None}))): key for key in expected}  # a result's are text
        for text, key in keys.items():
            if text not in yours:
                return f"Your {place} lacks the key {value_text(key)}."
        for text in yours:
            if text not in keys:
                return f"Your {place} should not have the key {value_text(text)}."
        parts = (self.difference(yours[t], expected[k], f"{place}[{k!r}]") for t, k in keys.items())
        return next(filter(None, parts), "")

    def set_difference(self, yours: list[Any], expected: Any, place: str) -> str:
        left: dict[str, list[Any]] = {}
        for item in yours:
            left.setdefault(repr(item), []).append(item)
        for member in in_order(expected):
            text = repr(python_value(plain(member)))
            # Most members are found by their text. Only a float may be near enough without it.
            keys = itertools.chain([text] if text in left else [], left)
            key = next((k for k in keys if not self.difference(left[k][0], member, place)), None)
            if key is None:
                return f"Your {place} lacks {value_text(member)}."
            left[key].pop()
            if not left[key]:
                del left[key]
        extra = [items[0] for items in left.values()]
        return f"Your {place} has one {value_text(extra[0])} too many." if extra else ""

    def expectation_from(self, result: Any) -> Expectation | None:
        # Known results are stored to 13 digits.
        return Equal(python_value(result), max(self.tolerance, 1e-12))


RELATIONS = (*KIND_RELATIONS, *SHAPE_RELATIONS, *NUMBER_RELATIONS, *INPUT_RELATIONS)


@dataclass(frozen=True)
class UnknownCall:
    """`answers` are the right calls of that step for this case, and this was its `number`-th."""

    node: ast.expr
    parameters: list[str]
    given: list[Any]
    answers: Answers
    number: int
    is_recursive: bool


def wrong_input(call: UnknownCall) -> str:
    data = list(map(plain, call.given))
    known = [arguments for arguments, _ in call.answers if len(arguments) == len(data)]
    fits = [list(matching(data, arguments)) for arguments in known]
    best = [each for each, fit in zip(known, fits) if sum(fit) == max(map(sum, fits))]
    if not best or len(best) > 2:  # Format 1 does not say which call belongs to this case.
        return ""
    right = best[min(call.number, len(best)) - 1]
    place = list(matching(data, right)).index(False)
    name = f"`{call.parameters[place]}`" if place < len(call.parameters) else "an argument"
    comparable = getattr(data[place], "shape", None) == np.shape(plain(right[place]))
    yours, expected = (
        literal_text(each, 100) if comparable else live_value_text(each)
        for each in (call.given[place], right[place])
    )
    return (
        f"In `{code_text(call.node)}` you pass the wrong value as {name}.\n"
        f"  yours     {yours}\n  expected  {expected}\n"
        "What does that step need there, and where does your value come from?"
    )


def calls_itself(call: UnknownCall) -> str:
    return "This step calls itself. Which earlier step do you mean?" if call.is_recursive else ""


EARLIER_STEP_RULES = (
    Rule("calls-itself", "calls itself in place of an earlier step", calls_itself),
    Rule("wrong-input", "passes the wrong value to an earlier step", wrong_input),
)


@dataclass(frozen=True)
class Splice:
    """Puts `code` in place of a node or, with `before` or `after`, on a line of its own."""

    node: Any
    code: str
    where: str = "instead"


@dataclass(frozen=True)
class Edit:
    """`text` points to the place and asks a question. It never shows the change."""

    text: str
    splices: list[Splice]

    def applied_to(self, source: str) -> str:
        content = source.encode()  # columns count bytes
        lines = content.split(b"\n")
        starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
        changes = []
        for each in self.splices:
            node, code = each.node, each.code.encode()
            start = starts[node.lineno - 1] + node.col_offset
            end = starts[node.end_lineno - 1] + node.end_col_offset
            newline = b"\n" + lines[node.lineno - 1][: node.col_offset]
            ways = {"before": (start, start, code + newline), "after": (end, end, newline + code)}
            changes.append(ways.get(each.where, (start, end, code)))
        for start, end, code in sorted(changes, reverse=True):
            content = content[:start] + code + content[end:]
        return content.decode()


def edit_at(definition: Definition, node: Any, code: str, question: str) -> Edit:
    """Replace one expression or statement."""
    return Edit(f"{line_pointer(definition, node)}\n{question}", [Splice(node, code)])


def edit_first(definition: Definition, code: str, text: str) -> Edit:
    """Add a first statement."""
    return Edit(text, [Splice(definition.tree.body[0], code, "before")])


def line_pointer(definition: Definition, node: Any) -> str:
    return f"Look closely at this line:\n  {definition.line(node)}"


def altered(node: Any, **parts: Any) -> str:
    """The code of a node with some of its parts replaced."""
    code = ast.unparse(type(node)(**{**dict(ast.iter_fields(node)), **parts}))
    return f"({code})" if isinstance(node, ast.expr) else code


# These only make sense where they stand, so they cannot pass through a call.
IN_PLACE = (ast.Constant, ast.Slice, ast.Starred, ast.FormattedValue)


@dataclass
class Recording:
    """`unfinished` holds the expressions that are being evaluated, outermost first."""

    definitions: list[Definition]
    values: dict[ast.AST, Any] = field(default_factory=dict)
    unfinished: list[ast.expr] = field(default_factory=list)
    watched: list[ast.expr] = field(default_factory=list)
    result: Any = None
    error: BaseException | None = None
    printed: str = ""

    def enter(self, number: int) -> int:
        self.unfinished.append(self.watched[number])
        return len(self.unfinished) - 1

    def leave(self, number: int, depth: int, value: Any) -> Any:
        del self.unfinished[depth:]
        self.values[self.watched[number]] = value
        return value

    def instrumented(self, node: Any) -> Any:
        """A copy in which each expression `e` reads `leave(n, enter(n), e)`."""
        if isinstance(node, list):
            return [self.instrumented(item) for item in node]
        if not isinstance(node, ast.AST) or type(node).__name__ in ("MatchValue", "MatchClass"):
            return node
        parts = {name: self.instrumented(part) for name, part in ast.iter_fields(node)}
        copy = ast.copy_location(type(node)(**parts), node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or isinstance(node, IN_PLACE) or not is_read:
            return copy
        number = ast.Constant(len(self.watched))
        self.watched.append(node)
        call = hook_call("leave", number, hook_call("enter", number), copy)
        return ast.copy_location(call, node)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for each in self.definitions:
                module = ast.fix_missing_locations(ast.Module([self.instrumented(each.tree)], []))
                with contextlib.suppress(SyntaxError, ValueError):  # it then runs unwatched
                    stack.enter_context(each.replaced_by(each.compiled(module), self))
            yield

    def places(self) -> list[tuple[Definition, Any]]:
        """For each of the student's functions on the way to the error, the node that failed."""
        by_file = {each.filename: each for each in self.definitions}
        frames = traceback.walk_tb(self.error.__traceback__ if self.error else None)
        lines = {by_file.get(frame.f_code.co_filename): line for frame, line in frames}
        places = []
        for each, line in lines.items():
            if each:
                nodes = [
                    *each.each(ast.stmt),
                    *(n for n in self.unfinished[-50:] if n in each.nodes),
                ]
                around = [n for n in nodes if n.lineno <= line <= (n.end_lineno or 0)]
                places += [(each, node) for node in around[-1:]]
        return places


def hook_call(method: str, *arguments: Any) -> ast.Call:
    function = ast.Attribute(ast.Name(HOOK, ast.Load()), method, ast.Load())
    return ast.Call(function, list(arguments), [])


@functools.cache
def compiled_test(source: str) -> Any:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return namespace["__test__"]


def with_scalars(result: Any) -> Any:
    """With Python's numbers in place of arrays of no dimension, and arrays that may be changed."""
    if isinstance(result, np.ndarray):
        return result.copy() if result.ndim else result.item()
    if isinstance(result, list):
        return [with_scalars(item) for item in result]
    if isinstance(result, dict):
        return {key: with_scalars(item) for key, item in result.items()}
    return result


@dataclass(frozen=True)
class Property(Expectation):
    """A result for which `__test__(result, *given)`, as `source` defines it, returns True.

    Any other result gets the text that the test returns or asserts, or else `wanted`.
    """

    source: str
    given: Sequence[Any] = ()
    wanted: str = ""

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if miss := oversized(result, self.given):
            return miss
        test = compiled_test(self.source)
        try:
            with quiet():
                outcome = test(with_scalars(result), *copy.deepcopy(self.given))
        except AssertionError as error:
            outcome = str(error)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            # A test need not foresee every form of result. Its other errors are its own fault.
            outcome = f"{self.wanted}\nTesting your result raised {type(error).__name__}: {error}"
        if isinstance(outcome, (bool, np.bool_)) and outcome:
            return None
        reason = outcome.strip() if isinstance(outcome, str) and outcome else self.wanted
        return Mismatch(f"{reason}\n  yours {value_text(python_value(result))}")

    def expectation_from(self, result: Any) -> Expectation | None:
        return Equal(python_value(result))


BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
CONFUSED_OPERATORS: dict[type, tuple[type, ...]] = {
    **dict.fromkeys((ast.Lt, ast.LtE), (ast.Gt, ast.GtE)),
    **dict.fromkeys((ast.Gt, ast.GtE), (ast.Lt, ast.LtE)),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub, ast.Mult),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.MatMult, ast.Pow),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div, ast.Mod),
    ast.Mod: (ast.FloorDiv,),
    ast.BitXor: (ast.Pow,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
CONFUSED_FUNCTIONS = (
    *("min max", "minimum maximum", "argmin argmax", "any all", "sum mean median", "max sum"),
    *("sort argsort", "append extend", "std var", "int round", "floor round", "ceil round"),
    *("upper lower", "hstack vstack column_stack", "zeros ones", "sum len"),
)
ALONG_AN_AXIS = "sum mean std var max min any all sort argsort median count_nonzero unique norm ptp"


def other_boundaries(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Compare):
        for place, op in enumerate(node.ops):
            if type(op) in BOUNDARIES:
                ops = [*node.ops[:place], BOUNDARIES[type(op)](), *node.ops[place + 1 :]]
                question = f"What should `{code_text(node)}` give when the two sides are equal?"
                yield edit_at(definition, node, altered(node, ops=ops), question)


def other_axes(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Call):
        others = [each for each in node.keywords if each.arg != "axis"]
        if len(others) < len(node.keywords) or called_name(node) in ALONG_AN_AXIS.split():
            question = f"Along which axis does `{called_name(node)}` work, and which do you mean?"
            for axis in (0, 1, -1):
                if node.args and is_integer(node.args[-1]):
                    yield edit_at(definition, node.args[-1], str(axis), question)
                keywords = [*others, ast.keyword("axis", ast.Constant(axis))]
                yield edit_at(definition, node, altered(node, keywords=keywords), question)
    for node in definition.each(ast.Compare, ast.BinOp, ast.Call):
        for part in (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.Name)):
            if part.id in definition.local_names:
                question = f"Do the entries of `{part.id}` line up with the rows, or the columns?"
                yield edit_at(definition, part, f"{part.id}[:, None]", question)
    for node in definition.each(ast.Subscript):
        if ast.unparse(node.slice).strip("()") in (":, None", ":, np.newaxis"):
            question = f"Should `{code_text(node.value)}` line up with the rows, or the columns?"
            yield edit_at(definition, node, f"({ast.unparse(node.value)})", question)


def is_integer(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def other_constants(definition: Definition) -> Iterator[Edit]:
    for node in filter(is_integer, definition.nodes):
        question = f"Is {node.value} the right number there? What does it count, pick or start?"
        for other in (node.value + 1, node.value - 1):
            yield edit_at(definition, node, f"({other})", question)


def shifted_numbers(definition: Definition) -> Iterator[Edit]:
    bounds = [arg for n in definition.each(ast.Call) if called_name(n) == "range" for arg in n.args]
    bounds += [end for n in definition.each(ast.Slice) for end in (n.lower, n.upper) if end]
    for node in definition.each(ast.Subscript):
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        bounds += [each for each in indices if isinstance(each, (ast.Name, ast.BinOp))]
    sums = [n for n in definition.each(ast.BinOp) if isinstance(n.op, (ast.Add, ast.Sub))]
    bounds += [side for node in sums for side in (node.left, node.right) if is_integer(side)]
    bounds += [node for node in definition.each(ast.Call) if called_name(node) == "len"]
    for node in definition.each(ast.Call):
        if called_name(node) == "range" and len(node.args) == 1:
            code = f"1, {ast.unparse(node.args[0])}"
            yield edit_at(definition, node.args[0], code, "What happens on the very first pass?")
    for sign in "+-":
        for node in dict.fromkeys(bounds):
            question = f"Something near `{code_text(node)}` is off by one. Try it on paper."
            yield edit_at(definition, node, f"(({ast.unparse(node)}) {sign} 1)", question)
        for name in definition.parameters:
            text = (
                f"Your code does for `{name}` what it should do for a number next to it.\n"
                "Where do you count from, and is the end included?"
            )
            yield edit_first(definition, f"{name} = {name}.__index__() {sign} 1", text)


def other_functions(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Call):
        name = called_name(node)
        for family in (each.split() for each in CONFUSED_FUNCTIONS if name in each.split()):
            for other in (each for each in family if each != name):
                code = ast.unparse(node.func).removesuffix(name) + other
                question = f"What exactly does `{name}` do here? Is that what the step needs?"
                yield edit_at(definition, node.func, code, question)
    for node in definition.each(ast.Break, ast.Continue):
        code = "continue" if isinstance(node, ast.Break) else "break"
        yield edit_at(definition, node, code, "Should the loop end here, or only this pass?")


def other_operators(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp, ast.AugAssign, ast.BoolOp, ast.Compare):
        operands = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        is_comparison = isinstance(node, ast.Compare)
        for other in CONFUSED_OPERATORS.get(type(node.ops[0] if is_comparison else node.op), ()):
            if other is ast.Pow and ast.unparse(operands[-1]) not in ("-1", "0.5", "2", "3"):
                continue  # a large power would never be done
            parts = {"ops": [other(), *node.ops[1:]]} if is_comparison else {"op": other()}
            question = f"Is the operator in `{code_text(node)}` the one that you mean?"
            yield edit_at(definition, node, altered(node, **parts), question)


def other_order(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp):
        if isinstance(node.op, (ast.Sub, ast.Div, ast.MatMult)):
            question = f"Are the two sides of `{code_text(node)}` the right way round?"
            yield edit_at(
                definition, node, altered(node, left=node.right, right=node.left), question
            )
        if isinstance(inner := node.left, ast.BinOp):
            right = ast.BinOp(inner.right, node.op, node.right)
            question = f"In which order is `{code_text(node)}` worked out? Are brackets missing?"
            code = altered(inner, right=right)
            yield edit_at(definition, node, code, question)
        if isinstance(inner := node.right, ast.BinOp):
            left = ast.BinOp(node.left, node.op, inner.left)
            question = f"In which order is `{code_text(node)}` worked out? Are brackets missing?"
            yield edit_at(definition, node, altered(inner, left=left), question)
    for node in definition.each(ast.Tuple, ast.Call):
        field = "elts" if isinstance(node, ast.Tuple) else "args"
        if len(parts := getattr(node, field)) == 2:
            question = (
                f"Are `{code_text(parts[0])}` and `{code_text(parts[1])}` in the right order?"
            )
            code = altered(node, **{field: parts[::-1]})
            code = code[1:-1].removeprefix("(").removesuffix(")") if field == "elts" else code
            yield edit_at(definition, node, code, question)


def with_absolute_values(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.BinOp):
        if isinstance(node.op, ast.Sub):
            question = f"Can `{code_text(node)}` be negative? What does that do to what follows?"
            yield edit_at(definition, node, f"abs({ast.unparse(node)})", question)


def other_variables(definition: Definition) -> Iterator[Edit]:
    names = sorted(definition.local_names)
    for parent in definition.nodes:
        # `j != j` would switch a line off, and says nothing of its variables.
        beside = [each for each in ast.iter_child_nodes(parent) if isinstance(each, ast.Name)]
        taken = {each.id for each in beside if isinstance(parent, (ast.Compare, ast.BinOp))}
        for node in (each for each in beside if type(each.ctx) is ast.Load and each.id in names):
            for other in (name for name in names if name != node.id and name not in taken):
                question = f"Is `{node.id}` the variable that you mean, at each place there?"
                yield edit_at(definition, node, other, question)
    for node in definition.each(ast.Slice):
        if node.lower and node.upper:
            code = f"({ast.unparse(node.lower)}) + ({ast.unparse(node.upper)})"
            question = "After the colon of a slice, is that a length, or the place where it stops?"
            yield edit_at(definition, node.upper, code, question)
    for node in definition.nodes:
        if called_name(node) == "len" or (is_integer(node) and node.value > 1):
            question = f"Is `{code_text(node)}` the number that you mean, on every input?"
            for other in definition.parameters:
                yield edit_at(definition, node, other, question)


def without_operations(definition: Definition) -> Iterator[Edit]:
    question = "What does {} do to the value? Does the step ask for that?"
    for node in definition.each(ast.Call):
        owner = getattr(node.func, "value", None)
        is_method = owner and names_read(owner) & definition.local_names
        if kept := owner if is_method else next(iter(node.args), None):
            part = f"`{called_name(node)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
        for field in ("keywords", "args"):
            if parts := getattr(node, field):
                part = f"passing `{code_text(parts[-1])}`"
                code = altered(node, **{field: parts[:-1]})
                yield edit_at(definition, node, code, question.format(part))
    for node in definition.each(ast.BinOp, ast.BoolOp):
        left, right = node.values[:2] if isinstance(node, ast.BoolOp) else (node.left, node.right)
        for kept, dropped in ((left, right), (right, left)):
            part = f"`{code_text(dropped)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
    for node in (each for loop in definition.each(ast.comprehension) for each in loop.ifs):
        yield edit_at(definition, node, "True", f"What does `if {code_text(node)}` leave out? Why?")
    for node in definition.each(ast.If, ast.IfExp):
        for always in ("True", "False"):
            yield edit_at(
                definition, node.test, always, "Does the step treat that case apart? How?"
            )
    for node in definition.each(ast.UnaryOp, ast.Attribute):
        if isinstance(node, ast.UnaryOp) or node.attr == "T":
            kept = node.operand if isinstance(node, ast.UnaryOp) else node.value
            part = f"`{code_text(node)}`"
            yield edit_at(definition, node, f"({ast.unparse(kept)})", question.format(part))
    for node in definition.each(ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.Break):
        if not isinstance(getattr(node, "value", None), ast.Constant) or type(node) is not ast.Expr:
            yield edit_at(definition, node, "pass", "What is it for? Does the step ask for that?")


CHANGING_METHODS = ("append", "extend", "insert", "add", "update", "remove", "pop")


def stub_left(run: Recording) -> str:
    if not isinstance(run.error, NotImplementedError):
        return ""
    for definition, node in run.places()[-1:]:
        texts = [each for each in definition.each(ast.Expr) if isinstance(each.value, ast.Constant)]
        if isinstance(node, ast.Raise) and len(definition.each(ast.stmt)) > len(texts) + 1:
            return (
                f"The line `{definition.line(node)}` is still in `{definition.tree.name}`, and "
                "ends it on the spot.\nIt only stood in for your code. Delete it."
            )
    return ""


def blanks_left(run: Recording) -> str:
    step = run.definitions[0]
    if "_" in names_read(step.tree) - step.local_names:
        return "A `_` marks a blank in the template. Python takes it for a variable."
    return ""


def ignored_parameters(definition: Definition) -> list[str]:
    """Those that are never read, or only after they were overwritten."""

    def is_read(name: str) -> bool:
        for statement in definition.tree.body:
            if name in names_read(statement):
                return True
            targets = getattr(statement, "targets", ())
            if any(getattr(n, "id", "") == name for each in targets for n in ast.walk(each)):
                return False
        return False

    return [name for name in definition.parameters if not is_read(name) and name != "_"]


def notebook_reads(definition: Definition) -> list[ast.Name]:
    """Where the function names data of the notebook, as opposed to a function or a module."""
    namespace = definition.function.__globals__
    return [
        node
        for node in definition.each(ast.Name)
        if node.id not in definition.local_names and node.id in namespace
        if not (callable(namespace[node.id]) or isinstance(namespace[node.id], ModuleType))
    ]


def notebook_text(definition: Definition, name: str) -> str:
    ignored = [f", and never its argument `{each}`" for each in ignored_parameters(definition)]
    return (
        f"`{definition.tree.name}` uses `{name}`, a variable of the notebook{''.join(ignored[:1])}."
        "\nEach case brings its own input. Can you work from the arguments alone?"
    )


def changed_names(nodes: list[Any]) -> set[str]:
    """The names whose lists, dicts or arrays these nodes change in place."""
    stores = [n.value for n in nodes if isinstance(n, ast.Subscript) and type(n.ctx) is ast.Store]
    owners = [getattr(n.func, "value", n) for n in nodes if called_name(n) in CHANGING_METHODS]
    return {ast.unparse(each).partition("[")[0] for each in (*stores, *owners)}


def reads_notebook(run: Recording) -> str:
    """A student's own constant is fine, so there must be a sign that it is no constant."""
    failed = run.places()[-1:] if isinstance(run.error, ValueError) else []
    refused = [part for _, node in failed if isinstance(node, ast.Call) for part in ast.walk(node)]
    if isinstance(run.error, IndexError):  # a list of another length may have set the range
        calls = run.definitions[0].each(ast.Call)
        refused = [part for n in calls if called_name(n) == "range" for part in ast.walk(n)]
    for definition in run.definitions if run.definitions[0].parameters else ():
        changed = changed_names(definition.nodes)
        for node in (each for each in notebook_reads(definition) if each in run.values):
            value = run.values[node]
            is_dataset = len(
                getattr(value, "shape", getattr(getattr(value, "data", 0), "shape", ()))
            )
            is_leftover = type(value) is int and not node.id.isupper()
            is_misfit = isinstance(value, list) and node in refused
            signs = is_dataset, is_leftover, is_misfit, node.id in changed
            if any(signs) or ignored_parameters(definition):
                return notebook_text(definition, node.id)
    return ""


def returns_nothing(run: Recording) -> str:
    if run.error or run.result is not None:
        return ""
    returns = [node for node in run.definitions[0].each(ast.Return) if node.value]
    for node in returns:
        if run.values.get(node.value, 0) is None:
            return none_text(run, node.value)
    if any(ast.unparse(node.value) == "None" for node in returns):
        return ""
    if returns:
        return (
            "On this case your function ends without reaching a `return` with a value.\n"
            "Which way through your `if`s and loops does it take?"
        )
    if run.printed:
        return "Your function prints, but returns nothing. How does its caller get the result?"
    return "Your function has no `return` with a value. How does its caller get the result?"


def none_text(run: Recording, node: ast.expr) -> str:
    """Why an expression is None."""
    assigned = [
        each.value
        for definition in run.definitions
        for each in definition.each(ast.Assign)
        if ast.unparse(node) in map(ast.unparse, each.targets)
    ]
    for source in (node, *assigned):
        if isinstance(source, ast.Call) and run.values.get(source, 0) is None:
            name = called_name(source)
            if name in (each.tree.name for each in run.definitions):
                return f"`{code_text(source)}` gives None. Does `{name}` return its result?"
            if name == "get":
                return f"`{code_text(source)}` gives None for a missing key. What should it give?"
            return (
                f"`{code_text(source)}` gives None, as calls do that only print or that change "
                f"something in place.\nAfter `{name}`, where is the value that you want?"
            )
    return f"`{code_text(node)}` is None here. Where should it have got its value?"


def always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return always_returns(last.body) and always_returns(last.orelse)
    return isinstance(last, ast.Return)


def returns_in_loop(run: Recording) -> str:
    for definition in run.definitions if not run.error else ():
        for loop in definition.each(ast.For, ast.While):
            goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if always_returns(loop.body) and not goes_on:
                return (
                    f"The loop `{definition.line(loop)}` never gets past its first pass, since a "
                    "`return` inside it ends the function.\nWhen do you know the whole answer?"
                )
    return ""


def draws_elsewhere(run: Recording) -> str:
    if not isinstance(run.result, Drawing) or len(run.result.marks):
        return ""
    step = run.definitions[0]
    for node in step.each(ast.Call):
        if called_name(node) in ("scatter", "plot", "scatterplot") and node in run.values:
            given = next(iter(ignored_parameters(step) or step.parameters), "ax")
            if given in ignored_parameters(step) or given not in names_read(node):
                return (
                    f"`{code_text(node.func)}` draws on other axes than those that you are given."
                    f"\nDraw on `{given}`, so that the caller decides where the plot goes."
                )
    return ""


def ignores_argument(run: Recording) -> str:
    for definition in run.definitions:
        for name in ignored_parameters(definition):
            return (
                f"`{definition.tree.name}` never uses the value of its argument `{name}`.\n"
                "What should change when that changes?"
            )
    return ""


def indexes_by_boolean(run: Recording) -> str:
    for node in (node for each in run.definitions for node in each.each(ast.Subscript)):
        index = node.slice.args[0] if called_name(node.slice) == "int" else node.slice
        is_boolean = isinstance(run.values.get(index), (bool, np.bool_))
        if is_boolean and isinstance(run.values.get(node.value), np.ndarray):
            return (
                f"In `{code_text(node)}` the index comes from a single True or False.\n"
                "Does that say which position is meant?"
            )
    return ""


def overwrites_input(run: Recording) -> str:
    """A loop that changes an argument which it goes through, or reads at other places."""
    step = run.definitions[0]
    for loop in step.each(ast.For):
        nodes = list(ast.walk(loop))
        for name in sorted(changed_names(nodes) & set(step.parameters)):
            parts = [n for n in nodes if isinstance(n, ast.Subscript)]
            places = {ast.unparse(n) for n in parts if ast.unparse(n.value) == name}
            if len(places) > 1 or ast.unparse(loop.iter) == name:
                return (
                    f"The loop `{step.line(loop)}` changes the argument `{name}` while it still "
                    "reads it.\nDo later passes see the old values, or the new ones?"
                )
    return ""


# Whatever else is wrong, these must be fixed first.
CERTAIN_BEHAVIOR = (
    Rule("stub-left", "still raises NotImplementedError", stub_left),
    Rule("blanks-left", "still has the blanks of the template", blanks_left),
    Rule("draws-elsewhere", "draws on other axes than those that it is given", draws_elsewhere),
    Rule("reads-notebook-variable", "reads a variable of the notebook", reads_notebook),
    Rule("returns-in-loop", "returns from inside a loop too early", returns_in_loop),
    Rule("no-return", "returns nothing", returns_nothing),
)
# These explain a failure only if nothing more exact does.
SUSPECT_BEHAVIOR = (
    Rule("ignores-argument", "ignores one of its arguments", ignores_argument),
    Rule("boolean-as-index", "uses True or False as a position", indexes_by_boolean),
    Rule("changes-argument", "changes values in place that are still needed", overwrites_input),
)


@dataclass(frozen=True)
class Crash:
    run: Recording
    error: BaseException

    @cached_property
    def node(self) -> Any:
        """The expression or statement that failed. None if the source is unknown."""
        return next((node for _, node in reversed(self.run.places())), None)

    @cached_property
    def operands(self) -> dict[ast.AST, Any]:
        """The values that the failed node was working with."""

        def inputs(node: Any) -> list[Any]:
            parts = [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.stmt)]
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                parts[0] = node.func.value
            return [n for p in parts for n in ([p] if p in self.run.values else inputs(p))]

        return {each: self.run.values[each] for each in inputs(self.node)} if self.node else {}

    def says(self, pattern: str) -> re.Match[str] | None:
        """Search "ValueError: message", which starts with all of the exception's classes."""
        kinds = " ".join(kind.__name__ for kind in type(self.error).__mro__[-3::-1])
        return re.search(pattern, f"{kinds}: {str(self.error)[:500]}", re.DOTALL)

    def calls(self, *names: str) -> bool:
        return called_name(self.node) in names

    def nearby(self, *kinds: type) -> list[Any]:
        """The nodes of these kinds in the function that failed."""
        return [node for each, _ in self.run.places()[-1:] for node in each.each(*kinds)]

    def evidence(self) -> str:
        """The lines that led to the failed one, and the values of its operands and names."""
        lines = [f"  called from: {each.line(node)}" for each, node in self.run.places()[-2::-1]]
        if isinstance(self.node, ast.Raise):  # its message says all there is to say
            return "\n".join(lines)
        is_compound = isinstance(getattr(self.node, "body", None), list)
        scope = list(self.operands) if is_compound or not self.node else [self.node]
        names = [each for node in scope for each in ast.walk(node) if isinstance(each, ast.Name)]
        values = {
            code_text(node): self.run.values[node]
            for node in (*self.operands, *names)
            if node in self.run.values and not isinstance(node, (ast.List, ast.UnaryOp))
        }
        facts = [
            f"  {code} is {live_value_text(value)}"
            for code, value in values.items()
            if type(value).__name__ != "module" and not callable(value)
        ]
        return "\n".join([*lines, *facts[:6]])


def when(
    pattern: str, text: str, condition: Callable[[Crash], Any] = lambda crash: True
) -> Callable[[Crash], str]:
    """Finds `text` for such a message. `{code}` is what failed, and `{0}` the pattern's group."""

    def find(crash: Crash) -> str:
        match = crash.says(pattern)
        if not (match and condition(crash)):
            return ""
        code = f"`{code_text(crash.node)}`" if crash.node else "this line"
        called = f"`{code_text(crash.node.func)}`" if called_name(crash.node) else "the function"
        found = text.format(*filter(None, match.groups()), code=code, called=called)
        return found[0].upper() + found[1:]

    return find


FILL_IN = "Replace each `...` or `_` of the template with a number."
# lofcheck.py lies beside the solution only in a course's source/LAB/.
BESIDE_SOLUTION = Path(__file__).resolve().parent.parent.name == "source"


def typed_numbers(result: Any) -> np.ndarray | None:
    """Read finite numbers as people type them: 0.67, 2/3, "2/3" or "0,67"."""
    result = as_array(result)
    if isinstance(result, np.ndarray):
        return result.astype(float) if np.isfinite(result).all() else None
    if isinstance(result, list):
        parts = [typed_numbers(item) for item in result]
        shapes = {None if part is None else part.shape for part in parts}
        return np.array(parts) if len(shapes) == 1 and None not in shapes else None
    # An exponent would let a short text stand for an enormous fraction.
    if isinstance(result, str) and len(result) < 40 and "e" not in result.lower():
        try:
            return np.asarray(float(Fraction(result.replace(" ", "").replace(",", "."))))
        except (ValueError, ZeroDivisionError):
            return None
    return None


def has_blanks(result: Any) -> bool:
    """In a notebook, `_` is the last output: often a table, and at first an empty text."""
    if isinstance(result, list):
        return any(isinstance(item, Table) or has_blanks(item) for item in result)
    return isinstance(result, (Opaque, str)) and result in (Opaque("ellipsis"), "")


@dataclass(frozen=True)
class AnyNumbers(Expectation):
    """Numbers of one of `shapes`, in which None is any length up to `longest`."""

    wanted: str
    shapes: Sequence[Sequence[int | None]] = ((),)
    longest: int = 100

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if has_blanks(result):
            return Mismatch(FILL_IN)
        numbers = typed_numbers(result)
        if numbers is None:
            return Mismatch(f"Expected {self.wanted}, and found {result_text(result)}.")
        for shape in self.shapes:
            if len(shape) == numbers.ndim and all(
                0 < length <= self.longest if shape[axis] is None else length == shape[axis]
                for axis, length in enumerate(numbers.shape)
            ):
                return None
        return Mismatch(f"Expected {self.wanted}, and found shape {numbers.shape}.")


@dataclass(frozen=True)
class AnyText(Expectation):
    """Text that is not blank, and one of `choices` (in any letter case) if there are some."""

    choices: Sequence[str] = ()

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, str) or not result.strip():
            return Mismatch("Expected some text in quotes.")
        if self.choices and result.strip().lower() not in map(str.lower, self.choices):
            return Mismatch(f"The choices are {listing(map(repr, self.choices))}.")
        return None


@dataclass(frozen=True)
class Fields(Expectation):
    """A dict with at least these keys."""

    fields: dict[str, Expectation]

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        if not isinstance(result, dict) or not set(self.fields) <= set(result):
            return Mismatch(f"Return a dict with the keys {listing(map(repr, self.fields))}.")
        for name, field in self.fields.items():
            if miss := field.miss(result[name], names):
                return Mismatch(f"Under {name!r}: {miss.text}", miss.row)
        return None


@dataclass(frozen=True)
class OwnAnswer(Expectation):
    """A dict of `fields`, with the "id" that picked the data to which it is the answer.

    `rules` get the answer, with arrays for its typed numbers, and that data.
    """

    fields: dict[str, Expectation]
    personal: Personal
    rules: Property | None = None

    def miss(self, result: Any, names: Sequence[str] = ()) -> Mismatch | None:
        if isinstance(result, Raised) and result.kind == "NameError" and "'_'" in result.message:
            return Mismatch(FILL_IN)
        return super().miss(result, names)

    def compare(self, result: Any, names: Sequence[str]) -> Mismatch | None:
        return self.id_mismatch(result, BESIDE_SOLUTION) or self.form_mismatch(result)

    def id_mismatch(self, result: Any, is_solution: bool) -> Mismatch | None:
        if not isinstance(result, dict) or not ("id" in result or self.personal.optional):
            return Mismatch(
                f"Return a dict with the keys {listing(map(repr, ['id', *self.fields]))}."
            )
        if "id" not in result:
            return None
        if (student_id := typed_id(result)) is None:
            return Mismatch("Under 'id': Write your student id, in quotes.")
        if is_placeholder(student_id):
            return Mismatch(
                f'Put your student id in place of "{PLACEHOLDER_ID}". It picks your data.'
            )
        if normal_id(student_id) == SAMPLE_ID and not is_solution:
            return Mismatch(f'The id "{SAMPLE_ID}" earns nothing. Use your own, and its data.')
        return None

    def form_mismatch(self, result: Any) -> Mismatch | None:
        return Fields(self.fields).miss(result) or self.broken_rule(result)

    def broken_rule(self, result: dict[str, Any]) -> Mismatch | None:
        if self.rules is None:
            return None
        miss = replace(self.rules, given=[self.data(result)]).miss(self.read(result))
        return miss and Mismatch(miss.text.rpartition("\n  yours ")[0])

    def read(self, result: dict[str, Any]) -> dict[str, Any]:
        """An answer of the right form, with an array for each field of numbers."""
        return {
            name: typed_numbers(result[name]) if isinstance(form, AnyNumbers) else result[name]
            for name, form in self.fields.items()
        }

    def data(self, result: dict[str, Any]) -> Any:
        student_id = typed_id(result)
        return None if student_id is None else self.personal.data(student_id)


def typed_id(answer: dict[str, Any]) -> str | None:
    """A student number without its quotes is an id too."""
    given = answer.get("id")
    if isinstance(given, np.ndarray) and not given.ndim and given.dtype.kind in "iu":
        return str(given)
    return given if isinstance(given, str) else None


SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)


def argument_for_global(definition: Definition) -> Iterator[Edit]:
    for name in dict.fromkeys(node.id for node in notebook_reads(definition)):
        for parameter in definition.parameters:
            yield edit_first(definition, f"{name} = {parameter}", notebook_text(definition, name))


def copied_arrays(definition: Definition) -> Iterator[Edit]:
    for name in definition.parameters:
        text = (
            f"`{definition.tree.name}` changes its argument `{name}` in place, and the code that "
            "called it goes on with the changed values.\nWhich line writes into it, or sorts it?"
        )
        yield edit_first(definition, f"{name} = {name}.copy()", text)
    for node in definition.each(ast.Assign):
        if isinstance(node.value, (ast.Name, ast.Subscript)):
            question = "It makes a second name, not a copy. What does a later change do to both?"
            yield edit_at(definition, node.value, f"{ast.unparse(node.value)}.copy()", question)


def kept_results(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Expr):
        for name in sorted(names_read(node) & definition.local_names):
            question = "It computes a new value, and changes nothing. Where does that value go?"
            yield edit_at(definition, node, f"{name} = {ast.unparse(node)}", question)


def added_up(definition: Definition) -> Iterator[Edit]:
    for node in definition.each(ast.Assign):
        loops = definition.each(ast.For, ast.While)
        if len(node.targets) == 1 and any(node in ast.walk(loop) for loop in loops):
            code = f"{ast.unparse(node.targets[0])} += {ast.unparse(node.value)}"
            yield edit_at(definition, node, code, "What becomes of the value from the last pass?")


def blocks_of(definition: Definition) -> Iterator[list[ast.stmt]]:
    for node in (definition.tree, *definition.each(ast.For, ast.While, ast.If)):
        yield node.body
        yield getattr(node, "orelse", [])


def move(definition: Definition, node: ast.stmt, to: ast.stmt, where: str, question: str) -> Edit:
    splices = [Splice(node, "pass"), Splice(to, ast.unparse(node), where)]
    return Edit(f"{line_pointer(definition, node)}\n{question}", splices)


def moved_resets(definition: Definition) -> Iterator[Edit]:
    """A starting value that stands before a loop and belongs in it, or the reverse."""
    loops = definition.each(ast.For, ast.While)
    for block in blocks_of(definition):
        for node in (each for each in block if isinstance(each, ast.Assign)):
            changed = {each.id for each in node.targets if isinstance(each, ast.Name)}
            for loop in (each for each in loops if changed & names_read(each)):
                if block is loop.body:
                    question = "It runs again on each pass of the loop. What is lost each time?"
                    yield move(definition, node, loop, "before", question)
                elif loop.lineno > node.lineno:
                    question = "It runs once, before the loop. What is left over on the next pass?"
                    yield move(definition, node, loop.body[0], "before", question)


def moved_statements(definition: Definition) -> Iterator[Edit]:
    question = "How far is it indented? When, and how often, should it run?"
    for block in blocks_of(definition):
        for node, following in zip(block, [*block[1:], None]):
            if isinstance(node, (ast.For, ast.While, ast.If)):
                last = (node.orelse or node.body)[-1]
                if isinstance(last, SIMPLE):
                    yield move(definition, last, node, "after", question)
                if isinstance(following, SIMPLE):
                    yield move(definition, following, last, "after", question)


def moved_returns(definition: Definition) -> Iterator[Edit]:
    question = "It ends the function in the middle of the loop. Is the answer known by then?"
    for loop in definition.each(ast.For, ast.While):
        for node in (each for each in ast.walk(loop) if isinstance(each, ast.Return)):
            yield move(definition, node, loop, "after", question)


def prepared(change: str, text: str) -> Callable[[Definition], Iterator[Edit]]:
    """Edits that change one argument before anything else happens."""
    return lambda definition: (
        edit_first(definition, f"{name} = {change.format(name)}", text.format(name))
        for name in definition.parameters
    )


AMBIGUOUS = "truth value of an? .* is ambiguous"


def has_logic_word(crash: Crash) -> bool:
    """In a condition, the array is at fault, since `&` would fail there too."""
    node, tests = crash.node, [each.test for each in crash.nearby(ast.If, ast.While, ast.IfExp)]
    is_word = isinstance(getattr(node, "op", None), (ast.And, ast.Or, ast.Not))
    is_chained = len(getattr(node, "ops", ())) > 1
    return (is_word or is_chained) and not any(node in ast.walk(test) for test in tests)


def lacks_brackets(crash: Crash) -> bool:
    """`a < b & c` is `a < (b & c)`, and brackets around `b & c` would be pointless."""
    return any(
        isinstance(getattr(side, "op", None), (ast.BitAnd, ast.BitOr))
        and crash.node in (node, side)
        for node in crash.nearby(ast.Compare)
        for side in (node.left, *node.comparators)
    )


ARRAY_RULES = (
    Rule(
        "operator-precedence",
        "joins comparisons by & or | without brackets",
        when(
            "TypeError|ValueError",
            "`&` and `|` are worked out before `<` and `==`. Where do brackets belong?",
            lacks_brackets,
        ),
    ),
    Rule(
        "max-of-arrays",
        "uses Python's max or min on arrays",
        when(
            AMBIGUOUS,
            "Python's {called} picks one of its items as a whole, so it cannot compare arrays.\n"
            "Which NumPy function compares entry by entry, or along an axis?",
            lambda crash: crash.calls("max", "min"),
        ),
    ),
    Rule(
        "logic-on-arrays",
        "uses and, or or not on arrays",
        when(
            AMBIGUOUS,
            "`and`, `or`, `not` and `a < b < c` need a single True or False, and here they get a "
            "whole array.\nWhich operators work entry by entry?",
            has_logic_word,
        ),
    ),
    Rule(
        "if-on-array",
        "tests a whole array in an if",
        when(
            AMBIGUOUS,
            "A condition must be a single True or False, and this one is a whole array.\n"
            "Do you mean one entry, a verdict on all of them, or a choice for each?",
            lambda crash: crash.node and not isinstance(crash.node, ast.Call),
        ),
    ),
    Rule(
        "uneven-rows",
        "gives rows of different lengths in place of a table",
        when(
            "inhomogeneous",
            "An array needs rows of one length, and here they differ. Why do they, on this case?",
        ),
    ),
    Rule(
        "array-as-number",
        "gives an array to something that takes one number",
        when(
            r"only (?:length|size)-1 arrays|only 0-dimensional arrays|only integer scalar arrays"
            r"|ndarray doesn't define __|can only convert an array of size 1"
            "|setting an array element with a sequence",
            "{code} needs a single number, and gets a whole array.\n"
            "Do you mean one entry, a sum, its length, or NumPy's way to do this to every entry?",
        ),
    ),
    Rule(
        "cannot-reshape",
        "reshapes to a shape with another number of entries",
        when(
            "cannot reshape|total size of new array",
            "{code} asks for a shape that holds another number of entries.\n"
            "How many are there on this case? Does your code assume a size that can vary?",
        ),
    ),
    Rule(
        "shapes-mismatch",
        "combines arrays whose shapes do not fit",
        when(
            r"ValueError.*(?:broadcast|not aligned|mismatch|same (?:length|size|shape|first)"
            r"|must match|does not match|inconsistent with|Shape of passed values|dimension"
            r"|identically-labeled|too deep|columns passed|must consist of vectors)"
            r"|shape mismatch|[Bb]oolean (?:index|array indexing)",
            "In {code} the shapes do not fit together.\n"
            "What does each axis stand for? "
            "Which sizes have to be equal, and are they in the same place?",
        ),
    ),
)


def is_method_of_class(crash: Crash) -> bool:
    function = getattr(crash.node, "func", None)
    owner = crash.run.values.get(getattr(function, "value", crash.node))
    name = getattr(function, "attr", "")
    return isinstance(owner, type) and inspect.isfunction(inspect.getattr_static(owner, name, 0))


def has_value_as_axis(crash: Crash) -> bool:
    if not crash.calls("max", "min", "amax", "amin", "sum", "mean", "any", "all", "concatenate"):
        return False
    is_method = isinstance(crash.node.func, ast.Attribute)
    return is_method and any(
        isinstance(crash.run.values.get(each), (np.ndarray, list, float))
        for each in crash.node.args[isinstance(next(iter(crash.operands.values())), type(np)) :]
    )


CALL_RULES = (
    Rule(
        "shape-as-arguments",
        "passes a shape as several arguments",
        when(
            "Cannot interpret .* as a data type|data type not understood|Field elements must"
            r"|array\(\) takes from",
            "{called} takes the whole shape, or all the data, as one argument, and your second "
            "for the dtype.\nIs a pair of brackets missing?",
        ),
    ),
    Rule(
        "unknown-keyword",
        "passes a keyword that the function does not have",
        when(
            "unexpected keyword|invalid keyword|takes no keyword|has no property",
            "{called} does not know one of the keywords that you pass.\n"
            "Is it spelled right? Does it belong to another function with a similar name?",
        ),
    ),
    Rule(
        "no-instance",
        "calls a method on a class, and not on an object of it",
        when(
            "TypeError",
            "{called} is called on the class itself. Which object should it work on, and where "
            "do you make that?",
            is_method_of_class,
        ),
    ),
    Rule(
        "argument-count",
        "calls a function with too few or too many arguments",
        when(
            r"missing .*required|takes .*argument|expected .*arguments?, got|multiple values for",
            "{called} gets more or fewer arguments than it takes.\n"
            "What are its parameters? Should some of yours be one list or tuple?",
        ),
    ),
    Rule(
        "value-as-axis",
        "passes a second array where NumPy expects an axis",
        when(
            "TypeError|ValueError",
            "{called} works on one argument, and takes your second for the axis.\n"
            "Do you want a function that compares two arrays entry by entry, or one list of both?",
            has_value_as_axis,
        ),
    ),
)


def is_indexed_by_item(crash: Crash) -> bool:
    """As in `for row in table: table[row]`."""
    items = {ast.unparse(loop.target) for loop in crash.nearby(ast.For, ast.comprehension)}
    return isinstance(crash.node, ast.Subscript) and ast.unparse(crash.node.slice) in items


def is_empty_list(crash: Crash) -> bool:
    if isinstance(getattr(crash.node, "value", None), ast.Subscript) and not crash.says("assign"):
        return False  # one row of several, which is shorter than the code thinks
    return any(isinstance(value, list) and not value for value in crash.operands.values())


INDEX_RULES = (
    Rule(
        "empty-list",
        "indexes a list that is still empty",
        when(
            "IndexError: list (?:assignment )?index",
            "The list is empty here, so it has no place to read or to assign to.\n"
            "How does a list get its items? Can it be empty on this input?",
            is_empty_list,
        ),
    ),
    Rule(
        "missing-axis",
        "uses an axis that its array does not have",
        when(
            "too many indices|AxisError|axis -?\\d+ is out of bounds for array|No axis named"
            "|not enough values to unpack|tuple index out of range",
            "{code} needs an axis that the array does not have here.\n"
            "What is its shape on this case? Has a mask, an index or a sum taken an axis away?",
            lambda crash: (
                not crash.says("unpack|tuple")
                or any(getattr(node, "attr", "") == "shape" for node in crash.operands)
            ),
        ),
    ),
    Rule(
        "index-past-end",
        "reads or writes past the end of a list or array",
        when(
            "IndexError.*(?:out of range|out.of.bounds)|kth.* out of bounds",
            "In {code} an index lies past the end. Among n items, the last is at n - 1.\n"
            "Is the index too large, or is the list or array shorter than you think?",
        ),
    ),
    Rule(
        "list-as-array",
        "treats a list or tuple as a NumPy array",
        when(
            r"(?:list|tuple) indices must be .* not (?:tuple|list)|only integer scalar arrays",
            "In {code} a list or tuple is indexed as only a NumPy array can be.\n"
            "Should it be an array, or one part of it? Or do you mean a slice, with a colon?",
            lambda crash: not (isinstance(crash.node, ast.Call) or is_indexed_by_item(crash)),
        ),
    ),
    Rule(
        "index-type",
        "uses something other than a whole number as an index or a count",
        when(
            "indices must be|only integers, slices|arrays used as indices|slice indices must"
            "|cannot be interpreted as an integer|must be integer|integer argument expected",
            "In {code} an index or a count is not a whole number.\n"
            "Is it a value or a list where you mean a position or a length? Or a float, as `/` "
            "always gives?",
        ),
    ),
    Rule(
        "indexes-unordered",
        "indexes a set, a view or a generator",
        when(
            r"'(set|dict_\w+|generator|map|filter|zip|enumerate)' object is not subscriptable",
            "In {code} square brackets follow a `{0}`, which can be looped over but has no "
            "positions.\nWhat would put its items into a list, and in which order?",
        ),
    ),
    Rule(
        "indexes-a-number",
        "indexes a single value",
        when(
            r"invalid index to scalar|object is not subscriptable"
            r"|'(?:int|float|numpy\.\w+)' object does not support item",
            "In {code} square brackets follow something that has no positions.\n"
            "Is it already one item, where you take it for the whole list or a row?",
        ),
    ),
    Rule(
        "missing-key",
        "looks up a key that is not there",
        when(
            "KeyError|InvalidIndexError",
            "{code} looks up a key that is not there.\n"
            "What should happen the first time that a key turns up? Is it a key, or a position?",
        ),
    ),
)


USUAL_IMPORTS = (
    "np numpy pd pandas plt scipy sklearn math statistics itertools collections re random string "
    "heapq bisect Counter defaultdict Fraction Decimal KDTree cKDTree cdist pdist rankdata"
)
UNDEFINED_NAME = r"NameError: (?:global )?name '(\w+)' is not defined"
UNSET_NAME = r"(?:local|free) variable '(\w+)'"


def namespace_of(crash: Crash) -> dict[str, Any]:
    return crash.run.definitions[0].function.__globals__ if crash.run.definitions else {}


def similar(name: str, choices: Any) -> str:
    by_letters = {each.lower(): each for each in sorted(choices) if not each.startswith("_")}
    setters = [each for each in (f"set_{name}",) if each in by_letters]
    close = setters or difflib.get_close_matches(name.lower(), by_letters, 1, 0.82)
    return f" Do you mean `{by_letters[close[0]]}`?" if close else ""


def undefined_name(crash: Crash) -> str:
    match = crash.says(UNDEFINED_NAME)
    if not match:
        return ""
    name, own = match[1], [each.local_names for each, _ in crash.run.places()[-1:]]
    if hint := similar(name, {*namespace_of(crash), *vars(builtins)}.union(*own)):
        return f"Nothing is called `{name}` here.{hint}"
    if name in dir(np) or name in dir(math):
        return f"`{name}` is not defined. If it is from a library, how do you say from which?"
    return (
        f"`{name}` is not an argument, and nothing in the function or the notebook defines it.\n"
        "Where should it come from? If it is your own function, is it in a cell that has run?"
    )


def shadowed_name(crash: Crash) -> str:
    if match := crash.says(UNSET_NAME):
        name = match[1]
        if callable(namespace_of(crash).get(name, vars(builtins).get(name))) and any(
            getattr(node.func, "id", "") == name
            for each in crash.run.definitions
            for node in each.each(ast.Call)
        ):
            return (
                f"You use `{name}` both for a function and for a variable, and the variable hides "
                "the function.\nGive the variable another name."
            )
    elif crash.says("is not callable") and isinstance(crash.node, ast.Call):
        name = code_text(crash.node.func)
        is_local = any(name in each.local_names for each, _ in crash.run.places()[-1:])
        if (
            name in vars(builtins)
            or callable(namespace_of(crash).get(name))
            or (not is_local and name in namespace_of(crash))
        ):
            now = live_value_text(crash.run.values.get(crash.node.func))
            return (
                f"`{name}` is no function here, but {now}: a variable has taken its name.\n"
                "Rename the variable. If it is in another cell, restart and run the cells again."
            )
    return ""


def none_value(crash: Crash) -> str:
    nones = [node for node, value in crash.operands.items() if value is None]
    if nones and isinstance(nones[0], ast.expr):
        return none_text(crash.run, nones[0])
    if crash.says("NoneType"):
        return "A value here is None. Is it from a call that works in place, or lacks a `return`?"
    return ""


def no_attribute(crash: Crash) -> str:
    match = crash.says(r"AttributeError.*has no attribute '(\w+)'")
    if not match:
        return ""
    name, owner = match[1], next(iter(crash.operands.values()), None)
    if isinstance(owner, np.ndarray) and hasattr([], name):
        return f"Lists have `{name}`, but this is a NumPy array. Which of the two do you want?"
    if isinstance(owner, (list, tuple)) and hasattr(np.ndarray, name):
        return (
            f"NumPy arrays have `{name}`, but this is a {type(owner).__name__}. Which do you want?"
        )
    hint = similar(name, dir(owner)) if crash.operands else ""
    if isinstance(owner, ModuleType):
        return f"`{owner.__name__}` has nothing called `{name}`.{hint or ' Look up the name.'}"
    what = live_value_text(owner) if crash.operands else "a value"
    return f"You ask for `{name}` of {what}, which has none.{hint or ' What did you take it for?'}"


def holds_method(crash: Crash) -> bool:
    """As after `rows = table.copy`, where the slip is not in the line that fails."""
    return any(
        isinstance(node.value, ast.Attribute)
        and callable(crash.run.values.get(node.value))
        and crash.says(type(crash.run.values[node.value]).__name__)
        for node in crash.nearby(ast.Assign)
    )


NAME_RULES = (
    Rule(
        "unfinished-helper",
        "calls a function that is not written yet",
        when(
            "NotImplementedError",
            "This step calls a function that is not written yet. Finish that one first.",
            lambda crash: len(crash.run.places()) > 1,
        ),
    ),
    Rule(
        "missing-import",
        "uses a library without importing it",
        when(
            rf"NameError: name '({USUAL_IMPORTS.replace(' ', '|')})' is not defined",
            "`{0}` has not been imported. Is its `import` missing, or in a cell that has not run?",
        ),
    ),
    Rule("undefined-name", "uses a name that is not defined", undefined_name),
    Rule("shadowed-name", "gives a variable the name of a function that it needs", shadowed_name),
    Rule(
        "unset-variable",
        "reads a variable before it has a value",
        when(
            UNSET_NAME,
            "On this case `{0}` is read before your function has given it a value.\n"
            "Does it get a starting value, before the loop and whichever branch is taken?",
        ),
    ),
    Rule(
        "import-fails",
        "imports something that is not there",
        when(
            "ImportError",
            "That cannot be imported here. Is it spelled right? Another lab or notebook cannot be "
            "imported at all: copy the functions that you need into this one.",
        ),
    ),
    Rule("none-value", "goes on with a None", none_value),
    Rule(
        "indexes-function",
        "puts square brackets after a function",
        when(
            r"'(?:\w*function\w*|method\w*|type|StandIn|\S*ufunc|\S*Dispatcher)' object "
            "(?:is not subscriptable|does not support item)",
            "In {code} the square brackets follow a function.\n"
            "Do you mean to call it, or do you mean a variable with a similar name?",
            lambda crash: not holds_method(crash),
        ),
    ),
    Rule(
        "not-called",
        "names a function or method without calling it",
        when(
            r"(?:Type|Attribute)Error.*'(?:\w*function\w*|method\w*|StandIn)'",
            "In {code} a function stands where a value should.\n"
            "Are its round brackets missing, here or where you stored it? Or do you mean a "
            "variable with a similar name?",
        ),
    ),
    Rule(
        "calls-a-value",
        "puts round brackets after something that is no function",
        when(
            "is not callable",
            "{called} is a value, but round brackets call it like a function.\n"
            "Do you mean square brackets, an operator, or no brackets at all?",
        ),
    ),
    Rule(
        "removed-name",
        "uses a name that its library has dropped",
        when(
            "AttributeError.*(?:deprecated|was removed)",
            "This version of the library no longer has {code}. What does its message advise?",
        ),
    ),
    Rule("no-attribute", "asks for a method or attribute that its value lacks", no_attribute),
)


OPERAND_RULES = (
    Rule(
        "caret-for-power",
        "uses ^ for a power",
        when(
            r"ufunc 'bitwise_xor|for \^", "In Python, `^` is not a power. How is a power written?"
        ),
    ),
    Rule(
        "logic-on-numbers",
        "uses &, | or ~ on numbers that are not Booleans",
        when(
            r"bitwise_(?:and|or)|'invert'|unary ~|for [&|]",
            "`&`, `|` and `~` work on Boolean arrays, and in {code} they get something else.\n"
            "What is the type, or dtype, of each side?",
        ),
    ),
    Rule(
        "arithmetic-on-booleans",
        "subtracts or negates Booleans",
        when(
            "numpy boolean (?:subtract|negative)",
            "NumPy has no `-` for Booleans. Which operators mean `not` and `and` for a mask?",
        ),
    ),
    Rule(
        "floats-into-integers",
        "stores floats in an array of integers",
        when(
            "Cannot cast|cannot convert float (?:NaN|infinity)",
            "In {code} floats have to become integers or Booleans, and cannot.\n"
            "What is the dtype of each array? Which does this place need?",
        ),
    ),
    Rule(
        "text-and-number",
        "mixes text and numbers",
        when(
            r"concatenate str|expected str instance|(?:operand type|supported between).*'str'"
            r"|requires string as left|could not convert string|invalid literal|dtype\('<U",
            "In {code} text meets something that is not text.\n"
            "Which is which? Python converts neither by itself.",
        ),
    ),
    Rule(
        "list-arithmetic",
        "computes with a list as if it were a number or an array",
        when(
            r"(?:operand type|supported between).*'(?:list|tuple|range|dict\w*|set|generator)'"
            "|can't multiply sequence|can only concatenate",
            "In {code} a list or the like is used as a number. Only NumPy arrays compute entry "
            "by entry.\nDo you mean one of its items, its length, or an array?",
        ),
    ),
    Rule(
        "list-arithmetic",
        "computes with a list as if it were a number or an array",
        when(
            "is not iterable",
            "On a list, `+=` takes another list. How do you add one item to a list?",
            lambda crash: isinstance(crash.node, ast.AugAssign),
        ),
    ),
    Rule(
        "not-a-sequence",
        "loops over, measures or unpacks a single value",
        when(
            r"is not iterable|non-iterable|has no len|len\(\) of unsized|iteration over a 0-d",
            "{code} needs several items, and gets something that has none to go through.\n"
            "Is it one number? Is a `range` missing, or do you mean the whole list?",
        ),
    ),
    Rule(
        "unpacking",
        "unpacks another number of values than there are",
        when(
            "values to unpack",
            "The number of names on the left is not the number of values that arrive.\n"
            "What exactly is one item of what you unpack or loop over?",
        ),
    ),
    Rule(
        "unhashable",
        "uses a list or array as a key",
        when(
            "unhashable",
            "A list or an array cannot be a key of a dict or a member of a set, since it can "
            "change.\nWhich similar type cannot? Or do you mean one of its items?",
        ),
    ),
    Rule(
        "division-by-zero",
        "divides by zero",
        when(
            "ZeroDivisionError",
            "{code} divides by zero on this case.\n"
            "Why is the divisor zero here? Should it be, and what is the answer then?",
        ),
    ),
    Rule(
        "empty-input",
        "takes the largest, smallest or first of nothing",
        when(
            "empty sequence|is empty|zero-size array|from empty|at least one (?:array|data)"
            "|StopIteration",
            "{code} gets nothing to work on here. Why is it empty, and what is the answer then?",
        ),
    ),
)


FORMAT = 2


@dataclass(frozen=True)
class Sketch:
    """Points to draw, with each row's links to others and its ball in the given norm."""

    points: np.ndarray
    links: np.ndarray | None = None
    radii: np.ndarray | None = None
    norm: float = 2


@dataclass(frozen=True)
class Case:
    """Arguments and what to expect, with the words and picture that present them.

    `story` sets the scene, `names` label the rows, and `facts` has a sentence for each row
    with what one needs to work it out on paper. `stand_ins` are the right results of the calls
    that an answer makes to earlier steps. A step adds those for `builds_on`, and its limits.
    """

    arguments: Sequence[Any]
    expect: Expectation
    story: str = ""
    names: Sequence[str] = ()
    facts: Sequence[str] = ()
    sketch: Sketch | None = None
    stand_ins: dict[str, Answers] = field(default_factory=dict)
    memory_mb: float | None = None
    patience: float = 1


def answers(cases: Sequence[Case]) -> Answers:
    """Of the cases that expect one particular value."""
    known = (Numbers, Flags, Equal)
    return [(c.arguments, c.expect.value) for c in cases if isinstance(c.expect, known)]


@dataclass(frozen=True)
class KnownMistake:
    """A mistake, known by what its variants return on each public case ("right" if right)."""

    id: str
    does: str
    question: str
    variants: list[list[Any]]


@dataclass(frozen=True)
class Exercise:
    """One step. With `form_only`, the public cases cannot tell whether the answer is right.

    `large` cases are tried last. A call may compute for `seconds` times its case's patience.
    A step `assembles` if the stand-ins answer every call that it should make to earlier ones.
    Only format 1 has `memory_mb` and `patience` here, and not in each case.
    """

    name: str
    points: dict[str, float]
    cases: dict[str, list[Case]]
    hints: list[str]
    mistakes: list[KnownMistake] = field(default_factory=list)
    builds_on: list[str] = field(default_factory=list)
    form_only: bool = False
    memory_mb: float | None = None
    patience: float = 1
    variants: list[Any] = field(default_factory=list)
    forbid: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)
    large: dict[str, list[Case]] = field(default_factory=dict)
    seconds: float | None = None
    assembles: bool = False

    @property
    def probes(self) -> list[Case]:
        return [case for cases in self.cases.values() for case in cases]


RECORD_TYPES = (
    *(Exercise, Case, Sketch, KnownMistake, Axes, *RESULT_TYPES),
    *(Numbers, Flags, Columns, Raises, Colored, AnyNumbers, AnyText, Fields),
    *(Equal, Property, OwnAnswer, Personal, OneOf, Shuffled, Shifted),
)


class Exercises:
    """A lab's steps in order, each decoded when first needed."""

    def __init__(self, path: Path) -> None:
        data = json.loads(path.read_bytes())
        if data["format"] not in (1, FORMAT):
            raise ValueError(f"{path} is from another version of lofcheck. Fetch the lab again.")
        self.lab: str = data["lab"]
        self.encoded: dict[str, Any] = data["steps"]
        self.names = list(self.encoded)
        self.decoded: dict[str, Exercise] = {}
        self.unpacker = Unpacker(RECORD_TYPES, data["shared"]) if data["format"] > 1 else None

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.decoded:
            read = self.unpacker.unpack if self.unpacker else self.from_format_1
            self.decoded[name] = read(self.encoded[name])
        return self.decoded[name]

    def from_format_1(self, data: Any) -> Exercise:
        """There the limits were the step's, and the earlier steps' own cases stood in."""
        old: Exercise = decode(data, RECORD_TYPES)
        stand_ins = {name: answers(self[name].probes) for name in old.builds_on}
        limits: Any = {"memory_mb": old.memory_mb, "patience": old.patience}
        cases = {
            group: [replace(case, stand_ins=stand_ins, **limits) for case in cases]
            for group, cases in old.cases.items()
        }
        return replace(old, cases=cases)

    @cached_property
    def personal(self) -> dict[str, Personal]:
        """Of each step that has personal data."""
        found = {}
        for name in self.names:
            for case in self[name].probes:
                if isinstance(case.expect, OwnAnswer):
                    found[name] = case.expect.personal
            if self[name].variants:
                found[name] = Personal(OneOf(self[name].variants))
        return found


EDIT_RULES = (
    Rule("reads-notebook-variable", "reads a variable of the notebook", argument_for_global),
    Rule("changes-argument", "changes values in place that are still needed", copied_arrays),
    Rule("result-unused", "computes something and does not keep it", kept_results),
    Rule("not-reset", "starts a total or a list in the wrong place", moved_resets),
    Rule("overwrites-total", "replaces a total where it should add to it", added_up),
    Rule("returns-in-loop", "returns from inside a loop too early", moved_returns),
    Rule("wrong-indentation", "has a line inside a loop or branch, or outside", moved_statements),
    Rule("boundary", "treats equal values wrongly in a comparison", other_boundaries),
    Rule("wrong-axis", "works along the wrong axis", other_axes),
    Rule("off-by-one", "is off by one", shifted_numbers),
    Rule("extra-operation", "does something that the step does not ask for", without_operations),
    Rule("wrong-function", "calls a function in place of a similar one", other_functions),
    Rule("wrong-operator", "uses one operator in place of another", other_operators),
    Rule("wrong-order", "has two operands or indices the wrong way round", other_order),
    Rule("wrong-constant", "has a wrong number in it", other_constants),
    Rule("signs", "gets the sizes right and some signs wrong", with_absolute_values),
    Rule(
        "assumes-sorted",
        "works only on sorted input",
        prepared("sorted({0})", "Your code is right only if `{0}` is in order already. Is it?"),
    ),
    Rule(
        "letter-case",
        "treats upper and lower case otherwise than asked",
        prepared("{0}.lower()", "Your code is right only if `{0}` has no capitals. May it have?"),
    ),
    Rule(
        "reversed-sense",
        "takes high for low, or true for false",
        prepared(
            "~{0} if {0}.dtype == bool else -{0}",
            "Your code would be right if `{0}` meant the opposite.\n"
            "What does a high value, or True, stand for there?",
        ),
    ),
    Rule("wrong-variable", "uses one variable in place of another", other_variables),
)


def is_own_refusal(crash: Crash) -> bool:
    is_stub = isinstance(crash.error, NotImplementedError)
    return isinstance(crash.node, (ast.Raise, ast.Assert)) and not is_stub


EXCEPTION_RULES = (
    Rule(
        "refuses-valid-input",
        "refuses an input that is allowed",
        when(
            "",
            "Your own code refuses this input, which is allowed.\n"
            "Which condition leads to that line, and why is it true here?",
            is_own_refusal,
        ),
    ),
    *NAME_RULES,
    *CALL_RULES,
    *INDEX_RULES,
    *ARRAY_RULES,
    *OPERAND_RULES,
    Rule(
        "wrong-argument",
        "gives a library function an argument that it cannot use",
        when(
            "TypeError|ValueError",
            "{called} cannot work with one of its arguments.\n"
            "Compare what you pass, and in which order, with what its help asks for.",
            lambda crash: isinstance(crash.node, ast.Call),
        ),
    ),
)


WIDTH, MARGIN = 340, 30
INK, FOCUS, LINK = "#333333", "#d55e00", "#0072b2"


def frame(xy: np.ndarray, even: bool) -> tuple[Callable[[Any], np.ndarray], int]:
    """A map from data to pixels that fits `xy`, and the picture's height."""
    low, span = xy.min(axis=0), np.ptp(xy, axis=0)
    height = 200 if span[1] > 0 else 80
    room = np.array([WIDTH, height]) - 2 * MARGIN
    scale = room / np.where(span > 0, span, np.inf)
    if even and span.any():
        scale = np.full(2, scale[span > 0].min())
    middle, center = low + span / 2, np.array([WIDTH, height]) / 2
    return lambda points: np.round(center + (points - middle) * scale * [1, -1], 1), height


def svg(shapes: Sequence[str], height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white" stroke="#cccccc"/>{"".join(shapes)}</svg>'
    )


def sketch_svg(sketch: Sketch, names: Sequence[str], row: int | None) -> str:
    """The points, with `row` ringed, joined to its links and inside its ball."""
    flat = sketch.points.shape[1] == 1
    if sketch.points.shape[1] > 2:
        return ""
    xy = np.hstack([sketch.points, np.zeros_like(sketch.points)]) if flat else sketch.points
    ball = np.empty((0, 2))
    if row is not None and sketch.radii is not None:
        angles = np.linspace(0, 2 * np.pi, 3 if flat else 49)[:-1]
        rays = np.round(np.column_stack([np.cos(angles), np.sin(angles)]), 12)
        ball = xy[row] + sketch.radii[row] * rays / np.linalg.norm(rays, sketch.norm, 1)[:, None]
    to_pixels, height = frame(np.vstack([xy, ball]), even=True)
    pixels, outline, shapes = to_pixels(xy), to_pixels(ball), []
    if flat:
        shapes.append(f'<path d="M8 {height / 2}H{WIDTH - 8}" stroke="#bbbbbb"/>')
        band = np.array([0, 11])
        outline = np.vstack([outline + band, outline[::-1] - band])
    if len(outline):
        corners = " ".join(f"{x},{y}" for x, y in outline)
        style = f'fill="{FOCUS}" fill-opacity=".08" stroke="{FOCUS}" stroke-dasharray="4 3"'
        shapes.append(f'<polygon points="{corners}" {style}/>')
    if row is not None:
        x, y = pixels[row]
        for x2, y2 in [] if sketch.links is None else pixels[sketch.links[row]]:
            bend = f"Q{(x + x2) / 2} {y + 8 + abs(x - x2) / 6}" if flat else "L"
            path = f"M{x} {y}{bend} {x2} {y2}"
            shapes.append(f'<path d="{path}" fill="none" stroke="{LINK}" stroke-width="1.5"/>')
        shapes.append(f'<circle cx="{x}" cy="{y}" r="8" fill="white" stroke="{FOCUS}"/>')
    labels: dict[tuple[float, float], list[str]] = {}
    for (x, y), name in zip(pixels, names):
        labels.setdefault((x, y), []).append(name)
    for (x, y), here in labels.items():
        shapes.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{INK}"/>')
        shapes.append(f'<text x="{x}" y="{y - 14:.1f}">{html.escape(", ".join(here))}</text>')
    return svg(shapes, height)


def drawing_svg(drawing: Drawing) -> str:
    marks = drawing.marks[:300].clip(-1e100, 1e100)
    if not len(marks):
        return ""
    to_pixels, height = frame(marks[:, :2], even=False)
    shapes = []
    for (x, y), (size, *paint) in zip(to_pixels(marks[:, :2]), marks[:, 2:].tolist()):
        fill, stroke = (
            "rgba({:.0f},{:.0f},{:.0f},{:.2f})".format(*(255 * c for c in rgba[:3]), rgba[3])
            for rgba in (paint[:4], paint[4:])
        )
        radius = min(max(size * 0.7, 1), 20)
        shapes.append(
            f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{fill}" stroke="{stroke}"/>'
        )
    return svg(shapes, height)


PAPER_SIZE = 5


@dataclass(frozen=True)
class Trial:
    """In a `helped` trial, right results stood in for the student's earlier steps."""

    case: Case
    result: Any
    miss: Mismatch | None
    helped: bool = False


def calls_for(calls: Calls, cases: Sequence[Case], helped: bool = True) -> Calls:
    """The request for cases that share their limits."""
    stand_ins: dict[str, dict[int, Any]] = {}
    for case in cases if helped else ():
        for name, known in case.stand_ins.items():
            stand_ins.setdefault(name, {}).update({id(answer): answer for answer in known})
    return replace(
        calls,
        arguments=[case.arguments for case in cases],
        stand_ins={name: list(known.values()) for name, known in stand_ins.items()},
        memory_mb=cases[0].memory_mb,
        patience=cases[0].patience,
    )


def try_cases(caller: Caller, calls: Calls, cases: Sequence[Case], helped: bool) -> list[Trial]:
    """Once a call is stopped, the cases after it count as stopped too."""
    results: list[Any] = []
    for _, batch in itertools.groupby(cases, lambda case: (case.memory_mb, case.patience)):
        if not (results and isinstance(results[-1], Stopped)):
            results += caller(calls_for(calls, list(batch), helped))
    results += results[-1:] * (len(cases) - len(results))
    return [
        Trial(case, result, case.expect.miss(result, case.names), helped)
        for case, result in zip(cases, results)
    ]


def attempt(
    caller: Caller, calls: Calls, cases: Sequence[Case], help_first: bool = True
) -> list[Trial]:
    """The verdicts of the check and of the grader alike.

    A case passes on the student's own earlier steps, or with right results in their place.
    If it fails both ways, the helped trial shows this step's own mistake.
    """
    first = try_cases(caller, calls, cases, help_first)
    is_settled = all_right(first) or isinstance(first[-1].result, Stopped)
    if is_settled or not any(case.stand_ins for case in cases):
        return first
    second = try_cases(caller, calls, cases, not help_first)
    return [
        min(both, key=lambda trial: (trial.miss is not None, not trial.helped))
        for both in zip(first, second)
    ]


def all_right(trials: Sequence[Trial]) -> bool:
    return not any(trial.miss for trial in trials)


def probe(caller: Caller, exercise: Exercise) -> list[Trial]:
    """Try a step on its public cases, and on the large ones if all others pass."""
    calls = Calls(exercise.name, [], forbid=exercise.forbid)
    trials = attempt(caller, calls, exercise.probes)
    large = [case for cases in exercise.large.values() for case in cases]
    return trials + attempt(caller, calls, large) if large and all_right(trials) else trials


def not_started(trials: Sequence[Trial]) -> bool:
    return all(kind_of(trial.result) == "NotImplementedError" for trial in trials)


def breaks_down(expect: Expectation, result: Any) -> bool:
    """Where one variant of a mistake divides by zero and raises, another returns NaN."""
    if isinstance(result, Table):
        return any(breaks_down(expect, column) for column in result.columns.values())
    if isinstance(result, np.ndarray):
        judged = True
        if isinstance(expect, Numbers) and result.shape == np.shape(expect.value):
            judged = np.isfinite(expect.value) & ~np.asarray(expect.skip)
        return bool((~np.isfinite(result) & judged).any())
    return isinstance(result, Raised) and not isinstance(expect, Raises)


def kind_of(result: Any) -> str:
    return result.kind if isinstance(result, Raised) else ""


def distinct_sizes(case: Case) -> int:
    shapes = [each.shape for each in case.arguments if isinstance(each, np.ndarray)]
    return len({size for shape in shapes for size in shape if size > 1})


def counterexample(trials: Sequence[Trial]) -> Trial:
    """The first wrong case that fits on paper, with a wrong value rather than a breakdown.

    Its sizes differ if they can, since a square input hides which axis is which.
    """
    wrong = [trial for trial in trials if trial.miss]
    sizes = min(2, max(distinct_sizes(trial.case) for trial in wrong))

    def burden(trial: Trial) -> tuple[bool, ...]:
        case, result = trial.case, trial.result
        too_long = not 0 < len(case.names) <= PAPER_SIZE
        is_breakdown = isinstance(result, Stopped) or breaks_down(case.expect, result)
        return too_long, distinct_sizes(case) < sizes, is_breakdown

    return min(wrong, key=burden)


MAX_SECONDS = 0.75  # of processor time for one request, after which no experiment starts
# A change may keep a loop from ending, or make its numbers enormous.
MAX_PASSES, MAX_LOOP_SECONDS = 3000, 0.03
MAX_NUMBER = 1000  # an edit may square it
COUNT_PASS = ast.parse(f"{HOOK}.__next__()").body[0]
BLOCK_FIELDS = ("body", "orelse", "handlers", "finalbody")


def all_edits(definitions: Sequence[Definition]) -> Iterator[tuple[str, Definition, Edit]]:
    """In an order that depends on the source alone, the likeliest kinds first."""
    for rule, definition in itertools.product(EDIT_RULES, definitions):
        for edit in rule.find(definition):
            yield rule.id, definition, edit


def loop_passes() -> Iterator[int]:
    deadline = time.process_time() + MAX_LOOP_SECONDS
    return itertools.takewhile(lambda _: time.process_time() < deadline, range(MAX_PASSES))


def with_finite_loops(source: str) -> ast.Module:
    module = ast.parse(source)
    blocks: list[Any] = list(module.body)
    for node in blocks:
        blocks += [each for part in BLOCK_FIELDS for each in getattr(node, part, ())]
        if isinstance(node, (ast.For, ast.While)):
            node.body.insert(0, COUNT_PASS)
    return module


def has_huge_number(code: CodeType, namespace: dict[str, Any]) -> bool:
    """An edit could make it a size, and no limit interrupts the making of one list or array."""
    return any(
        has_huge_number(each, namespace)
        if isinstance(each, CodeType)
        else type(each) is int and abs(each) > MAX_NUMBER
        for each in (*code.co_consts, *map(namespace.get, code.co_names))
    )


class Experiments:
    """The edits with these `numbers`, as far as there are any."""

    def __init__(self, function: Any, numbers: Sequence[int]) -> None:
        self.deadline = time.process_time() + MAX_SECONDS
        self.definitions = definitions_of(function)
        functions = [each.function for each in self.definitions]
        if any(has_huge_number(each.__code__, each.__globals__) for each in functions):
            self.definitions = []
        edits = zip(range(max(numbers) + 1), all_edits(self.definitions))
        self.edits = [edit for number, edit in edits if number in numbers]
        self.compiled: dict[str, CodeType] = {}

    def code(self, definition: Definition, source: str) -> CodeType:
        if source not in self.compiled:
            self.compiled[source] = definition.compiled(with_finite_loops(source))
        return self.compiled[source]

    def outcome(self, edited: Definition, edit: Edit, call: Callable[[], Any]) -> Any:
        """Helpers get finite loops too, since an edit changes what they are given."""
        passes = loop_passes()
        with contextlib.ExitStack() as stack:
            for each in self.definitions:
                source = edit.applied_to(each.source) if each is edited else each.source
                stack.enter_context(each.replaced_by(self.code(each, source), passes))
            return call()

    def run(self, call: Callable[[], Any]) -> list[Finding | None]:
        findings: list[Finding | None] = [None] * len(self.edits)
        for place, (rule, definition, edit) in enumerate(self.edits):
            if time.process_time() < self.deadline:
                # An edit may not compile, as when a statement is added to `if x: y`.
                with contextlib.suppress(SyntaxError, ValueError):
                    findings[place] = Finding(rule, edit.text, self.outcome(definition, edit, call))
        return findings


def parameters_of(function: Any) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return []


def noting_changes(function: Any, name: str, changes: list[str]) -> Callable[..., Any]:
    """The function, which adds a clause to `changes` for each argument that it changes."""

    def watched(*args: Any, **kwargs: Any) -> Any:
        before = [fresh(plain(argument)) for argument in args]
        result = function(*args, **kwargs)
        for parameter, argument, old in zip(parameters_of(function), args, before):
            if not same(plain(argument), old):
                changes.append(f"`{name}` changes its argument `{parameter}` in place")
        return result

    return watched


def inspect_call(
    function: Any, arguments: Sequence[Any], stand_ins: Mapping[str, StandIn], canvas: Canvas
) -> Inspection:
    try:
        return watch_call(function, arguments, stand_ins, canvas)
    except Exception:  # The student's objects may do anything when looked at. No cause, then.
        return Inspection()


def watch_call(
    function: Any, arguments: Sequence[Any], stand_ins: Mapping[str, StandIn], canvas: Canvas
) -> Inspection:
    run, transcript = Recording(definitions_of(function)), Transcript()
    changes: list[str] = []
    unknown: list[UnknownCall] = []

    def note_call(step: StandIn, given: list[Any]) -> None:
        if run.unfinished and len(unknown) < 10:
            node, names = run.unfinished[-1], parameters_of(step.own)
            is_recursive = run.definitions[0].tree.name in map(called_name, run.unfinished)
            known, number = step.answers, step.times_called
            unknown.append(UnknownCall(node, names, fresh(given), known, number, is_recursive))

    for each in stand_ins.values():
        each.on_unknown = note_call
    home = run.definitions[0].function.__globals__ if run.definitions else {}
    helpers = {
        each.tree.name: noting_changes(each.function, each.tree.name, changes)
        for each in run.definitions[1:]
        if home.get(each.tree.name) is each.function
    }
    watched = noting_changes(function, getattr(function, "__name__", "it"), changes)
    with contextlib.redirect_stdout(transcript), rebound(home, helpers), run.running():
        try:
            run.result = canvas.call(watched, list(map(fresh, arguments)))
        except (Exception, SystemExit) as error:
            run.error = error
    run.printed = transcript.text
    crash = Crash(run, run.error) if run.error else None
    failed = [each for each in unknown if crash and each.node is crash.node]
    causes = {
        "certain": first_cause(CERTAIN_BEHAVIOR, run) if run.definitions else None,
        "suspect": first_cause(SUSPECT_BEHAVIOR, run) if run.definitions else None,
        "call": first_cause(EARLIER_STEP_RULES, unknown[0]) if unknown else None,
        "failed call": first_cause(EARLIER_STEP_RULES, failed[-1]) if failed else None,
        "crash": first_cause(EXCEPTION_RULES, crash) if crash else None,
    }
    return Inspection(
        run.printed,
        crash.evidence() if crash else "",
        next(iter(changes), ""),
        live_value_text(run.result),
        {table: Finding(cause.id, cause.text) for table, cause in causes.items() if cause},
    )


def inspection_of(caller: Caller, exercise: Exercise) -> Inspection:
    case = exercise.probes[0]
    (seen,) = caller(calls_for(Calls(exercise.name, [], inspect=True), [case]))
    return seen if isinstance(seen, Inspection) else Inspection()


def side_effects(caller: Caller, exercise: Exercise) -> str:
    changed = inspection_of(caller, exercise).changed
    return changed and f"{changed}. That costs no marks, but its caller will see the change."


def works_with(caller: Caller, exercise: Exercise, own: list[str]) -> bool:
    """Whether the step passes on these of the student's earlier steps, the others being right."""
    cases = [
        replace(case, stand_ins={n: known for n, known in case.stand_ins.items() if n not in own})
        for case in exercise.probes
    ]
    return all_right(try_cases(caller, Calls(exercise.name, []), cases, helped=True))


def chain_break(caller: Caller, lab: Exercises, name: str) -> str:
    """For a step that passes: which earlier step keeps it from working in the notebook, and how."""
    exercise = lab[name]
    earlier = exercise.builds_on
    if not earlier or works_with(caller, exercise, earlier):
        return ""
    counts = range(1, len(earlier))
    replaced = next((n for n in counts if works_with(caller, exercise, earlier[n:])), len(earlier))
    culprit = replace(lab[earlier[replaced - 1]], large={})
    intro = f"`{name}` earns its marks, but does not work with your own `{culprit.name}`"
    if not all_right(probe(caller, culprit)):
        return f"{intro}, which does not pass its check yet."
    seen = inspection_of(caller, culprit)
    if seen.changed:
        return (
            f"{intro}.\n{seen.changed}, and later steps get the changed values. Can it use a copy?"
        )
    return (
        f"{intro}.\n`{culprit.name}` returns {seen.returned}. That passes its own check, but the "
        "code that takes it over needs another type.\nWhich type does its docstring promise?"
    )


MAX_ENTRIES, MAX_DEPTH = 50_000, 6


def entries(value: Any, depth: int = 0) -> float:
    """How much there is to compare. A worker may send anything."""
    if depth > MAX_DEPTH:
        return np.inf
    if isinstance(value, np.ndarray):
        return max((value.size, *value.shape, 1)) if value.ndim <= MAX_DEPTH else np.inf
    value = value.columns if isinstance(value, Table) else value
    parts = list(value.values()) if isinstance(value, dict) else value
    if isinstance(parts, list):
        return 1 + sum(entries(part, depth + 1) for part in parts)
    return len(value) if isinstance(value, str) else 1


def expected_value(expect: Any) -> Any:
    if isinstance(expect, Columns):
        return Table({name: expected_value(each) for name, each in expect.columns.items()})
    return plain(expect.value) if hasattr(expect, "value") else None


def pair_of(trial: Trial, column: str | None = None) -> Pair:
    expect: Any = trial.case.expect
    result = trial.result
    if column is not None:
        expect, result = expect.columns[column], result.columns[column]
    expected = expected_value(expect)
    yours = as_array(result) if isinstance(expected, np.ndarray) else result
    is_alike = isinstance(expect, Numbers) and getattr(yours, "shape", None) == expected.shape
    if is_alike and np.any(expect.skip):
        yours, expected = (np.where(expect.skip, np.nan, each) for each in (yours, expected))
    arguments = list(map(plain, trial.case.arguments))
    return Pair(yours, expected, arguments, expect.miss(result) is None)


def has_column(trial: Trial, name: str) -> bool:
    expect: Expectation = trial.case.expect
    is_table = isinstance(expect, Columns) and isinstance(trial.result, Table)
    return is_table and name in trial.result.columns and name in getattr(expect, "columns", ())


def relation_cause(trials: Sequence[Trial]) -> Cause | None:
    """Of the cases that expect a value and got a result. In a table, of its first wrong column."""
    # What the wrong inputs have in common cannot be told from some of them.
    has_crashes = any(t.miss and isinstance(t.result, (Raised, Stopped)) for t in trials)
    rules = [rule for rule in RELATIONS if not (has_crashes and rule in INPUT_RELATIONS)]
    trials = [
        trial
        for trial in trials
        if isinstance(trial.case.expect, Columns) or hasattr(trial.case.expect, "value")
        if not isinstance(trial.result, (Raised, Stopped))
    ]
    if not any(trial.miss for trial in trials):
        return None
    if any(entries(trial.result) > MAX_ENTRIES for trial in trials):
        return None
    with quiet():
        if cause := first_cause(rules, list(map(pair_of, trials))):
            return cause
        for name in getattr(trials[0].case.expect, "columns", ()):
            if all(has_column(trial, name) for trial in trials):
                pairs = [pair_of(trial, name) for trial in trials]
                if not all(pair.right for pair in pairs):
                    cause = first_cause(rules, pairs)
                    return cause and replace(cause, text=f"In the column {name!r}: {cause.text}")
    return None


RIGHT = "right"


def alike(expect: Expectation, result: Any, known: Any) -> bool:
    """Whether two results for one case are the same, as far as the case can tell."""
    if breaks_down(expect, known) or breaks_down(expect, result):
        return breaks_down(expect, known) and breaks_down(expect, result)
    if like_known := expect.expectation_from(known):
        return like_known.miss(result) is None
    return bool(expect.kind_of(result) == expect.kind_of(known))


def matches(trials: Sequence[Trial], variant: Sequence[Any]) -> bool:
    # Any bug can raise, so exceptions alone name nothing, unless the step is about raising them.
    asked_for = {t.case.expect.kind for t in trials if isinstance(t.case.expect, Raises)}
    evidence = False
    for trial, known in zip(trials, variant):
        expect, result = trial.case.expect, trial.result
        is_right = isinstance(known, str) and known == RIGHT
        if is_right != (trial.miss is None):
            return False
        if not is_right:
            if not alike(expect, result, known):
                return False
            evidence |= not isinstance(result, Raised) or isinstance(expect, Raises)
            evidence |= isinstance(known, Raised) and {known.kind} == asked_for & {kind_of(result)}
    return evidence


def recognize(exercise: Exercise, trials: Sequence[Trial]) -> KnownMistake | None:
    """The known mistake that the results match on every public case, if there is just one."""
    if any(isinstance(trial.result, Stopped) for trial in trials):
        return None
    found = [
        mistake
        for mistake in exercise.mistakes
        if any(matches(trials, variant) for variant in mistake.variants)
    ]
    return found[0] if len(found) == 1 else None


UNDEFINED = Raised("NotImplementedError", "not defined")


def perform(calls: Calls, namespace: dict[str, Any], canvas: Canvas) -> Iterator[Any]:
    """Yield each call's result as plain data."""
    function = namespace.get(calls.name)
    home = getattr(function, "__globals__", namespace)
    stand_ins = {
        name: StandIn(home.get(name, namespace.get(name)), answers)
        for name, answers in calls.stand_ins.items()
    }

    def call(arguments: Sequence[Any]) -> Any:
        with watch_calls(calls.forbid, home) as used:
            try:
                with memory_limit(calls.memory_mb):
                    result = plain(canvas.call(function, list(map(fresh, arguments))))
            except (Exception, SystemExit) as error:
                result = describe_error(error, home)
        return Raised(FORBIDDEN_CALL, used[0]) if used else result

    with quiet(), rebound(namespace, stand_ins), rebound(home, stand_ins):
        experiments = Experiments(function, calls.edits) if calls.edits else None
        for arguments in calls.arguments:
            if not callable(function):
                yield UNDEFINED if function is None else Raised(NAME_TAKEN, calls.name)
            elif calls.inspect:
                yield inspect_call(function, arguments, stand_ins, canvas)
            elif experiments:
                yield experiments.run(partial(call, arguments))
            else:
                yield call(arguments)


def local_caller(namespace: dict[str, Any], canvas: Canvas, seconds: float | None = None) -> Caller:
    """Calls in this process: on a student's own computer, or of the course's own code.

    Like the grader's sandbox, it ends with a `Stopped` when a call exceeds a limit.
    """

    def caller(calls: Calls) -> list[Any]:
        results: list[Any] = []
        limit = seconds and seconds * calls.patience
        running: Any = perform(calls, namespace, canvas)
        try:
            for _ in calls.arguments:
                with time_limit(limit):
                    result = next(running)
                if isinstance(result, Raised) and result.kind == "MemoryError":
                    amount = (
                        f"more than {calls.memory_mb:g} MB of" if calls.memory_mb else "too much"
                    )
                    return [*results, Stopped(f"needed {amount} memory", out_of_memory=True)]
                results.append(result)
        except TimeIsUp:
            reason = f"was stopped after {limit:g} s of computing, as if a loop never ends"
            results.append(Stopped(reason, out_of_time=True))
        finally:
            running.close()
        return results

    return caller


MAX_TEXT, MAX_EDITS, MAX_SURVIVORS = 800, 250, 6
MIN_CASES = 3  # On fewer, an edit may pass by luck.
RULES = (
    *CERTAIN_BEHAVIOR,
    *SUSPECT_BEHAVIOR,
    *EARLIER_STEP_RULES,
    *EXCEPTION_RULES,
    *EDIT_RULES,
    *RELATIONS,
)
DOES = {rule.id: rule.does for rule in RULES}
# Relations that many slips can lead to, so an experiment that finds the line says more.
SYMPTOMS = {
    *("one-part-only", "skips-an-end", "rows-missing", "rows-extra", "uneven-rows"),
    *("not-combined", "over-combined", "constant-result", "returns-argument", "wrong-keys"),
    *("shifted", "scaled", "off-by-a-count", "not-a-number", "reordered", "running-total"),
    *(rule.id for rule in INPUT_RELATIONS),
}


@dataclass(frozen=True)
class Diagnosis:
    """The case to show, what was seen on it, and the cause if there is one."""

    trial: Trial
    cause: Cause | None
    inspection: Inspection = field(default_factory=Inspection)


def no_code(calls: Calls) -> list[Any]:
    """The caller when there are only results to go by."""
    return [None]


def cause_from(finding: Any) -> Cause | None:
    """A worker words what its student reads. The id and the report's sentence are ours."""
    if isinstance(finding, Finding) and finding.id in DOES:
        return Cause(finding.id, DOES[finding.id], finding.text[:MAX_TEXT])
    return None


def limit_cause(result: Any) -> Cause | None:
    """For a call that met a limit or was not made. The text cannot reveal a hidden case."""
    if isinstance(result, Stopped) and result.out_of_memory:
        text = "Which of your arrays grows fastest with the input, as a table of all pairs does?"
        return Cause("too-much-memory", "holds more memory than the limit allows", text)
    if isinstance(result, Stopped) and result.out_of_time:
        text = "Does every `while` loop come to its end? Is work done again that could be kept?"
        return Cause("too-slow", "takes longer than the limit allows", text)
    if kind_of(result) == FORBIDDEN_CALL:
        text = "How would you work it out yourself?"
        return Cause("forbidden-call", "calls a function that the step may not use", text)
    if kind_of(result) == NAME_TAKEN:
        text = "Give that variable another name, and run the function's cell again."
        return Cause("shadowed-name", DOES["shadowed-name"], text)
    if kind_of(result) == "ModuleNotFoundError" and result.limit:
        text = f"{result.limit}\nHand the module in too, or copy what you need into the notebook."
        return Cause("import-fails", DOES["import-fails"], text)
    if kind_of(result) and result.limit:
        return Cause("grading-limit", "needs something that grading does not offer", result.limit)
    return None


def refusal_cause(expect: Raises, result: Any) -> Cause:
    """For a case that should raise."""
    if isinstance(result, Opaque) and result.kind == expect.kind:
        text = "You return the exception, which stops nothing. How is one raised?"
        return Cause("returns-error", DOES["returns-error"], text)
    if not isinstance(result, Raised):
        text = (
            "This input passes all of your tests. Which one should catch it, and why does it not?"
        )
        return Cause("accepts-bad-input", "accepts an input that it should refuse", text)
    if result.kind != expect.kind:
        text = "You refuse this input, but with another type of exception than the step asks for."
        return Cause("wrong-exception", "raises another type of exception than asked", text)
    text = "The type of exception is right. Which words and numbers must its message give here?"
    return Cause("wrong-message", "raises with a message that lacks what is asked for", text)


@dataclass(frozen=True)
class Investigation:
    """The search for a cause on one wrong `trial`. Each further call is made only if needed."""

    caller: Caller
    exercise: Exercise
    trials: Sequence[Trial]
    trial: Trial

    def ask(self, cases: Sequence[Case], **request: Any) -> list[Any]:
        calls = Calls(self.exercise.name, [], forbid=self.exercise.forbid, **request)
        return self.caller(replace(calls_for(calls, cases), memory_mb=None))

    @cached_property
    def is_small(self) -> bool:
        return any(self.trial.case is case for case in self.exercise.probes)

    @cached_property
    def inspection(self) -> Inspection:
        (seen,) = self.ask([self.trial.case], inspect=True) if self.is_small else [None]
        return seen if isinstance(seen, Inspection) else Inspection()

    def found(self, table: str) -> Cause | None:
        return cause_from(self.inspection.findings.get(table))

    @cached_property
    def experiment(self) -> Cause | None:
        """The first small change to the code with which every public case passes."""
        is_stopped = any(isinstance(trial.result, Stopped) for trial in self.trials)
        cases = self.exercise.probes
        is_few = len({repr(case.arguments) for case in cases}) < MIN_CASES
        if self.exercise.form_only or is_stopped or is_few or not self.is_small:
            return None
        wrong = [trial.case for trial in self.trials if trial.miss]
        left = self.survivors(list(range(MAX_EDITS)), [self.trial.case])
        left = self.survivors(list(left), [wrong[-1], cases[len(cases) // 2]])
        left = self.survivors(list(left)[:MAX_SURVIVORS], cases)
        return cause_from(next(iter(left.values()), None))

    def survivors(self, edits: list[int], cases: Sequence[Case]) -> dict[int, Finding]:
        replies = self.ask(cases, edits=edits) if edits else []
        if len(replies) < len(cases) or not all(isinstance(each, list) for each in replies):
            return {}
        return {
            edit: findings[0]
            for edit, *findings in zip(edits, *replies)
            if all(
                isinstance(finding, Finding) and not case.expect.miss(finding.result)
                for case, finding in zip(cases, findings)
            )
        }

    def earlier_steps_are_right(self) -> bool:
        for name, known in calls_for(Calls("", []), self.exercise.probes).stand_ins.items():
            results = self.caller(Calls(name, [arguments for arguments, _ in known]))
            if not same(results, [plain(result) for _, result in known]):
                return False
        return True

    def known_mistake(self) -> Cause | None:
        """Not if an earlier step's own mistake went into the results."""
        mistake = recognize(self.exercise, self.trials)
        if not mistake or (self.found("call") and not self.earlier_steps_are_right()):
            return None
        text = f"Your results match code that {mistake.does}.\n{mistake.question}"
        return Cause(mistake.id, mistake.does, text)

    def candidates(self) -> Iterator[Cause | None]:
        """The most specific first."""
        expect, result = self.trial.case.expect, self.trial.result
        should_raise, crash = isinstance(expect, Raises), self.found("crash")
        wrong_call = self.found("call") if self.exercise.assembles else None
        if not should_raise or isinstance(result, Raised):
            yield self.found("certain")
        if not_started(self.trials):
            yield crash
            return
        if self.inspection.changed and self.experiment and self.experiment.id == "changes-argument":
            yield self.experiment
        yield self.known_mistake()
        if isinstance(result, Raised):
            yield wrong_call or self.found("failed call")
            yield None if should_raise and crash and crash.id == "refuses-valid-input" else crash
        relation = None if isinstance(result, Raised) else relation_cause(self.trials)
        yield self.found("suspect")
        yield relation if relation and relation.id not in SYMPTOMS else None
        yield self.experiment
        if isinstance(expect, Raises):
            yield refusal_cause(expect, result)
        yield wrong_call
        yield relation

    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.trial, next(filter(None, self.candidates()), None), self.inspection)


def diagnose(caller: Caller, exercise: Exercise, trials: Sequence[Trial]) -> Diagnosis:
    """For the trials of a step's public cases, of which at least one is wrong."""
    for trial in trials:
        if trial.miss and isinstance(trial.result, Raised) and (cause := limit_cause(trial.result)):
            return Diagnosis(trial, cause)
    shown = counterexample(trials)
    if isinstance(shown.result, Stopped):
        return Diagnosis(shown, limit_cause(shown.result))
    first = Investigation(caller, exercise, trials, shown).diagnosis()
    crashes = [trial for trial in trials if trial.miss and isinstance(trial.result, Raised)]
    if first.cause or not crashes or isinstance(shown.result, Raised):
        return first
    second = Investigation(caller, exercise, trials, counterexample(crashes)).diagnosis()
    return second if second.cause else first


COLORS = {"passed": "#009e73", "failed": "#d55e00", "not started": "#888888"}
MAX_PRINTED_LINES = 12


@dataclass(frozen=True)
class Feedback:
    """`state` is a key of COLORS. `pictures` maps captions to SVG.

    `mistake` is the id of the cause, and `cause` completes "code that ...".
    """

    state: str
    headline: str
    evidence: str = ""
    advice: str = ""
    mistake: str = ""
    pictures: dict[str, str] = field(default_factory=dict)
    cause: str = ""

    def text(self) -> str:
        return "\n".join(part for part in (self.headline, self.evidence, self.advice) if part)

    def html(self) -> str:
        parts = [paragraph(self.headline, "font-weight:bold"), *paragraphs(self.evidence)]
        for caption, picture in self.pictures.items():
            source = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
            parts.append(
                f'<img alt="{html.escape(caption)}" style="max-width:100%" src="{source}">'
            )
            parts.append(paragraph(caption, "font-size:85%;opacity:.75;margin-top:0"))
        parts.extend(paragraphs(self.advice))
        frame = f"border-left:4px solid {COLORS[self.state]};padding:.1em .8em;max-width:48em"
        return f'<div style="{frame};font-family:sans-serif">{"".join(parts)}</div>'


def paragraph(text: str, style: str = "") -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    return f'<div style="white-space:pre-wrap;margin:.3em 0;{style}">{text}</div>'


def paragraphs(text: str) -> Iterator[str]:
    """Indented lines are code or tables. They stay in line, and scroll if they must."""
    for is_code, lines in itertools.groupby(text.splitlines(), lambda line: line.startswith("  ")):
        if is_code:
            style = "white-space:pre;overflow-x:auto;font-family:monospace;margin:.3em 0"
            yield '<div style="{}">{}</div>'.format(style, html.escape("\n".join(lines)))
        else:
            yield from map(paragraph, lines)


def headline(step: str, groups: Mapping[str, bool]) -> str:
    passed = [group for group, ok in groups.items() if ok]
    failed = [group for group, ok in groups.items() if not ok]
    if not failed:
        return f"{step}: all cases pass."
    if not passed:
        return f"{step}: not right yet."
    words = {"ordinary": "ordinary cases", "edges": "edge cases"}
    passed, failed = ([words.get(group, group) for group in each] for each in (passed, failed))
    return f"{step}: {listing(passed)} pass, {listing(failed)} do not."


def group_verdicts(exercise: Exercise, trials: Sequence[Trial]) -> dict[str, bool]:
    """Without the groups that may yet fail, on large cases that were not tried."""
    passed = {id(trial.case): not trial.miss for trial in trials}
    outcomes = {
        group: {passed.get(id(case)) for case in (*cases, *exercise.large.get(group, ()))}
        for group, cases in exercise.cases.items()
    }
    return {name: False not in each for name, each in outcomes.items() if each != {True, None}}


def own_plot(result: object) -> dict[str, str]:
    picture = drawing_svg(result) if isinstance(result, Drawing) else ""
    return {"Your plot: the places and colors of its markers.": picture} if picture else {}


def sketch_of(case: Case, row: int | None) -> dict[str, str]:
    row = row if row is not None and row < len(case.names) else None
    picture = sketch_svg(case.sketch, case.names, row) if case.sketch else ""
    focus = "" if row is None else f", with {case.names[row]} ringed"
    return {f"The points{focus}.": picture} if picture else {}


def input_text(exercise: Exercise, case: Case) -> str:
    """A story that names the rows tells the input better than the arguments would."""
    if case.story and case.names:
        return case.story
    names = [*exercise.parameters, *[""] * len(case.arguments)]
    lines = [
        f"  {name or f'argument {place}'} = {literal_text(argument)}"
        for place, (name, argument) in enumerate(zip(names, case.arguments), start=1)
        if not isinstance(argument, Axes)
    ]
    return "\n".join([case.story or "With this input:", *lines]) if lines else case.story


def printed_text(printed: str) -> str:
    lines = [f"  {shortened(line, 160)}" for line in printed.splitlines()]
    more = ["  ..."] if len(lines) > MAX_PRINTED_LINES else []
    return "\n".join(["Your function printed:", *lines[:MAX_PRINTED_LINES], *more]) if lines else ""


def explain(exercise: Exercise, trials: Sequence[Trial], caller: Caller = no_code) -> Feedback:
    """Word the results of a step's public cases: the evidence first, then one question."""
    name = exercise.name
    if all_right(trials):
        if exercise.form_only:
            advice = "Only the form is checked here. The values are judged when you hand in."
            return Feedback("passed", f"{name}: your answer has the right form.", advice=advice)
        return Feedback("passed", f"{name}: all {len(trials)} public cases pass.")
    found = diagnose(caller, exercise, trials)
    trial, cause = found.trial, found.cause or Cause("", "", "")
    if not_started(trials) and not found.cause:
        advice = f'Write the function and run its cell. Stuck? Try lofcheck.hint("{name}").'
        return Feedback("not started", f"{name}: not started.", advice=advice)
    assert trial.miss
    case, row = trial.case, trial.miss.row
    parts = (
        input_text(exercise, case),
        printed_text(found.inspection.printed),
        "The result:" if case.arguments and trial.miss.text.startswith("  ") else "",
        trial.miss.text,
        found.inspection.crash[:MAX_TEXT] if cause.id != "stub-left" else "",
        case.facts[row] if row is not None and row < len(case.facts) else "",
    )
    evidence = "\n".join(filter(None, parts))
    pictures = {**sketch_of(case, row), **own_plot(trial.result)}
    title = headline(name, group_verdicts(exercise, trials))
    return Feedback("failed", title, evidence, cause.text, cause.id, pictures, cause.does)


hints_given: dict[str, int] = {}


@functools.cache
def exercises() -> Exercises:
    path = Path(__file__).with_name("lofcheck.json")
    if not path.exists():
        raise FileNotFoundError("Put lofcheck.json, from the lab's folder, beside lofcheck.py.")
    return Exercises(path)


def locate(function: Any) -> tuple[str, dict[str, Any]]:
    """A step's name and the student's namespace, from the function or from its name."""
    frame = sys._getframe()
    while frame.f_globals is globals() and frame.f_back:
        frame = frame.f_back
    names = exercises().names
    for namespace in (getattr(function, "__globals__", {}), frame.f_globals):
        for name in names:
            if function is not None and namespace.get(name) is function:
                return name, namespace
    name = function if isinstance(function, str) else getattr(function, "__name__", "")
    if name in names:
        own = {**frame.f_globals, name: function}
        return name, own if callable(function) else frame.f_globals
    raise ValueError(f"Pass one of this lab's functions, without calling it: {listing(names)}.")


@contextlib.contextmanager
def caller_for(name: str, namespace: dict[str, Any]) -> Iterator[Caller]:
    with contextlib.closing(Canvas()) as canvas:
        yield local_caller(namespace, canvas, exercises()[name].seconds)


def show(feedback: Feedback, stamps: str = "") -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        bundle = {"text/plain": feedback.text(), "text/html": feedback.html() + stamps}
        sys.modules["IPython.display"].display(bundle, raw=True)
    else:
        print(feedback.text())


def stamp_of(function: Any) -> str:
    name, namespace = locate(function)
    return stamp(name, namespace.get(name))


def verdict(function: Any) -> Feedback:
    """What `check` would show, as a record with `.state` and `.text()`."""
    name, namespace = locate(function)
    exercise = exercises()[name]
    with caller_for(name, namespace) as caller:
        feedback = explain(exercise, probe(caller, exercise), caller)
        if feedback.state != "passed" or exercise.form_only:
            return feedback
        warning = chain_break(caller, exercises(), name) or side_effects(caller, exercise)
    return replace(feedback, advice=warning)


def check(function: Any) -> float | None:
    """Try a step on the public cases, and show the smallest one that it gets wrong."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # nbgrader is running this notebook without the hidden suites. It would take any
        # output for a mark, but it refuses a result above the cell's points.
        print("This course's nbgrader_config.py was not loaded, so nothing can be graded.")
        return float("inf")
    feedback = verdict(function)
    if mode == "validate" and feedback.state != "passed":
        print(feedback.text(), file=sys.stderr)  # how a cell tells nbgrader that it failed
    else:
        show(feedback, stamp_of(function) if feedback.state == "passed" else "")
    return None


def ready(*functions: Any) -> bool:
    """Whether these steps work as they stand. If not, say which ones this cell waits for."""
    waiting = {}
    for name, namespace in map(locate, functions):
        exercise = replace(exercises()[name], large={})
        with caller_for(name, namespace) as caller:
            if not all_right(probe(caller, exercise)):
                waiting[name] = ""
            elif reason := chain_break(caller, exercises(), name):
                waiting[name] = f"\n{reason}"
    if waiting:
        print(f"This cell waits for {listing(waiting)}.{next(filter(None, waiting.values()), '')}")
    return not waiting


def hint(function: Any, level: int | None = None) -> None:
    """Show one more hint for a step, or those up to `level`. Each gives away more."""
    name, _ = locate(function)
    hints = exercises()[name].hints
    level = hints_given[name] = min(max(level or hints_given.get(name, 0) + 1, 1), len(hints))
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:level], start=1)]
    more = f'For the next: lofcheck.hint("{name}", {level + 1})' if level < len(hints) else ""
    show(Feedback("not started", f"{name}: hint {level} of {len(hints)}", "\n".join(lines), more))


def example(function: Any) -> tuple[Any, ...]:
    """The arguments of the case that `check` shows, or of the first case if all pass."""
    name, namespace = locate(function)
    with caller_for(name, namespace) as caller:
        trials = probe(caller, exercises()[name])
        trial = (
            trials[0] if all_right(trials) else diagnose(caller, exercises()[name], trials).trial
        )
    arguments = copy.deepcopy(list(trial.case.arguments))
    if not arguments:
        print(f"`{name}` takes no arguments. Its input is in the text of the step.")
    return tuple(Canvas().empty_axes() if isinstance(each, Axes) else each for each in arguments)


def my_data(function: Any, student_id: str) -> Any:
    """The data that your student id picks for a personal exercise."""
    return data_for(exercises().personal, locate(function)[0], student_id)


def is_warning(exercise: Exercise, feedback: Feedback) -> bool:
    return feedback.state == "passed" and bool(exercise.builds_on and feedback.advice)


def progress_text(lab: Exercises, todo: list[str]) -> str:
    """A typed answer does not pass yet when its form is right."""
    counts = []
    for form_only, words in (False, "steps pass"), (True, "typed answers have the right form"):
        if names := {name for name in lab.names if bool(lab[name].form_only) == form_only}:
            counts.append(f"{len(names.difference(todo))} of {len(names)} {words}")
    return f"{lab.lab}: {', and '.join(counts)}."


def summary() -> None:
    """Show which steps pass, the next one to work on, and what grading adds."""
    lab = exercises()
    verdicts = {name: verdict(name) for name in lab.names}
    states = {name: each.state for name, each in verdicts.items()}
    width = max(map(len, states))
    lines = []
    for name, state in states.items():
        word = {"passed": "form is right" if lab[name].form_only else "passes", "failed": "not yet"}
        points = sum(lab[name].points.values())
        is_limit = verdicts[name].mistake in ("too-much-memory", "too-slow")
        cause = f": it {verdicts[name].cause}" if is_limit else ""
        lines.append(f"  {name:{width}}  {points:4g} points  {word.get(state, state)}{cause}")
    todo = [name for name, state in states.items() if state != "passed"]
    warnings = [each.advice for name, each in verdicts.items() if is_warning(lab[name], each)]
    advice = (
        *warnings[-1:],
        f"Next: {todo[0]}." if todo else "Next: finish the written answers, save, and hand in.",
        "Grading adds larger cases of the same kinds, on data that you have not seen, under the "
        "rules stated in the lab. Each group of cases earns its points when all of it passes.",
    )
    title = progress_text(lab, todo)
    page = Feedback("not started" if todo else "passed", title, "\n".join(lines), "\n".join(advice))
    show(page, "".join(stamp_of(name) for name in states if name not in todo))
