"""`lofkit mark --take`: from the markers' files into the gradebook."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten

from lofkit.course import Lab
from lofkit.errors import UserError
from lofkit.marking.answers import Answer, AnswerIndex
from lofkit.marking.marks import Mark, Place, Record, save_records
from lofkit.marking.progress import Progress, places
from lofkit.marking.rubric import Rubric
from lofkit.marking.saved import SavedMark, read_saved
from lofkit.record.hand_marks import HandMark, write_hand_marks
from lofkit.text import counted, number


@dataclass
class Outcome:
    """`replaced` and `kept` word each case where a file's mark differs from the one in place."""

    taken: dict[Place, Record] = field(default_factory=dict)
    unchanged: int = 0
    superseded: int = 0
    replaced: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    disputed: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)


def take(lab: Lab, files: Sequence[Path], *, overwrite: bool = False) -> Outcome:
    """Nothing is written until every file has been read and found sound."""
    with lab.course.lock():
        progress, outcome = Progress(lab), Outcome()
        for answer, rows in latest_marks(files, progress, outcome).items():
            for place in places(answer):
                settle(place, rows, progress, outcome, overwrite)
        marks = [
            HandMark(*place, record.score, merged_comment(place, record, progress))
            for place, record in outcome.taken.items()
            if not record.mark.passed
        ]
        if outcome.taken:  # the gradebook first: if we stop in between, taking again completes it
            write_hand_marks(lab, marks)
            save_records(lab, progress.records | outcome.taken)
    return outcome


def latest_marks(
    files: Sequence[Path], progress: Progress, outcome: Outcome
) -> dict[Answer, list[SavedMark]]:
    """For each answer, the last word of each marker."""
    index = AnswerIndex(progress.answers)
    found: defaultdict[Answer, list[SavedMark]] = defaultdict(list)
    for path in files:
        rows = read_saved(path, progress)
        answers = [index.find(row.key) for row in rows]
        if rows and not any(answers):
            lab = progress.lab.name
            advice = (
                f"Run `lofkit grade {lab}` first."
                if progress.not_graded()
                else f"Run `lofkit mark {lab}` for new pages."
            )
            raise UserError(
                f"{path} marks no answer that {lab} has now: it is from another course, or the "
                f"work has changed since. Nothing was taken. {advice}"
            )
        for row, answer in zip(rows, answers, strict=True):
            if answer:
                found[answer].append(row)
            else:
                outcome.unmatched.append(row.where)
    return {answer: last_words(rows) for answer, rows in found.items()}


def last_words(rows: list[SavedMark]) -> list[SavedMark]:
    """A mark settles an answer that someone else passed on."""
    latest = [
        a for a in rows if not any(b.marker == a.marker and b.changed > a.changed for b in rows)
    ]
    return [row for row in latest if not row.mark.passed] or latest[-1:]


def settle(
    place: Place, rows: list[SavedMark], progress: Progress, outcome: Outcome, overwrite: bool
) -> None:
    """Take one student's mark, or say why not."""
    row, rubric = rows[0], progress.rubrics[place[1]]
    old, score = progress.record(place), progress.score(place)
    is_marked = progress.is_marked(place)
    is_own = old is not None and old.marker == row.marker
    said = " and ".join(f"{each.marker} gives {worded(each.mark, rubric)}" for each in rows)
    case = f"{place[0]}, {place[1]}: {said}"
    if any(other.mark != row.mark for other in rows):
        outcome.disputed.append(case)
        return
    if old and row.mark == old.mark and (is_marked or row.mark.passed):
        outcome.unchanged += 1
        return
    if old and row.changed < old.changed and (row.mark.passed or (is_own and not overwrite)):
        outcome.superseded += 1
        return
    new = score if row.mark.passed else checked_score(row, progress)
    if score is not None:
        given = f"{worded(old.mark, rubric)} from {old.marker}" if old else number(score)
        case += f", and the gradebook had {given}"
    if is_marked and (old or new != score or row.mark.passed):
        is_revision = old and is_own and row.changed > old.changed
        completes = old and old.mark.unjudged(rubric) and not row.mark.unjudged(rubric)
        if row.mark.passed or not (overwrite or is_revision or completes):
            outcome.kept.append(case)
            return
        outcome.replaced.append(case)
    elif new != score and score is not None:
        outcome.replaced.append(f"{case} for an earlier answer")
    answer = progress.answer_at[place].digest
    outcome.taken[place] = Record(row.mark, row.marker, row.changed, answer, new)


def checked_score(row: SavedMark, progress: Progress) -> float:
    score, most = row.mark.score(progress.rubrics[row.question]), progress.points[row.question]
    if not 0 <= score <= most:
        raise UserError(
            f"{row.where} comes to {number(score)}, and {row.question} takes 0 to {number(most)}. "
            "Correct its points_added. Nothing was taken."
        )
    return score


def worded(mark: Mark, rubric: Rubric) -> str:
    score = "it to you" if mark.passed else number(mark.score(rubric))
    items = f" ({' '.join(sorted(mark.earned))})" if mark.earned else ""
    return score + items + (f' "{shorten(mark.comment, 50)}"' if mark.comment else "")


def merged_comment(place: Place, new: Record, progress: Progress) -> str:
    """A marker's comment replaces a marker's, and joins one that was typed in Formgrader."""
    comment, old = progress.comment(place), progress.records.get(place)
    if old and not old.mark.passed:
        comment = comment.replace(old.mark.comment, "", 1).strip()
    return comment if new.mark.comment in comment else f"{comment}\n{new.mark.comment}".strip()


def summary(outcome: Outcome) -> Iterator[str]:
    markers = Counter(each.marker for each in outcome.taken.values() if not each.mark.passed)
    shares = ", ".join(f"{count} from {marker}" for marker, count in sorted(markers.items()))
    yield f"Took {counted(markers.total(), 'mark')}{f': {shares}' if shares else ''}."
    if outcome.unchanged:
        yield f"Taken before: {outcome.unchanged}."
    if outcome.superseded:
        yield f"Left out, since a later mark is in place: {outcome.superseded}."
    for heading, cases in [
        ("Replaced", outcome.replaced),
        ("NOT taken, since another mark is in place. To replace it, add --overwrite", outcome.kept),
        ("NOT taken, since files disagree. Take the right one alone", outcome.disputed),
        ("NOT taken, since the answer has changed or waits for `lofkit grade`", outcome.unmatched),
    ]:
        if cases:
            yield f"{heading}:"
            yield from ("  " + "".join(filter(str.isprintable, case)) for case in cases)
