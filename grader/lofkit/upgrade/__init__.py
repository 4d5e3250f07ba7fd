"""Bringing the installed kit's labs and suites into a course."""
