"""Fuzz the two places where the grader parses what a student controls.

    python -m benchmarks.fuzz [--seconds 60] [--seed 0] [--lab lab1 ...]

The reader may raise only Unreadable, and the reply decoder only ValueError. Whatever the decoder
accepts must be judged and worded without an error. Run it from the root of a checkout.
"""

import argparse
import importlib
import json
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lofkit.author.filled import notebook_with
from lofkit.author.init import init
from lofkit.lofcheck.encoding import encode
from lofkit.lofcheck.exercise import Exercise, Exercises
from lofkit.lofcheck.expect import Colored, Columns, Flags, Numbers
from lofkit.lofcheck.feedback import explain
from lofkit.lofcheck.forms import AnyNumbers, Fields
from lofkit.lofcheck.trials import Trial
from lofkit.lofcheck.values import Drawing, Opaque, Raised, Table
from lofkit.read.submission import read_submission
from lofkit.read.work import Template, Unreadable, load_template
from lofkit.record.notebook import graded_notebook
from lofkit.record.result import Result
from lofkit.run.channel import decode_reply
from lofkit.settings import Limits

# The accidents are those of the property tests, which have no annotations.
damage = importlib.import_module("tests.read.damage")
zipped = importlib.import_module("tests.read.tiny_lab").zipped

EXTREMES = (np.nan, np.inf, -np.inf, 0.0, -0.0, 5e-324, 1.7e308, -1.7e308, 1e15, 2.0**63, -1.0)
SHAPES = ((), (0,), (1,), (5,), (0, 3), (3, 0), (2, 2), (1,) * 40, (0, 11), (99_999, 0))
TEXTS = ("", " ", "2/3", "1/0", "nan", "1e9", "٣", "1_0", "9" * 39, "<b>", "\ud800", "right")


def try_reader(
    template: Template, notebook: dict[str, Any], folder: Path, chance: random.Random
) -> str:
    name, content = template.lab + ".ipynb", damage.damaged(notebook, chance)
    if (roll := chance.random()) < 0.1:
        name, content = "work.zip", damage.damage_bytes(zipped({name: content}), chance)
    elif roll < 0.2:
        name = template.lab + ".py"
        script = template.released_files[name].decode()
        for _ in range(chance.randint(1, 5)):
            script = damage.splice(script, chance)
        content = script.encode(errors="replace")
    (folder / name).write_bytes(content)
    try:
        work = read_submission(folder, template, Limits())
    except Unreadable:
        return "refused"
    finally:
        (folder / name).unlink()
    graded_notebook(template, Result("", "", "", notes=work.notes, cells=work.cells))
    return "read"


def odd_array(near: Any, chance: random.Random) -> np.ndarray:
    array = np.array(near, dtype=float, order="C")
    for _ in range(chance.choice((0, 1, 3)) if array.size else 0):
        array.reshape(-1)[chance.randrange(array.size)] = chance.choice(EXTREMES)
    with np.errstate(invalid="ignore"):
        return array.astype(chance.choice((float, float, int, bool)))


def odd_result(expect: Any, chance: random.Random, depth: int = 0) -> Any:
    """Mostly of the expected form, so that the deeper checks are reached."""
    inner = partial(odd_result, chance=chance, depth=depth + 1)
    match expect if chance.random() < 0.8 else None:
        case Numbers(value) | Flags(value):
            return odd_array(value, chance)
        case Columns(columns):
            return Table({name: inner(each) for name, each in columns.items()})
        case Fields(fields):
            return {name: inner(each) for name, each in fields.items()}
        case AnyNumbers(_, shapes):
            return odd_array(np.ones([size or 3 for size in chance.choice(shapes)]), chance)
        case Colored(points, _):
            marks = np.column_stack([points[:, :2], np.ones((len(points), 9))])
            return Drawing(np.nan_to_num(odd_array(marks, chance).astype(float)))
    text, shape = chance.choice(TEXTS), chance.choice(SHAPES)
    parts = [inner(None) for _ in range(chance.randrange(3) if depth < 3 else 0)]
    named = {str(number): part for number, part in enumerate(parts)}
    plain = (None, True, 10**400, 1.5, text, odd_array(np.ones(shape), chance), parts, named)
    return chance.choice((*plain, Table(named), Opaque(text), Raised("ValueError", text, text)))


def try_decoder(exercises: list[Exercise], chance: random.Random) -> str:
    exercise = chance.choice(exercises)
    case = chance.choice(exercise.probes)
    reply = [encode(odd_result(case.expect, chance))]
    for _ in range(chance.choice((0, 0, 1, 2))):
        damage.damage_structure(reply, chance)
    frame = json.dumps(reply[0] if reply else reply).encode()
    if chance.random() < 0.1:
        frame = damage.damage_bytes(frame, chance)
    try:
        result = decode_reply(frame)
    except ValueError:
        return "refused"
    for other in exercises:
        chance.choice(other.probes).expect.miss(result)
    miss = case.expect.miss(result, case.names)
    # Wrong on the one case, and then on all, for feedback shows only the first that is wrong.
    once = [Trial(each, result, miss if each is case else None) for each in exercise.probes]
    always = [Trial(each, result, each.expect.miss(result, each.names)) for each in exercise.probes]
    for trials in (once, always):
        explain(exercise, trials).html()
    return "judged"


def fuzz(
    name: str, targets: list[Callable[[random.Random], str]], seconds: float, seed: int
) -> int:
    """Try inputs until the time is up, and return the number of faults."""
    outcomes: Counter[str] = Counter()
    places, slowest, end = set(), 0.0, time.monotonic() + seconds
    while time.monotonic() < end:
        chance, began = random.Random(f"{seed} {outcomes.total()}"), time.process_time()
        try:
            outcomes[chance.choice(targets)(chance)] += 1
        except Exception as error:
            if (place := traceback.extract_tb(error.__traceback__)[-1][:2]) not in places:
                places.add(place)
                print(f"{name}, input {outcomes.total()}:", file=sys.stderr)
                traceback.print_exc()
            outcomes["faults"] += 1
        slowest = max(slowest, time.process_time() - began)
    counts = ", ".join(f"{count} {kind}" for kind, count in sorted(outcomes.items()))
    print(f"{name}: {outcomes.total()} inputs ({counts}); the slowest took {slowest:.2f} s of CPU")
    return outcomes["faults"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for both parts together")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lab", action="append", default=[], help="all labs, unless given")
    options = parser.parse_args()
    readers: list[Callable[[random.Random], str]] = []
    decoders: list[Callable[[random.Random], str]] = []
    with tempfile.TemporaryDirectory() as course, tempfile.TemporaryDirectory() as folder:
        for lab in init(Path(course), options.lab).labs():
            notebook = json.loads(notebook_with(lab, {}))
            for cell in notebook["cells"]:
                cell["source"] = "".join(cell["source"])
            readers.append(partial(try_reader, load_template(lab.release), notebook, Path(folder)))
            public = Exercises(lab.source / "lofcheck.json")
            decoders.append(partial(try_decoder, [public[name] for name in public.names]))
        faults = fuzz("reader", readers, options.seconds / 2, options.seed)
        faults += fuzz("decoder", decoders, options.seconds / 2, options.seed)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
