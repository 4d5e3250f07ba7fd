"""Where each of a student's cells belongs in a fresh copy of the released notebook."""

from dataclasses import dataclass

from lofkit.read.formats import RawCell
from lofkit.read.outline import NO_ANSWER, Outline, bare
from lofkit.read.program import attempts
from lofkit.read.work import Cell, Statement

# A shorter line, such as "$$", may be the student's own though the released notebook has it too.
TELLING_LENGTH = 12


@dataclass(frozen=True)
class Layout:
    """`cells` holds all but the written `answers`. `stray_prose` may be an answer out of place."""

    cells: list[Cell]
    answers: dict[str, str]
    stray_prose: bool


def lay_out(
    cells: list[RawCell], statements: list[tuple[Statement, ...]], outline: Outline
) -> Layout:
    homes = step_homes(statements, outline)
    labels = [next(filter(None, map(outline.places.get, cell.labels)), "") for cell in cells]
    answers, answer_cells = labeled_answers(cells, labels, homes, outline)
    placed: list[Cell] = []
    loose: dict[str, list[str]] = {}
    place, stray_prose = outline.first, False
    for index, cell in enumerate(cells):
        text = cell.source.strip()
        if index in homes:
            first, *others = homes[index]
            place = outline.places[first]
            placed.append(Cell("code", cell.source, place))
            pointer = f"# Your answer is in the same cell as {first}."
            placed += [Cell("code", pointer, outline.places[step]) for step in others]
            continue
        place = outline.by_source.get(text) or labels[index] or place
        if index in answer_cells or text in outline.by_source:
            continue
        # Follow the released text line by line, for cells may have been merged or exported.
        is_prose = cell.kind != "code" or not any(p.code or p.writes for p in statements[index])
        is_prose &= not any(label.startswith("given-") for label in cell.labels) or bool(
            labels[index]
        )
        has_more = False
        for line in cell.source.replace(NO_ANSWER, "").split("\n"):
            key, question = bare(line), outline.prompts.get(place)
            is_released = not key or key in outline.by_line
            if is_released and len(key) >= TELLING_LENGTH:
                place = outline.by_line[key] or place
            elif is_prose and question and question not in answers:
                if not is_released or question in loose:
                    loose.setdefault(question, []).append(line)
            elif not is_released:
                has_more = True
        if (question := outline.prompts.get(place)) and question in loose:
            loose[question].append("")
        if has_more:
            # After a prompt, it would come between the question and its answer.
            after = outline.places[question] if question else place
            placed.append(Cell(cell.kind, cell.source, after, added=True))
            stray_prose |= cell.kind != "code"
    answers |= {question: "\n".join(lines).strip() for question, lines in loose.items()}
    return Layout(placed, answers, stray_prose)


def step_homes(statements: list[tuple[Statement, ...]], outline: Outline) -> dict[int, list[str]]:
    """The cells that hold the definitions that count, with their steps."""
    cell_of = {id(statement): index for index, cell in enumerate(statements) for statement in cell}
    counted = attempts((statement for cell in statements for statement in cell), outline.steps)
    homes: dict[int, list[str]] = {}
    for step in filter(counted.__contains__, outline.steps):
        homes.setdefault(cell_of[id(counted[step])], []).append(step)
    return homes


def labeled_answers(
    cells: list[RawCell], labels: list[str], homes: dict[int, list[str]], outline: Outline
) -> tuple[dict[str, str], set[int]]:
    """The written answers whose cells kept their ids, and the positions of those cells."""
    questions = {outline.places[question]: question for question in outline.questions}
    parts: dict[str, dict[str, None]] = {}
    used = set()
    for index, (cell, label) in enumerate(zip(cells, labels, strict=True)):
        if label in questions and index not in homes:
            used.add(index)
            text = cell.source.replace(NO_ANSWER, "").strip()
            if text.strip("# \t\n") and text not in outline.by_source:
                parts.setdefault(questions[label], {})[text] = None
    return {question: "\n\n".join(texts) for question, texts in parts.items()}, used
