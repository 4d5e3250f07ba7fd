"""From a submission's folder to its work. Nothing here runs a student's code."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from lofkit.read.assemble import work_of
from lofkit.read.attached import COPY_NUMBER, composed
from lofkit.read.candidate import Candidate, OtherWork, candidate_of, read_candidate
from lofkit.read.formats import notebook_cells
from lofkit.read.gather import ARCHIVE, File, gather
from lofkit.read.older import build_of
from lofkit.read.work import Template, Unreadable, Work
from lofkit.settings import Limits

MAX_CANDIDATES = 20


@dataclass
class Findings:
    """`damaged` files claim to be the lab. `foreign` ones, such as PDFs, only might hold it."""

    candidates: list[Candidate] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)


def read_submission(folder: Path, template: Template, limits: Limits) -> Work:
    support = template.released_files.keys() - {f"{template.lab}.py", f"{template.lab}.ipynb"}
    files = gather(folder, limits.submission_mb, support)
    # The files nearest the top come first, and win where two have one name.
    files.sort(key=lambda file: (file.path.name == f"{template.lab}.py", len(file.path.parts)))
    found = sort_files(files, template, limits)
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
    return work_of(chosen, others, files, notes, template, limits)


def read_notebook(notebook: dict[str, Any], template: Template) -> Work:
    path = PurePosixPath(f"{template.lab}.ipynb")
    try:
        candidate = candidate_of(
            path, notebook_cells(notebook), template, Limits.code_mb, build=build_of(notebook)
        )
    except Unreadable as error:
        raise Unreadable(f"The notebook {error}.") from None
    return work_of(candidate, [], [], [], template, Limits())


def sort_files(files: list[File], template: Template, limits: Limits) -> Findings:
    found = Findings()
    own_script = f"{template.lab}.py"
    for file in files:
        name, content = file.path.name, file.content
        # The script that came with the notebook is slow to read, and has nothing to add.
        if name == own_script and content == template.released_files.get(name) and found.candidates:
            continue
        if content is None:
            is_claim = name.lower().endswith(".ipynb") or ARCHIVE.search(name) or name == own_script
            if file.problem:
                kind = found.damaged if is_claim else found.foreign
                kind.append(f"{file.path} {file.problem}.")
            continue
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
    name = COPY_NUMBER.sub("", composed(module.path.name)).rpartition(".")[0]
    return (
        (module.is_script or module.path.stem != candidate.path.stem)
        and module is not candidate
        and any(name in each.split(".") for s in candidate.statements for each in s.imports)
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
