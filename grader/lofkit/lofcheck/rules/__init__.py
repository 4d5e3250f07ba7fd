"""General causes of failure. They need no stored outputs, and fit any step of any lab.

The rules are grouped by the evidence that they look at:

    behavior.py       the source of the function, and one recorded call
    earlier_steps.py  what it passes to an earlier step
    exceptions/       the exception that it raises
    results/          its results beside the expected ones
    edits/            whether a small change to its code makes every public case pass

`causes.py` decides which of them speaks.
"""
