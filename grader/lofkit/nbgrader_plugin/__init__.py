"""Where nbgrader's commands and Formgrader's buttons hand a lab over to lofkit.

nbgrader's own loop scores a renamed notebook 0, keeps stale scores, and writes another feedback
page than ours. No setting changes that, but nbgrader imports the classes that its settings name.
So importing this package wraps the methods in question, and each wrapper leaves all but a lofkit
course's labs to the original.
"""

from nbconvert.exporters import NotebookExporter
from nbgrader.exchange import default

from lofkit.nbgrader_plugin import commands, formgrader
from lofkit.record.nbgrader_fixes import apply_fixes


class Grader(NotebookExporter):
    """Named in the settings, so that `nbgrader autograde` cannot start without lofkit."""


class Exchange(default.Exchange):  # type: ignore[misc]
    """Named in the settings, since every command and Formgrader look this one up."""


apply_fixes()
commands.install()
formgrader.install()
