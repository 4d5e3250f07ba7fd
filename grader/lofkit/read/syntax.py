"""Parsing a cell so that magics do no harm and a syntax error costs only its own statement."""

import ast
import bisect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

# What the compiler raises on code that is too deep or too long, besides SyntaxError.
COMPILER_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError)
TRANSPARENT_MAGICS = ("time", "timeit", "capture", "prun")
CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
LINE_MAGIC = re.compile(r"\s*+([%!?]|[\w, ]+=\s*[%!]|[\w.*]+\?\??\s*$)")
PROMPT = re.compile(r"^(>>>|\.\.\.|In \[\d+\]:| +\.\.\.:)( |$)", re.M)
STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
# Recovery parses text again and again. This bounds it to a multiple of the cell's length.
RECOVERY_EFFORT = 100


@dataclass(frozen=True)
class Broken:
    """A top-level statement that does not parse."""

    text: str
    message: str


def explain(error: Exception, lines: list[str]) -> str:
    if not isinstance(error, SyntaxError):
        return "Your code is nested too deeply for Python to compile."
    # Python's line numbers count from where we began to parse, so they would mislead.
    reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    line = lines[min(error.lineno or 1, len(lines)) - 1].strip()
    return f"Your code has a syntax error: {reason[:200]}\n  in your line: {line[:200]}"


def parse_cell(source: str) -> tuple[str, list[ast.stmt | Broken]]:
    """The cell as plain Python, and its statements, whose line numbers refer to that text."""
    try:
        return source, list(ast.parse(source).body)
    except COMPILER_ERRORS:
        pass
    start = 0
    while magic := CELL_MAGIC.match(source, start):
        if magic[1] not in TRANSPARENT_MAGICS:
            return source, []
        start = magic.end()
    source = source[start:]
    if PROMPT.match(source.lstrip("\n")):
        source = PROMPT.sub("", source)
    lines = textwrap.dedent(source).split("\n")
    statements = list(recover(lines))
    return "\n".join(lines), statements


def recover(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    """Parse one unindented block at a time, rewriting the magics in `lines` as they turn up."""
    starts = [number for number, line in enumerate(lines) if STARTS_STATEMENT.match(line)]
    starts = [0, *(n for n in starts if n and not lines[n - 1].startswith("@")), len(lines)]
    effort = RECOVERY_EFFORT * sum(map(len, lines))
    first, last, failure = 0, 1, ""
    while last < len(starts):
        block = lines[starts[first] : starts[last]]
        text = "\n".join(block)
        effort -= len(text)
        try:
            yield from ast.increment_lineno(ast.parse(text + "\n"), starts[first]).body
            first = last
        except COMPILER_ERRORS as error:
            at = min(getattr(error, "lineno", None) or 1, len(block)) - 1
            if effort > 0 and (python := without_magic(block[at])) != block[at]:
                lines[starts[first] + at] = python
                continue
            is_stray = "unmatched" in str(error) and block[at].startswith((")", "]", "}"))
            if at and is_stray and effort > 0:
                # A stray bracket in the margin is no part of the statement above.
                last = bisect.bisect(starts, starts[first] + at)
                starts.insert(last, starts[first] + at)
                continue
            failure = failure or explain(error, block)
            # A string or a bracket may go on in unindented lines.
            if effort > 0 and last + 1 < len(starts) and UNFINISHED.search(str(error)):
                last += 1
                continue
            yield Broken("\n".join(lines[starts[first] : starts[first + 1]]), failure)
            first += 1
        last, failure = first + 1, ""


def without_magic(line: str) -> str:
    if not LINE_MAGIC.match(line):
        return line
    command = line.lstrip()
    indent = line.removesuffix(command)
    if timed := re.fullmatch(r"([\w, ]+= *)?%time +(.+)", command):
        return indent + (timed[1] or "") + timed[2]
    if script := re.fullmatch(r"%run +(?:-i +)?(?:\./)?([\w/]+)(?:\.py|\.ipynb)? *", line):
        return f"from {script[1].replace('/', '.')} import *"

    from IPython.core.inputtransformer2 import TransformerManager

    try:
        python: str = TransformerManager().transform_cell(command)  # type: ignore[no-untyped-call]
    except Exception:  # IPython, too, gives up on a line if its transformer raises anything.
        return line
    python = python.strip()
    return line if "\n" in python or LINE_MAGIC.match(python) else indent + python


def exported_magic(node: ast.stmt) -> str | None:
    """The magic that an export wrote as `get_ipython().run_cell_magic("time", "", "...")`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), given)):
            match method, [a.value for a in given if isinstance(a, ast.Constant)]:
                case "run_cell_magic", [str(name), str(line), str(body)]:
                    return f"%%{name} {line}\n{body}"
                case "run_line_magic", ["time" | "run" as name, str(line)]:
                    return f"%{name} {line}"
    return None


def written_file(source: str) -> tuple[str, str, bool] | None:
    """The name and text of a `%%writefile` cell's file, and whether it appends."""
    magic = CELL_MAGIC.match(source) if "%%" in source else None
    if not magic or magic[1] not in ("writefile", "file") or not (words := magic[2].split()):
        return None
    name = words[-1].strip("'\"").removeprefix("./")
    return name, source[magic.end() + 1 :] + "\n", "-a" in words or "--append" in words
