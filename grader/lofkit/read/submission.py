"""From a submission's folder to its work. Nothing here runs a student's code."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from lofkit.read.candidate import Candidate, OtherWork, candidate_of, read_candidate
from lofkit.read.formats import notebook_cells, script_text
from lofkit.read.gather import MB, File, digest, gather
from lofkit.read.outline import outline_of
from lofkit.read.program import attempts, statements_to_run, written_files
from lofkit.read.statements import ParsedStatement, parse_statements
from lofkit.read.work import Cell, Template, Unreadable, Work
from lofkit.settings import Limits

__all__ = ["digest", "read_notebook", "read_submission"]

PLAIN_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
MAX_CANDIDATES = 20


@dataclass
class Findings:
    """`damaged` files claim to be the lab. `foreign` ones, such as PDFs, only might hold it."""

    candidates: list[Candidate] = field(default_factory=list)
    modules: dict[str, bytes] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)


def read_submission(folder: Path, template: Template, limits: Limits) -> Work:
    support = template.released_files.keys() - {f"{template.lab}.py", f"{template.lab}.ipynb"}
    found = sort_files(gather(folder, limits.submission_mb, support), template, limits)
    problems = found.damaged + found.foreign
    if not found.candidates or (
        problems and all(candidate.is_blank for candidate in found.candidates)
    ):
        untouched = ["The rest is as it was released."] if found.candidates else []
        reason = " ".join(problems[:3] + untouched) or "No notebook or Python file was handed in."
        raise Unreadable(reason)
    chosen, *others = ranked(found.candidates, template)
    notes = [
        f"{other.path} holds different work from {chosen.path}, which was graded."
        for other in others
        if differs(other, chosen)
    ]
    notes += (found.damaged if chosen.attempts else problems)[:3]
    return work_of(chosen, others, found.modules, notes, template)


def read_notebook(notebook: dict[str, Any], template: Template) -> Work:
    path = PurePosixPath(f"{template.lab}.ipynb")
    try:
        candidate = candidate_of(path, notebook_cells(notebook), template, Limits.code_mb)
    except Unreadable as error:
        raise Unreadable(f"The notebook {error}.") from None
    return work_of(candidate, [], {}, [], template)


def sort_files(files: list[File], template: Template, limits: Limits) -> Findings:
    found = Findings()
    own_script = f"{template.lab}.py"
    room = limits.code_mb * MB
    # The files nearest the top come first, and win where two modules have one name.
    for file in sorted(
        files, key=lambda file: (file.path.name == own_script, len(file.path.parts))
    ):
        name, content = file.path.name, file.content
        # The script that came with the notebook is slow to read, and has nothing to add.
        if name == own_script and content == template.released_files.get(name) and found.candidates:
            continue
        is_claim = file.path.suffix.lower() in (".ipynb", ".zip") or name == own_script
        if content is None:
            (found.damaged if is_claim else found.foreign).append(f"{file.path} {file.problem}.")
            continue
        if name.endswith(".py") and name not in found.modules and len(content) <= room:
            found.modules[name] = content
            room -= len(content)
        try:
            candidate = read_candidate(file.path, content, template, limits.code_mb)
        except Unreadable as error:
            kind = found.foreign if isinstance(error, OtherWork) else found.damaged
            kind.append(f"{file.path} {error}.")
            continue
        if candidate:
            found.candidates.append(candidate)
        else:
            what = f"has none of the functions of {template.lab}" if content else "is empty"
            found.foreign.append(f"{file.path} {what}.")
        if len(found.candidates) + len(found.damaged) > MAX_CANDIDATES:
            raise Unreadable(f"There are over {MAX_CANDIDATES} notebooks. Hand in just one.")
    return found


def imports(candidate: Candidate, module: Candidate) -> bool:
    name = module.path.stem
    return (
        module.is_script
        and module is not candidate
        and any(
            name in statement.uses and "import" in statement.text
            for statement in candidate.statements
        )
    )


def ranked(candidates: list[Candidate], template: Template) -> list[Candidate]:
    """The fullest attempt first. A module that another file imports is part of that file."""

    def merit(candidate: Candidate) -> tuple[int, ...]:
        parts = [candidate, *(module for module in candidates if imports(candidate, module))]
        return (
            len({step for part in parts for step in part.attempts}),
            len(parts),
            candidate.path.stem.lower() == template.lab.lower(),
            not candidate.is_script,
            len(candidate.layout.answers),
        )

    return sorted(candidates, key=merit, reverse=True)


def differs(other: Candidate, chosen: Candidate) -> bool:
    """Whether `other` has work that grading `chosen` passes over. An export of it has none."""

    def functions(candidate: Candidate) -> dict[str, str]:
        defined = (p for p in candidate.statements if p.text.startswith("def ") and not p.is_stub)
        last = {
            name: statement for statement in defined for name in statement.binds
        } | candidate.attempts
        return {name: statement.text for name, statement in last.items()}

    def same(first: str, second: str) -> bool:
        return first.replace("#", " ").split() == second.replace("#", " ").split()

    if other.is_blank or imports(chosen, other):
        return False
    ours, answers = functions(chosen), chosen.layout.answers
    return any(ours.get(name) != text for name, text in functions(other).items()) or any(
        not same(text, answers.get(question, text))
        for question, text in other.layout.answers.items()
    )


def work_of(
    chosen: Candidate,
    others: list[Candidate],
    modules: dict[str, bytes],
    notes: list[str],
    template: Template,
) -> Work:
    outline = outline_of(template)
    own = {name: code for name, code in modules.items() if name != chosen.path.name}
    own |= written_files(chosen.statements)
    files = {name: content for name, content in own.items() if PLAIN_NAME.fullmatch(name)}
    for name, content in template.released_files.items():
        if name.endswith(".csv"):
            files[name] = content
        elif name != f"{template.lab}.py":
            files.pop(name, None)
    counted = attempts(starred(chosen, files) + chosen.statements, template.steps)

    answers: dict[str, str] = {}
    for candidate in (chosen, *others):
        answers = candidate.layout.answers | answers
    cells = chosen.layout.cells + [
        Cell("markdown", text, outline.places[question]) for question, text in answers.items()
    ]
    cells += [
        Cell("code", f"# {name}\n{script_text(content)}", outline.first, added=True)
        for name, content in files.items()
        if modules.get(name) is content and any(name[:-3] in p.uses for p in chosen.statements)
    ]
    unanswered = [question for question in template.questions if question not in answers]
    if unanswered and any(candidate.layout.stray_prose for candidate in (chosen, *others)):
        notes = [*notes, f"Text in an added cell may be the answer to {', '.join(unanswered)}."]
    if any("(attachment:" in text for text in answers.values()):
        notes = [*notes, "A written answer has a pasted picture. See it in the submitted file."]
    return Work(
        statements_to_run(chosen.statements, outline),
        cells,
        frozenset(counted),
        files,
        {step: statement.error for step, statement in counted.items() if statement.error},
        notes,
    )


def starred(candidate: Candidate, files: dict[str, bytes]) -> list[ParsedStatement]:
    """The statements of the student's own modules that `from module import *` brings in."""
    names = dict.fromkeys(
        f"{statement.star_import}.py" for statement in candidate.statements if statement.star_import
    )
    texts = (script_text(files[name]) for name in names if name in files)
    return [statement for text in texts for statement in parse_statements(text, "<module>")]
