"""Points from CSV, TSV and xlsx files, as people save them.

`grid` has pandas cut the file into cells, `header` finds where the data starts, `table` decides
what each column is, and `numbers` parses the coordinates. What can be read in two ways is refused
with the option that settles it, and what is skipped is named in `PointTable.notes`.
"""

from lofref.reading.table import PointTable, read_table

__all__ = ["PointTable", "read_table"]
