"""Whether a lab's built files are there, and are of its present text."""

import hashlib
import json
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.lofcheck.exercise import Exercises
from lofkit.read.work import cell_points, check_cell
from lofkit.settings import check_format

FORMAT = 1


def build_stamp(master: Path) -> dict[str, Any]:
    """For the metadata of the notebook that is built from `master`."""
    text = master.read_text(encoding="utf-8-sig")
    made_from = hashlib.sha256(text.encode()).hexdigest()[:16]
    return {"format": FORMAT, "lab": master.stem, "made_from": made_from}


def not_built(lab: Lab, cause: str) -> UserError:
    return UserError(f"{cause}. Run `lofkit build {lab.name}`, then this again.")


def require_built(lab: Lab) -> None:
    """Also that source/ and release/ are of one build, and give each step its suite's points."""
    for folder in (lab.source, lab.release):
        for path in (folder / lab.notebook, folder / "lofcheck.json"):
            if not path.is_file():
                raise not_built(lab, f"{path} is missing")
    made_from, points = build_stamp(lab.master)["made_from"], []
    for path in (lab.source / lab.notebook, lab.release / lab.notebook):
        try:
            notebook = json.loads(path.read_bytes())
            stamp = notebook["metadata"]["lofkit"]
            points.append(cell_points(notebook))
        except (ValueError, KeyError, TypeError):
            raise not_built(lab, f"{path} is damaged") from None
        check_format(stamp.get("format"), FORMAT, path)
        if stamp.get("made_from") != made_from:
            raise not_built(lab, f"{lab.master} has changed since {path} was built")
    expected = points[0] | step_points(lab)
    if odd := [name for each in points for name in expected if each.get(name) != expected[name]]:
        raise not_built(
            lab,
            f"The points of {odd[0]} differ between the suite, source/ and release/. Set points "
            f"only in suites/{lab.suite.name} and solutions/{lab.master.name}",
        )


def step_points(lab: Lab) -> dict[str, float]:
    """By check cell, as the suite had them when it was built. Grading compares the suite itself."""
    path = lab.source / "lofcheck.json"
    try:
        exercises = Exercises(path)
        totals = {name: sum(exercises[name].points.values()) for name in exercises.names}
    except (ValueError, KeyError, TypeError):
        raise not_built(lab, f"{path} is damaged") from None
    return {check_cell(name): round(total, 6) for name, total in totals.items()}
