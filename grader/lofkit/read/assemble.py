"""Putting the chosen notebook or script, and what came with it, together as the work."""

import base64
import contextlib
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace

from lofkit.read.attached import (
    attached_files,
    imported_modules,
    module_path,
    module_statements,
    with_picture_files,
)
from lofkit.read.candidate import Candidate
from lofkit.read.formats import script_text
from lofkit.read.gather import File
from lofkit.read.older import changed_stubs
from lofkit.read.outline import outline_of
from lofkit.read.program import attempts, check_positions, statements_to_run
from lofkit.read.work import Cell, PassedCheck, Statement, Template, Work
from lofkit.settings import Limits

MAX_STAMPS = 200
MISSING_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\((?!data:)|<img\s")


def work_of(
    chosen: Candidate,
    others: list[Candidate],
    handed_in: list[File],
    notes: list[str],
    template: Template,
    limits: Limits,
) -> Work:
    outline = outline_of(template)
    files = attached_files(handed_in, chosen.path, chosen.statements, template, limits)
    modules = imported_modules(chosen.statements, files)
    inside = {path: module_statements(content) for path, content in modules.items()}
    starred = [module_path(each.star_import) for each in chosen.statements if each.star_import]
    shared = [each for path in starred for each in inside.get(path, ())]
    counted = attempts(shared + chosen.statements, template.steps)
    code = [*chosen.statements, *(each for module in inside.values() for each in module)]
    statements = statements_to_run(chosen.statements, outline)

    answers: dict[str, str] = {}
    old_prompts: dict[str, str] = {}
    for candidate in (chosen, *others):
        taken = candidate.layout.answers.keys() - answers.keys()
        answers = candidate.layout.answers | answers
        old_prompts |= {
            name: prompt
            for name, prompt in candidate.changes.prompts.items()
            if name in taken or (candidate is chosen and name in template.steps)
        }
    answers = {question: with_picture_files(text, handed_in) for question, text in answers.items()}
    cells = chosen.layout.cells + [
        Cell("markdown", text, outline.places[question]) for question, text in answers.items()
    ]
    cells += [
        Cell("code", f"# {path}\n{script_text(content)}", outline.first, added=True)
        for path, content in modules.items()
    ]
    changed = {*old_prompts, *chosen.changes.absent}
    changed.update(changed_stubs(chosen.attempts, template) if chosen.is_older else ())
    return Work(
        statements,
        cells,
        frozenset(counted),
        files,
        {step: statement.error for step, statement in counted.items() if statement.error},
        [*notes, *answer_notes([chosen, *others], answers, old_prompts, template)],
        outline.setup,
        check_positions(chosen.statements, statements, counted),
        [each for each in chosen.statements if each.error] + broken_modules(inside, chosen),
        libraries(code, files, outline.setup),
        passed_checks(chosen.stamps, code),
        old_prompts,
        frozenset(changed.intersection(template.steps)),
    )


def broken_modules(inside: dict[str, tuple[Statement, ...]], chosen: Candidate) -> list[Statement]:
    """An error anywhere in a module costs every name that the notebook's imports bind."""
    names = frozenset(name for each in chosen.statements if each.imports for name in each.binds)
    broken = (each for module in inside.values() for each in module if each.error)
    return [replace(each, binds=each.binds | names) for each in broken]


def answer_notes(
    candidates: list[Candidate], answers: dict[str, str], old: dict[str, str], template: Template
) -> Iterator[str]:
    unanswered = [question for question in template.questions if question not in answers]
    if unanswered and any(candidate.layout.stray_prose for candidate in candidates):
        yield f"Text in an added cell may be the answer to {', '.join(unanswered)}."
    if any(map(MISSING_PICTURE.search, answers.values())):
        yield "A written answer has a picture that cannot be shown. See the submitted file."
    if reworded := [question for question in template.questions if question in old]:
        yield f"This is an older copy of the lab, with other wording in {', '.join(reworded)}."
    if absent := [question for question in unanswered if question in candidates[0].changes.absent]:
        yield f"This copy of the lab lacks {', '.join(absent)}. It may be an older one."


def libraries(
    code: list[Statement], files: dict[str, bytes], setup: tuple[Statement, ...]
) -> list[str]:
    """The installed modules that the code imports beyond the setup's, which may be slow to load."""
    quick = {re.split(r"[./]", path)[0] for path in files}.union(sys.stdlib_module_names)
    names = {name for each in code for name in each.imports}
    names.difference_update(*(each.imports for each in setup))
    return sorted(name for name in names if name.partition(".")[0] not in quick)


def passed_checks(stamps: list[str], code: list[Statement]) -> dict[str, PassedCheck]:
    """The claims about code that is still in the submission."""

    def squeezed(text: str) -> str:
        return "".join(re.sub(r"(?m)#.*|^\s*@.*", "", text).split())

    handed_in = squeezed("\n".join(each.text for each in code)) if stamps else ""
    checks = {}
    for stamp in stamps[-MAX_STAMPS:]:
        with contextlib.suppress(ValueError, RecursionError):
            match json.loads(base64.b64decode(stamp)):
                case [str(step), str(source), dict(versions)] if squeezed(source) in handed_in:
                    checks[step] = PassedCheck(step, source, versions)
    return checks
