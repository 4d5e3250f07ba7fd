"""A released lab as one notebook, which carries its checker and data in a folded cell."""

import base64
import io
import json
import zipfile
from pathlib import Path

from lofkit.course import Lab
from lofkit.files import write_atomically
from lofkit.payload import FIRST_LINE, LAST_LINE

OLDEST_PYTHON = (3, 11)
# Any Python must be able to parse this. The checker goes into a folder of its own, so that two
# labs can share the notebook's. The packed line stays far from any line that a traceback shows.
SET_UP = """\
def _unpack():
    packed = "{packed}"
    import atexit
    import base64
    import io
    import os
    import shutil
    import sys
    import tempfile
    import zipfile

    if sys.version_info < {oldest}:
        raise RuntimeError(
            "This lab needs Python {oldest[0]}.{oldest[1]} or later, and this is %d.%d. "
            "Choose a newer kernel, or use Colab." % sys.version_info[:2]
        )
    checker = tempfile.mkdtemp(prefix="lofcheck-")
    atexit.register(shutil.rmtree, checker, True)
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as files:
        for name in files.namelist():
            if name.startswith("lofcheck."):
                files.extract(name, checker)
            elif not os.path.exists(name):
                files.extract(name)
    sys.path.insert(0, checker)
    sys.modules.pop("lofcheck", None)
    print("The lab's files are ready.")


_unpack()
del _unpack
"""
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}, "editable": False}


def packed_files(lab: Lab) -> str:
    """All that is released, but for the notebook and the editor route."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(lab.release.rglob("*")):
            name = path.relative_to(lab.release)
            is_litter = any(part.startswith((".", "__pycache__")) for part in name.parts)
            is_lab = str(name) in (lab.notebook, f"{lab.name}.py", "test_steps.py")
            if path.is_file() and not (is_litter or is_lab):
                entry = zipfile.ZipInfo(name.as_posix())  # with a fixed date
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)
    return base64.b64encode(content.getvalue()).decode()


def standalone_path(lab: Lab) -> Path:
    return lab.course.root / "standalone" / lab.notebook


def write_standalone(lab: Lab) -> Path:
    notebook = json.loads((lab.release / lab.notebook).read_bytes())
    code = SET_UP.format(packed=packed_files(lab), oldest=OLDEST_PYTHON)
    source = f"{FIRST_LINE}\n{code}{LAST_LINE}".splitlines(keepends=True)
    cell = {"cell_type": "code", "id": "lab-files", "metadata": FOLDED, "source": source}
    kinds = [each["cell_type"] for each in notebook["cells"]]
    notebook["cells"].insert(kinds.index("code"), cell | {"execution_count": None, "outputs": []})
    path = standalone_path(lab)
    write_atomically(path, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")
    return path
