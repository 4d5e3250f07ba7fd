"""Searching what students receive for solutions, model answers, hidden cases and the seed."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lofkit.author.master import SOLUTION, Master
from lofkit.judge.suite import Suite

TELLING_LINE = 32  # characters without spaces; a shorter line can recur by chance
PACKED = re.compile(r'packed = "([\w+/=]+)"')


def squeezed(text: str) -> str:
    return "".join(text.split())


def secrets_of(
    master: Master, solutions: Path, suite: Suite, seed: str
) -> Iterator[tuple[str, str]]:
    """Pairs of what must not be released and its text."""
    yield "the course's seed", seed if len(seed) > 15 else f'seed="{seed}"'
    for path in sorted(solutions.glob("*.py")):
        for region in SOLUTION.findall(path.read_text(encoding="utf-8-sig")):
            lines = [line for line in region.splitlines() if not line.strip().startswith("#")]
            yield f"a solution from {path.name}", "".join(lines)
            for line in lines:
                if len(squeezed(line)) >= TELLING_LINE and "import " not in line:
                    yield f"a line of {path.name}'s solutions ({line.strip()})", line
    for name in master.marked("question"):
        rubric = master.rubric(name)
        for text in (rubric.model_answer, *(item.guidance for item in rubric.items)):
            for sentence in text.split(". "):
                if len(sentence) > 80:
                    yield f"the model answer to {name}", sentence
    for step in suite.steps.values():
        for name, group in step.groups.items():
            for scene in step.scenes(name, seed)[len(group.public) :]:
                for value in step.case(scene).arguments:
                    if isinstance(value, np.ndarray) and len(np.unique(value)) > 9:
                        yield (
                            f"a hidden case of {step.name}",
                            base64.b64encode(value.tobytes()).decode(),
                        )


def text_of(name: str, content: bytes) -> str:
    """All that can be read in a file, and in the files that a standalone notebook carries."""
    text = content.decode(errors="replace")
    if name.endswith(".json"):
        return text.replace("\\n", "\n")  # which sets apart the lines of a property
    if not name.endswith(".ipynb"):
        return text
    text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    for packed in PACKED.findall(text):
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as files:
            text += "".join(text_of(each, files.read(each)) for each in files.namelist())
    return text


def leaks(paths: Iterable[Path], secrets: list[tuple[str, str]]) -> Iterator[str]:
    for path in paths:
        if path.is_file():
            name = f"standalone/{path.name}" if path.parent.name == "standalone" else path.name
            text = squeezed(text_of(path.name, path.read_bytes()))
            found = {
                what for what, secret in secrets if len(secret) > 9 and squeezed(secret) in text
            }
            yield from (f"{name} gives away {what}." for what in sorted(found))
