def outcome(result):
    """The status and the steps that lost marks."""
    return result.status, [step.name for step in result.steps if step.score != step.points]


def why(result):
    return [result.reason, *(s.feedback.text() for s in result.steps if s.score != s.points)]


def student_reads(result):
    return "\n".join([*result.student_notes, *(step.feedback.text() for step in result.steps)])


FULL = ("graded", [])
