"""Check your lab work, instantly and offline.

    lofcheck.check(function)    try a step on the public cases
    lofcheck.hint(function)     the next of three hints
    lofcheck.example(function)  the arguments of the smallest case that you get wrong
    lofcheck.summary()          your progress, and what to do next

Keep lofcheck.py and lofcheck.json in the folder of your notebook.
"""

COMMANDS = ("check", "example", "hint", "my_data", "ready", "summary", "verdict")
