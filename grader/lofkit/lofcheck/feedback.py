"""What a student reads about one step, as text or HTML."""

from __future__ import annotations

import base64
import html
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .calls import Caller
from .causes import MAX_TEXT, diagnose, no_code
from .exercise import Case, Exercise
from .pictures import drawing_svg, sketch_svg
from .rules.rule import Cause
from .trials import Trial, all_right, not_started
from .values import Axes, Drawing
from .wording import listing, literal_text, shortened

COLORS = {"passed": "#009e73", "failed": "#d55e00", "not started": "#888888"}
MAX_PRINTED_LINES = 12


@dataclass(frozen=True)
class Feedback:
    """`state` is a key of COLORS. `pictures` maps captions to SVG.

    `mistake` is the id of the cause, and `cause` completes "code that ...".
    """

    state: str
    headline: str
    evidence: str = ""
    advice: str = ""
    mistake: str = ""
    pictures: dict[str, str] = field(default_factory=dict)
    cause: str = ""

    def text(self) -> str:
        return "\n".join(part for part in (self.headline, self.evidence, self.advice) if part)

    def html(self) -> str:
        parts = [paragraph(self.headline, "font-weight:bold"), *paragraphs(self.evidence)]
        for caption, picture in self.pictures.items():
            source = f"data:image/svg+xml;base64,{base64.b64encode(picture.encode()).decode()}"
            parts.append(
                f'<img alt="{html.escape(caption)}" style="max-width:100%" src="{source}">'
            )
            parts.append(paragraph(caption, "font-size:85%;opacity:.75;margin-top:0"))
        parts.extend(paragraphs(self.advice))
        frame = f"border-left:4px solid {COLORS[self.state]};padding:.1em .8em;max-width:48em"
        return f'<div style="{frame};font-family:sans-serif">{"".join(parts)}</div>'


def paragraph(text: str, style: str = "") -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
    return f'<div style="white-space:pre-wrap;margin:.3em 0;{style}">{text}</div>'


def paragraphs(text: str) -> Iterator[str]:
    """Indented lines are code or tables. They stay in line, and scroll if they must."""
    for is_code, lines in itertools.groupby(text.splitlines(), lambda line: line.startswith("  ")):
        if is_code:
            style = "white-space:pre;overflow-x:auto;font-family:monospace;margin:.3em 0"
            yield '<div style="{}">{}</div>'.format(style, html.escape("\n".join(lines)))
        else:
            yield from map(paragraph, lines)


def headline(step: str, groups: Mapping[str, bool]) -> str:
    passed = [group for group, ok in groups.items() if ok]
    failed = [group for group, ok in groups.items() if not ok]
    if not failed:
        return f"{step}: all cases pass."
    if not passed:
        return f"{step}: not right yet."
    words = {"ordinary": "ordinary cases", "edges": "edge cases"}
    passed, failed = ([words.get(group, group) for group in each] for each in (passed, failed))
    return f"{step}: {listing(passed)} pass, {listing(failed)} do not."


def group_verdicts(exercise: Exercise, trials: Sequence[Trial]) -> dict[str, bool]:
    """Without the groups that may yet fail, on large cases that were not tried."""
    passed = {id(trial.case): not trial.miss for trial in trials}
    outcomes = {
        group: {passed.get(id(case)) for case in (*cases, *exercise.large.get(group, ()))}
        for group, cases in exercise.cases.items()
    }
    return {name: False not in each for name, each in outcomes.items() if each != {True, None}}


def own_plot(result: object) -> dict[str, str]:
    picture = drawing_svg(result) if isinstance(result, Drawing) else ""
    return {"Your plot: the places and colors of its markers.": picture} if picture else {}


def sketch_of(case: Case, row: int | None) -> dict[str, str]:
    row = row if row is not None and row < len(case.names) else None
    picture = sketch_svg(case.sketch, case.names, row) if case.sketch else ""
    focus = "" if row is None else f", with {case.names[row]} ringed"
    return {f"The points{focus}.": picture} if picture else {}


def input_text(exercise: Exercise, case: Case) -> str:
    """A story that names the rows tells the input better than the arguments would."""
    if case.story and case.names:
        return case.story
    names = [*exercise.parameters, *[""] * len(case.arguments)]
    lines = [
        f"  {name or f'argument {place}'} = {literal_text(argument)}"
        for place, (name, argument) in enumerate(zip(names, case.arguments), start=1)
        if not isinstance(argument, Axes)
    ]
    return "\n".join([case.story or "With this input:", *lines]) if lines else case.story


def printed_text(printed: str) -> str:
    lines = [f"  {shortened(line, 160)}" for line in printed.splitlines()]
    more = ["  ..."] if len(lines) > MAX_PRINTED_LINES else []
    return "\n".join(["Your function printed:", *lines[:MAX_PRINTED_LINES], *more]) if lines else ""


def explain(exercise: Exercise, trials: Sequence[Trial], caller: Caller = no_code) -> Feedback:
    """Word the results of a step's public cases: the evidence first, then one question."""
    name = exercise.name
    if all_right(trials):
        if exercise.form_only:
            advice = "Only the form is checked here. The values are judged when you hand in."
            return Feedback("passed", f"{name}: your answer has the right form.", advice=advice)
        return Feedback("passed", f"{name}: all {len(trials)} public cases pass.")
    found = diagnose(caller, exercise, trials)
    trial, cause = found.trial, found.cause or Cause("", "", "")
    if not_started(trials) and not found.cause:
        advice = f'Write the function and run its cell. Stuck? Try lofcheck.hint("{name}").'
        return Feedback("not started", f"{name}: not started.", advice=advice)
    assert trial.miss
    case, row = trial.case, trial.miss.row
    parts = (
        input_text(exercise, case),
        printed_text(found.inspection.printed),
        "The result:" if case.arguments and trial.miss.text.startswith("  ") else "",
        trial.miss.text,
        found.inspection.crash[:MAX_TEXT] if cause.id != "stub-left" else "",
        case.facts[row] if row is not None and row < len(case.facts) else "",
    )
    evidence = "\n".join(filter(None, parts))
    pictures = {**sketch_of(case, row), **own_plot(trial.result)}
    title = headline(name, group_verdicts(exercise, trials))
    return Feedback("failed", title, evidence, cause.text, cause.id, pictures, cause.does)
