"""Storing results: as files, in the graded notebook and in the gradebook."""
