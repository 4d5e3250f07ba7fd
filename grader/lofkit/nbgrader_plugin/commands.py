"""nbgrader's commands, as they act on a lab."""

import contextlib
import fnmatch
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from nbgrader.converters import (
    Autograde,
    GenerateAssignment,
    GenerateFeedback,
    NbGraderException,
)
from nbgrader.exchange import ExchangeError, default

from lofkit.built import require_built
from lofkit.course import Course, Lab
from lofkit.errors import UserError
from lofkit.platforms.attempts import earlier_attempts, shelve
from lofkit.record.nbgrader_fixes import wrap
from lofkit.timestamps import read_secret

REFUSAL = "lofkit: "


def find_course(folders: Any) -> Course | None:
    root = Path(folders.root)
    return Course.open(root) if (root / "lofkit.toml").exists() else None


def chosen_labs(folders: Any) -> list[Lab]:
    """What is left of a dropped lab is refused, and never given to nbgrader's own loop."""
    if (course := find_course(folders)) is None:
        return []
    built = {path.parent.name for path in course.root.glob("source/*/lofcheck.json")}
    handed_in = {name for name in built if Lab(course, name).students()}
    names = sorted({*course.lab_names(), *handed_in, *(built & {folders.assignment_id})})
    labs = [course.lab(name) for name in fnmatch.filter(names, folders.assignment_id)]
    for lab in labs:
        path = Path(folders.format_path(folders.submitted_directory, "x", lab.name))
        if path.resolve() != lab.submitted("x").resolve():
            raise UserError("lofkit needs nbgrader's default folders. Unset the others.")
    return labs


def named_lab(folders: Any) -> list[Lab]:
    """For the exchange, which takes one assignment by its name."""
    return [lab for lab in chosen_labs(folders) if lab.name == folders.assignment_id]


def is_chosen(folders: Any, *ids: str) -> bool:
    """Whether the command is for a student, who may have several ids."""
    pattern, excluded = folders.student_id or "*", folders.student_id_exclude.split(",")
    is_asked = any(id == pattern or fnmatch.fnmatchcase(id, pattern) for id in ids)
    return is_asked and not set(ids) & set(excluded)


@contextlib.contextmanager
def refusing(app: Any, exception: type[Exception]) -> Iterator[None]:
    """Turn our errors into the kind that nbgrader's command exits on without a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        app.log.error("%s", error)
        raise exception(f"{REFUSAL}{error}") from None


def taking_labs(act: Callable[[Lab, Any], None]) -> Callable[[Any, Any], None]:
    """A converter's `start` that gives the labs to `act`, and other assignments to nbgrader."""

    def start(stock: Any, converter: Any) -> None:
        folders = converter.coursedir
        with refusing(converter, NbGraderException):
            labs = chosen_labs(folders)
            names = [lab.name for lab in labs]
            is_one_lab = folders.assignment_id in names
            for lab in labs:
                if is_one_lab or lab.students():
                    act(lab, converter)
        if is_one_lab:
            return
        stock_loop = converter.convert_notebooks

        def convert_others() -> None:
            found = converter.assignments.items()
            converter.assignments = {p: each for p, each in found if Path(p).name not in names}
            stock_loop()

        converter.convert_notebooks = convert_others
        stock(converter)

    return start


def autograde(lab: Lab, converter: Any) -> None:
    from lofkit.grade import grade

    students = [student for student in lab.students() if is_chosen(converter.coursedir, student)]
    if not students:
        raise UserError(f"Nothing is in {lab.submitted(converter.coursedir.student_id)}.")
    run = grade(lab, students, force=converter.force, overrides=converter.config)
    converter.log.info("%s", run.summary())
    if run.has_faults:
        raise UserError("Some submissions were left ungraded by a fault of ours.")


def generate_feedback(lab: Lab, converter: Any) -> None:
    from lofkit.nbgrader_plugin.feedback import write_pages

    write_pages(lab, lambda *ids: is_chosen(converter.coursedir, *ids), converter.log)


def release_feedback(stock: Any, exchange: Any) -> None:
    from lofkit.nbgrader_plugin.feedback import release_pages

    folders = exchange.coursedir
    with refusing(exchange, ExchangeError):
        labs = named_lab(folders)
        for lab in labs:
            target = Path(exchange.dest_path)
            release_pages(lab, lambda *ids: is_chosen(folders, *ids), target, exchange.log)
    if not labs:
        stock(exchange)


def collect(stock: Any, exchange: Any) -> None:
    """nbgrader would delete work that came by mail, and put back the attempt that it replaced."""
    with refusing(exchange, ExchangeError):
        for lab in named_lab(exchange.coursedir):
            records = []
            for record in exchange.src_records:
                student, arrived = (
                    record["username"],
                    Path(exchange.inbound_path, record["filename"]),
                )
                if (present := lab.submitted(student)).exists():
                    secret = read_secret(arrived)
                    if secret and secret in map(
                        read_secret, [present, *earlier_attempts(lab, student)]
                    ):
                        continue
                    if secret and not read_secret(present):
                        kept = shelve(lab, student)
                        exchange.log.warning("%s submitted again. Earlier work: %s", student, kept)
                records.append(record)
            if exchange.src_records and not records:
                exchange.log.info("Nothing new to collect.")
                return
            exchange.src_records = records
    stock(exchange)


def if_built(exception: type[Exception]) -> Callable[[Any, Any], None]:
    """Students get only what `lofkit build` made of a lab's present text."""

    def start(stock: Any, app: Any) -> None:
        if app.parent:  # `lofkit build` itself has none
            with refusing(app, exception):
                for lab in chosen_labs(app.coursedir):
                    require_built(lab)
        stock(app)

    return start


def install() -> None:
    wrap(Autograde, "start", taking_labs(autograde))
    wrap(GenerateFeedback, "start", taking_labs(generate_feedback))
    wrap(GenerateAssignment, "start", if_built(NbGraderException))
    wrap(default.ExchangeReleaseAssignment, "start", if_built(ExchangeError))
    wrap(default.ExchangeCollect, "copy_files", collect)
    wrap(default.ExchangeReleaseFeedback, "copy_files", release_feedback)
