"""Marking a submission: pytest runs the hidden suite, in a trusted process called a judge."""
