"""The two comments that enclose a standalone notebook's packed files. They last in any export."""

import re

# Colab shows what follows "@title" in place of the folded code.
FIRST_LINE = "# @title Run this cell, then the next. It unpacks the lab's files."
LAST_LINE = "# End of the lab's files."
END = re.compile(rf"{re.escape(LAST_LINE)}\r?\n?")


def without_payload(code: str) -> str:
    """A cell or a script without that block, which is not the student's work."""
    first, *rest = code.split(FIRST_LINE)
    ends = [END.search(part) for part in rest]
    pairs = zip(rest, ends, strict=True)
    return first + "".join(part[end.end() :] if end else FIRST_LINE + part for part, end in pairs)
