"""How grading differs from a student's computer, in neutral words, by the error that shows it."""

import re

from lofkit.lofcheck.values import Raised

BY_KIND = {
    "PermissionError": "In grading, code can use only its own folder, with the files that were "
    "handed in. It has no network, and cannot start other processes.",
    "ModuleNotFoundError": "In grading, code can import only the libraries that are installed "
    "for the course, and modules that were handed in.",
    "FileNotFoundError": "In grading, a file is found only if it was handed in, and is named by "
    "its path from the notebook's folder.",
}
OTHER_VERSIONS = (
    "This name exists only in other versions than those that grade the lab, which its "
    "requirements.txt lists."
)
# A script does not say which versions ran it, and most of these errors read like a typo's.
VERSIONED_NAMES = re.compile(
    r"\b(was removed|deprecated alias)\b|'DataFrame' .* 'append'|'(trapz|in1d|row_stack|ptp|"
    r"itemset|tostring|simps|cumtrapz|applymap|iteritems|get_cmap|batched|sumprod|fma)'"
)


def limit_behind(error: Raised) -> str:
    if error.kind in ("AttributeError", "ImportError") and VERSIONED_NAMES.search(error.message):
        return OTHER_VERSIONS
    return BY_KIND.get(error.kind, "")
