"""A small working lab and suite, to edit into one's own."""

import keyword
import re
import sys
from importlib import resources
from importlib.metadata import packages_distributions
from pathlib import Path

from lofkit.author.material import Material
from lofkit.errors import UserError
from lofkit.files import write_atomically


def write_new_lab(material: Material, name: str) -> list[Path]:
    """The files that were written."""
    # Students' tests import the lab by its name, from beside the checker.
    if not re.fullmatch(r"[A-Za-z]\w{0,50}", name, re.ASCII) or keyword.iskeyword(name):
        raise UserError(
            f"{name!r} cannot name a lab. Start with a letter, and use letters, digits and "
            "underscores, as in lab6 or k_means."
        )
    if name in {*sys.stdlib_module_names, *packages_distributions(), "lofcheck", "test_steps"}:
        raise UserError(f"{name} is the name of a Python module. Try {name}_lab.")
    files = {
        material.suites / f"test_{name}.py": "suite.py.txt",
        material.solutions / f"{name}.py": "lab.py.txt",
    }
    for path in files:
        # Students' computers may not tell letter cases apart.
        for other in path.parent.glob("*.py"):
            if other.name.lower() == path.name.lower():
                raise UserError(f"{other} exists already. Choose another name.")
    for path, template in files.items():
        write_atomically(path, (resources.files(__package__) / "templates" / template).read_bytes())
    return sorted(files)
