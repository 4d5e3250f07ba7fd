"""A lab's personal data, which stays as it was first built, since students may have begun."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.judge.personal import PersonalStep
from lofkit.judge.step import Step
from lofkit.lofcheck.exercise import RECORD_TYPES, Exercises
from lofkit.lofcheck.personal import PUBLIC_KEY, Personal
from lofkit.lofcheck.storage import CannotStore, Packer, Unpacker
from lofkit.settings import check_format

FORMAT = 1
NO_SEED = "a checkout has none"
DAMAGE = (ValueError, KeyError, TypeError, AttributeError, IndexError)
# None stands for a step that was built without personal data.
Kept = dict[str, Personal | None]


def data_file(lab: Lab) -> Path:
    return lab.course.root / "personal" / f"{lab.name}.json"


def course_key(seed: str) -> str:
    """Students get the key. It is slow to make, so that they cannot try out many seeds."""
    if seed == NO_SEED:
        return PUBLIC_KEY
    return hashlib.scrypt(seed.encode(), salt=b"personal data", n=2**14, r=8, p=1, dklen=8).hex()


def kept_data(lab: Lab) -> Kept:
    """From the lab's own file, or else from what was built: older courses have no such file."""
    path = data_file(lab)
    if path.exists():
        try:
            stored = json.loads(path.read_bytes())
            check_format(stored["format"], FORMAT, path)
            return dict(Unpacker(RECORD_TYPES, stored["shared"]).unpack(stored["steps"]))
        except DAMAGE:
            pass
    for folder in (lab.source, lab.release):
        try:
            built = Exercises(folder / "lofcheck.json")
            return {name: built.personal.get(name) for name in built.names}
        except (OSError, *DAMAGE):
            continue
    if path.exists():
        raise UserError(
            f"{path} is damaged. Restore it from a backup, or delete it if the course's seed and "
            "the lab's personal steps are as they were."
        )
    return {}


def personal_data(lab: Lab, steps: Mapping[str, Step], kept: Kept) -> Kept:
    """What is kept, and new data for the steps that have none yet."""
    data = dict(kept)
    for name, step in steps.items():
        if not isinstance(step, PersonalStep):
            data.setdefault(name, None)
            continue
        if not (personal := kept.get(name)):
            key, was_released = course_key(lab.course.settings.seed), name in kept
            personal = Personal(step.choices(), key=key, optional=was_released and step.was_shared)
        data[name] = replace(personal, sample=step.form.personal.sample)
    return data


def data_text(data: Kept) -> str:
    packer = Packer(RECORD_TYPES)
    try:
        stored = {"format": FORMAT, "steps": packer.pack(data), "shared": packer.shared}
    except CannotStore as kind:
        raise UserError(f"Personal data holds a {kind}. Use lists, dicts and arrays.") from None
    return json.dumps(stored, separators=(",", ":")) + "\n"


def outdated(steps: Mapping[str, Step], data: Kept) -> Iterator[str]:
    """The steps for which the suite would now offer other choices."""
    for name, step in steps.items():
        kept = data.get(name)
        if not (kept and isinstance(step, PersonalStep)):
            continue
        if data_text({name: kept}) != data_text({name: replace(kept, choices=step.choices())}):
            yield name
