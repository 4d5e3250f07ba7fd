"""Keeping a lab's prose true to the metric of its cases."""

from lofkit.steps import Step


def other_metrics(step: Step) -> list[str]:
    """For a suite's WRONG_WORDS: the metrics that this step's public cases do not use."""
    used = {scene.metric for group in step.groups.values() for scene in group.public}
    return [name.title() for name in ("manhattan", "euclidean") if name not in used]
