"""Gives the suites their `student`. Fixtures added here work in grading too."""

from lofkit.author.plain import pytest_addoption, pytest_configure, student

__all__ = ["pytest_addoption", "pytest_configure", "student"]
