"""A course's lofkit.toml."""

import dataclasses
import difflib
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lofkit.errors import UserError

FORMAT = 1
CONFINEMENTS = ("kernel", "user", "none")


@dataclass(frozen=True)
class Limits:
    """What one submission may use. A call is one statement, or one function on one case."""

    call_cpu_seconds: float = 3
    call_wall_seconds: float = 30
    total_cpu_seconds: float = 180
    total_wall_seconds: float = 600
    memory_mb: float = 1024
    reply_mb: float = 32
    file_mb: float = 16
    scratch_mb: float = 64
    submission_mb: float = 200
    code_mb: float = 1


@dataclass(frozen=True)
class LatePolicy:
    grace_minutes: float = 0
    percent_per_day: float = 0
    cap_percent: float = 100


@dataclass(frozen=True)
class TermPolicy:
    """A lab's weight is what it is worth in the total. `individual` labs have no groups."""

    weights: dict[str, float] = dataclasses.field(default_factory=dict)
    drop_lowest: int = 0
    individual: list[str] = dataclasses.field(default_factory=list)


@dataclass(frozen=True)
class Settings:
    seed: str
    confinement: str = "kernel"
    limits: Limits = dataclasses.field(default_factory=Limits)
    late: LatePolicy = dataclasses.field(default_factory=LatePolicy)
    term: TermPolicy = dataclasses.field(default_factory=TermPolicy, hash=False)


SECTIONS: dict[str, type] = {"limits": Limits, "late": LatePolicy, "term": TermPolicy}


def check_format(found: object, supported: int, path: Path) -> None:
    if not isinstance(found, int) or found < 1:
        raise UserError(f"{path} has no valid format version. Restore it from a backup.")
    if found > supported:
        raise UserError(
            f"{path} has format {found}, from a newer lofkit. This one reads up to format "
            f"{supported}. Upgrade lofkit."
        )


def read_settings(path: Path) -> Settings:
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Fix that line.") from None
    check_format(data.pop("format", None), FORMAT, path)
    check_names(data, Settings, str(path))
    if not isinstance(data.get("seed"), str) or not data["seed"]:
        raise UserError(f'{path} needs a line such as seed = "any private text".')
    if data.get("confinement", "kernel") not in CONFINEMENTS:
        raise UserError(f'{path}: set confinement to "kernel", "user" or "none".')
    for name, record in SECTIONS.items():
        table, place = data.get(name, {}), f"{path}, [{name}]"
        if not isinstance(table, dict):
            raise UserError(f"{path}: write {name} as a section, [{name}].")
        check_names(table, record, place)
        for key, value in table.items():
            if wanted := find_problem(key, value, may_be_zero=record is not Limits):
                raise UserError(f"{place}: {key} is {value!r}. Give {wanted}.")
        data[name] = record(**table)
    return Settings(**data)


def find_problem(key: str, value: Any, may_be_zero: bool) -> str:
    """What a setting should be, if it is not."""

    def is_number(value: Any) -> bool:
        is_finite = type(value) in (int, float) and math.isfinite(value)
        return is_finite and (value > 0 or (may_be_zero and value == 0))

    if key == "weights":
        is_valid = isinstance(value, dict) and all(map(is_number, value.values()))
        return "" if is_valid else "a positive number for each lab, as in { lab1 = 40, lab2 = 60 }"
    if key == "individual":
        is_valid = isinstance(value, list) and all(isinstance(each, str) for each in value)
        return "" if is_valid else 'a list of labs, such as ["lab1"]'
    if key == "drop_lowest":
        return "" if type(value) is int and value >= 0 else "a whole number of labs, unquoted"
    return "" if is_number(value) else "a positive number, unquoted"


def check_names(table: dict[str, Any], record: type, place: str) -> None:
    known = [field.name for field in dataclasses.fields(record)]
    for key in table.keys() - known:
        for section, other in SECTIONS.items():
            if key in vars(other()):
                raise UserError(f"{place}: {key} belongs under the heading [{section}].")
        choices = difflib.get_close_matches(key.lower(), known, n=1) or known
        raise UserError(
            f"{place}: there is no setting {key!r}. Did you mean {' or '.join(choices)}?"
        )


def settings_text(seed: str) -> str:
    """A new course's lofkit.toml, with the defaults shown as comments."""

    def defaults(record: Any) -> str:
        return "".join(f"# {key} = {value}\n" for key, value in vars(record).items())

    return (
        f"format = {FORMAT}\n\n"
        "# The hidden cases come from this seed. Keep it from students.\n"
        f'seed = "{seed}"\n\n'
        '# "none" runs students\' code with all your rights, where the kernel cannot confine it.\n'
        'confinement = "kernel"\n\n'
        f"[limits]\n{defaults(Limits())}\n"
        "# For `lofkit export` with no lab. Without weights, a lab weighs its points.\n"
        "[term]\n# weights = { lab1 = 40, lab2 = 60 }\n# drop_lowest = 0\n\n"
        "# Charged from nbgrader's due dates, and after any `lofkit extend`.\n"
        f"[late]\n{defaults(LatePolicy())}"
    )
