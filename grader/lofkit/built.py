"""Whether a lab's built files are there, and are of its present text."""

import hashlib
import json
from pathlib import Path
from typing import Any

from lofkit.course import Lab
from lofkit.errors import UserError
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
    source = lab.source / lab.notebook
    for path in (lab.release / lab.notebook, source, lab.source / "lofcheck.json"):
        if not path.is_file():
            raise not_built(lab, f"{path} is missing")
    try:
        stamp = json.loads(source.read_bytes())["metadata"]["lofkit"]
    except (ValueError, KeyError):
        raise not_built(lab, f"{source} is damaged") from None
    check_format(stamp.get("format"), FORMAT, source)
    if stamp.get("made_from") != build_stamp(lab.master)["made_from"]:
        raise not_built(lab, f"{lab.master} has changed since it was built")
