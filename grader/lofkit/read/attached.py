"""The modules and data that were handed in, laid out where the code looks for them."""

import base64
import contextlib
import mimetypes
import posixpath
import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from lofkit.read.formats import (
    MAX_PICTURE_BYTES,
    PICTURE_TYPES,
    notebook_cells,
    parse_json,
    script_text,
)
from lofkit.read.gather import MB, File
from lofkit.read.statements import parse_statements
from lofkit.read.work import Statement, Template, Unreadable
from lofkit.settings import Limits

MAX_FILES = 300
QUOTED_PATH = re.compile(r"""["']([^"'\n]{1,200}\.\w{1,8})["']""")
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$)")  # as Canvas and browsers add
CHECKER_FILES = ("lofcheck.py", "lofcheck.json", "test_steps.py")


def composed(text: str) -> str:
    """macOS stores ä as two characters, and Python imports it as one."""
    return unicodedata.normalize("NFC", text)


def module_path(name: str) -> str:
    return f"{name.replace('.', '/')}.py"


def module_statements(content: bytes) -> tuple[Statement, ...]:
    with contextlib.suppress(Unreadable):
        return parse_statements(script_text(content), "<module>")
    return ()


def is_inside(path: str) -> bool:
    """The worker's folder has one folder above it."""
    parts = path.removeprefix("../").split("/")
    is_plain = all(part.strip(".") and len(part.encode()) < 200 for part in parts)
    return is_plain and len(parts) < 10 and path.isprintable()


def wanted_places(
    files: Sequence[File], folder: PurePosixPath, code: Sequence[Statement]
) -> Iterator[tuple[str, File]]:
    """Each file where it was handed in, and under each name by which the code asks for it."""
    text = composed("\n".join(each.text for each in code))
    imported = {module_path(name) for each in code for name in each.imports}
    by_name: dict[str, File] = {}
    for file in files:
        place = composed(posixpath.relpath(f"/{file.path}", f"/{folder}"))
        if file.path.suffix == ".py":  # an idle random.py must not hide the real one
            is_wanted = place in imported or place[:-3] not in sys.stdlib_module_names
        else:
            is_wanted = composed(file.path.stem) in text or f"*{file.path.suffix}" in text
            is_wanted |= any(part in text for part in PurePosixPath(place).parent.parts)
        if is_wanted:
            yield place, file
        by_name.setdefault(composed(file.path.name).casefold(), file)
    by_name = {COPY_NUMBER.sub("", name): file for name, file in sorted(by_name.items())} | by_name
    for path in sorted({*imported, *QUOTED_PATH.findall(text)}):
        if found := by_name.get(re.split(r"[/\\]", path)[-1].casefold()):
            yield posixpath.normpath(path), found


def attached_files(
    files: Sequence[File],
    own: PurePosixPath,
    code: Sequence[Statement],
    template: Template,
    limits: Limits,
) -> dict[str, bytes]:
    """By path from the folder of `own`, the graded file. The lab's own data wins."""
    ours = (*CHECKER_FILES, f"{template.lab}.py", f"{template.lab}.ipynb")
    handouts = {name: data for name, data in template.released_files.items() if name not in ours}
    placed = written_files(code, CHECKER_FILES) | handouts
    others = [file for file in files if file.path != own]
    others += notebooks_as_modules(others, code)
    modules = [file.content for file in others if file.path.suffix == ".py" and file.content]
    room = limits.code_mb * MB
    for content in modules:  # they may import each other, and read data
        if (room := room - len(content)) >= 0:
            code = [*code, *module_statements(content)]
    others += [File(own.parent / name, content) for name, content in handouts.items()]
    room = min(limits.scratch_mb * MB / 2, limits.submission_mb * MB)
    for place, file in wanted_places(others, own.parent, code):
        if place in placed or not is_inside(place) or len(placed) >= MAX_FILES:
            continue
        if (data := file.read(int(room))) is None:
            room /= 2  # so that many large files cannot each be unpacked in vain
        else:
            placed[place], room = data, room - len(data)
    return placed


def notebooks_as_modules(files: Sequence[File], code: Sequence[Statement]) -> list[File]:
    """For `%run helpers.ipynb`, which reads as an import."""
    imported = {name.rpartition(".")[2] for each in code for name in each.imports}
    modules = []
    for file in files:
        if file.content and file.path.suffix == ".ipynb" and file.path.stem in imported:
            with contextlib.suppress(Unreadable):
                cells = [c for c in notebook_cells(parse_json(file.content)) if c.kind == "code"]
                parsed = [each for c in cells for each in parse_statements(c.source, "<module>")]
                text = "\n".join(dict.fromkeys(each.source for each in parsed))
                modules.append(File(file.path.with_suffix(".py"), text.encode()))
    return modules


def with_picture_files(markdown: str, files: Sequence[File]) -> str:
    """Put the pictures that an answer links to, and that were handed in, into its text."""
    unused = {composed(file.path.name).casefold(): file for file in files}

    def inline(link: re.Match[str]) -> str:
        file = unused.pop(composed(unquote(link[1])).rpartition("/")[2].casefold(), None)
        kind = file and mimetypes.guess_type(file.path)[0]
        content = file.read(MAX_PICTURE_BYTES) if file and kind in PICTURE_TYPES else None
        return f"](data:{kind};base64,{base64.b64encode(content).decode()})" if content else link[0]

    return re.sub(r"\]\(([^)\n]{1,200})\)", inline, markdown)


def written_files(code: Sequence[Statement], reserved: Sequence[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name, text, appends in (each.writes for each in code if each.writes):
        if is_inside(name) and not name.startswith("..") and name not in reserved:
            files[name] = (files.get(name, b"") if appends else b"") + text.encode()
    return files


def imported_modules(code: Sequence[Statement], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The student's own modules that the code imports, directly or through one another."""
    found: dict[str, bytes] = {}
    waiting = list(code)
    while waiting:
        for name in sorted(waiting.pop().imports):
            for path in (module_path(name), module_path(f"{name}.__init__")):
                if path in files and path not in found:
                    found[path] = files[path]
                    waiting += module_statements(files[path])
    return found
