"""A three-way merge of a course's files (ours) with the kit's (theirs)."""

from dataclasses import dataclass, field

from lofkit.author.kit import Files
from lofkit.upgrade.text import Conflict, TextMerge, counterparts

TEXT = (".py", ".md")


@dataclass
class Merge:
    """`files` has theirs for each of the `conflicts`, which quote our edit if they can."""

    files: Files
    edited: list[str] = field(default_factory=list)
    conflicts: dict[str, str] = field(default_factory=dict)
    overruled: dict[str, list[str]] = field(default_factory=dict)
    unmerged: list[str] = field(default_factory=list)


def as_text(content: bytes) -> str:
    """Without what an editor or Git on Windows changes by itself."""
    text = content.decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n").rstrip("\n") + "\n"


def same(name: str, first: bytes | None, second: bytes | None) -> bool:
    if first is None or second is None or not name.endswith((*TEXT, ".csv")):
        return first == second
    return as_text(first) == as_text(second)


def merge_files(base: Files, ours: Files, theirs: Files) -> Merge:
    merge = Merge(dict(theirs))
    edited = [n for n in sorted({*base, *ours}) if not same(n, base.get(n), ours.get(n))]
    moved = counterparts(
        {n: as_text(base[n]) for n in edited if n in base and n not in theirs and n.endswith(TEXT)},
        {n: as_text(theirs[n]) for n in theirs if n not in base and n.endswith(TEXT)},
    )
    for name in edited:
        target = moved.get(name, name)
        old, our, their = base.get(name), ours.get(name), theirs.get(target)
        if same(name, our, their):
            continue
        try:
            if same(name, old, their):
                content = our
            elif old and our and their and name.endswith(TEXT):
                text = TextMerge(all_prose=name.endswith(".md"))
                merged = text.merge(*map(as_text, (old, our, their)))
                content = merged.encode(errors="surrogateescape")
                merge.overruled[target] = text.overruled
            else:
                raise Conflict
        except Conflict as conflict:
            merge.conflicts[name] = str(conflict)
            continue
        merge.edited.append(target)
        if content is None:
            del merge.files[target]
        else:
            merge.files[target] = content
    return merge
