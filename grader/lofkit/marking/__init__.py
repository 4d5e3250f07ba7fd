"""Marking written answers: rubrics, the markers' files, and who ticked what."""
