"""Saving results in their three places: the gradebook, the graded notebook and the result file."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.nbgrader_settings import nbgrader_config
from lofkit.read.work import load_template
from lofkit.record.database import open_gradebook
from lofkit.record.gradebook import Recorder, ResultChange
from lofkit.record.notebook import graded_notebook
from lofkit.record.result import Result, save_result
from lofkit.timestamps import copy_exchange_files


@dataclass(frozen=True)
class ResultStore:
    """`saved` is kept up to date with each student's result."""

    lab: Lab
    recorder: Recorder
    saved: dict[str, Result]

    def save(self, results: list[Result]) -> None:
        """The result file comes last: until it is written, a rerun redoes it all."""
        self.recorder.record([ResultChange(new, self.saved.get(new.student)) for new in results])
        for result in results:
            notebook = self.lab.autograded(result.student)
            if result != self.saved.get(result.student) or not notebook.exists():
                write_atomically(notebook, graded_notebook(self.recorder.template, result))
                save_result(self.lab.result(result.student), result)
            copy_exchange_files(self.lab.submitted(result.student), notebook.parent)
            self.saved[result.student] = result


@contextlib.contextmanager
def open_store(lab: Lab, saved: dict[str, Result], overrides: Any = None) -> Iterator[ResultStore]:
    config = nbgrader_config(lab.course)
    config.merge(overrides or {})
    with open_gradebook(lab.course, config) as gradebook:
        yield ResultStore(lab, Recorder(gradebook, config, lab, load_template(lab.release)), saved)
