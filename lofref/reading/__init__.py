"""Points from CSV, TSV and xlsx files, as people save them.

What can be read in two ways is refused with the option that settles it, and what is skipped is
named in `PointTable.notes`.
"""

from lofref.reading.table import PointTable, read_table

__all__ = ["PointTable", "read_table"]
