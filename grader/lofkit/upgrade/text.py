"""A three-way merge of one text: paragraph by paragraph, then word by word.

Lines are the wrong unit. Prose is rewrapped, and the points of two steps look much alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise

# Blank lines, empty comments, the line that starts a cell, and a template's `if` or `for`.
PARAGRAPH_BREAK = re.compile(r"(^(?:#?[ \t]*\n)+|^# (?:%%|\{%).*\n)", re.MULTILINE)
WORD = re.compile(r"\{\{.*?\}\}|\d+(?:\.\d+)?|\w+|\s+|.")
NUMBER = re.compile(r"\d+(?:\.\d+)?")
QUESTION = re.compile(r'# %% \[markdown\] question="(\w+)"(.*)')
SIMILAR = 0.5


class Conflict(Exception):
    """Both sides changed the same code. The message quotes the course's side."""

    def __init__(self, ours: str = "") -> None:
        super().__init__(ours.strip().partition("\n")[0][:70])


def counterparts(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """Pair the keys of old texts with those of new texts that are like them, the closest first."""
    scores = []
    old_words = {key: re.findall(r"\w+", text) for key, text in old.items()}
    for new_key, text in new.items():
        matcher = SequenceMatcher(b=re.findall(r"\w+", text), autojunk=False)
        for old_key, words in old_words.items():
            matcher.set_seq1(words)
            if words and matcher.quick_ratio() >= SIMILAR and matcher.ratio() >= SIMILAR:
                scores.append((matcher.ratio(), old_key, new_key))
    pairs: dict[str, str] = {}
    for _, old_key, new_key in sorted(scores, reverse=True):
        if old_key not in pairs and new_key not in pairs.values():
            pairs[old_key] = new_key
    return pairs


def paragraphs(text: str) -> list[str]:
    return [part for part in PARAGRAPH_BREAK.split(text) if part]


def rewritten(base: list[str], side: list[str]) -> dict[str, str]:
    """What became of the paragraphs that one side edited."""
    before, after = Counter(base), Counter(side)
    gone = {each: each for each in before if before[each] == 1 and each not in after}
    new = {each: each for each in after if after[each] == 1 and each not in before}
    return counterparts(gone, new)


def positions(base: list[str], side: list[str]) -> dict[int, int]:
    """Where the items that a side has kept stand in it. The end counts as one."""
    blocks = SequenceMatcher(a=base, b=side, autojunk=False).get_matching_blocks()
    kept = {a + step: b + step for a, b, size in blocks for step in range(size)}
    return kept | {len(base): len(side)}


def regions(base: list[str], ours: list[str], theirs: list[str]) -> Iterator[list[list[str]]]:
    """diff3: each region's merged items or, where the sides conflict, the items of all three."""
    in_ours, in_theirs = positions(base, ours), positions(base, theirs)
    kept = [(i, in_ours[i], in_theirs[i]) for i in in_ours if i in in_theirs]
    for before, after in pairwise([(-1, -1, -1), *kept]):
        spans = zip((base, ours, theirs), before, after, strict=True)
        old, our, their = (items[start + 1 : end] for items, start, end in spans)
        yield [their] if our in (old, their) else [our] if their == old else [old, our, their]
        yield [base[after[0] : after[0] + 1]]


def merge_words(base: str, ours: str, theirs: str) -> str:
    merged = []
    for versions in regions(*map(WORD.findall, (base, ours, theirs))):
        texts = ["".join(words) for words in versions]
        numbers = [bool(NUMBER.fullmatch(text.strip("# \n"))) for text in texts]
        if len(texts) == 1:
            merged += texts
        elif all(numbers):  # such as points
            merged.append(texts[1])
        elif all(numbers[:2]) and "{{ points" in texts[2]:  # the prose now follows the suite
            merged.append(texts[2])
        else:
            raise Conflict(ours)
    return "".join(merged)


def questions(text: str) -> dict[str, tuple[str, str]]:
    """Each question's points as its first line has them, and its prompt and answer cells."""
    cells = pairwise(re.split(r"^(?=# %%)", text, flags=re.MULTILINE))
    return {
        found[1]: (found[2].strip(), prompt + answer)
        for prompt, answer in cells
        if (found := QUESTION.match(answer))
    }


@dataclass
class TextMerge:
    """Where both sides changed the same prose, ours stands and is listed in `overruled`."""

    all_prose: bool = False
    overruled: list[str] = field(default_factory=list)

    def is_prose(self, paragraph: str) -> bool:
        code = re.search(r"^(?:[^#\n]|# %%(?! \[markdown\]$))", paragraph, re.MULTILINE)
        return self.all_prose or not code

    def without_clashing_rubrics(self, base: str, ours: str, theirs: str) -> str:
        """A question whose points we changed cannot take a new rubric, which would set them."""
        old, our, their = map(questions, (base, ours, theirs))
        for name in sorted(old.keys() & our.keys() & their.keys()):
            if our[name][0] not in ("", old[name][0]) and not their[name][0]:
                theirs = theirs.replace(their[name][1], old[name][1])
                self.overruled.append(f"question {name}")
        return theirs

    def merge(self, base: str, ours: str, theirs: str) -> str:
        theirs = self.without_clashing_rubrics(base, ours, theirs)
        old, our_list, their_list = map(paragraphs, (base, ours, theirs))
        their_edits = rewritten(old, their_list)
        our_edits = rewritten(old, our_list)
        # An edited paragraph goes by its old text, so that the order can be merged by itself.
        remaining = {*their_list, *their_edits}
        our_keys = {new: key for key, new in our_edits.items() if key in remaining}
        their_keys = {new: key for key, new in their_edits.items()}
        our_order = [our_keys.get(each, each) for each in our_list]
        their_order = [their_keys.get(each, each) for each in their_list]
        order = [
            key
            for versions in regions(old, our_order, their_order)
            for key in (self.interleave(*versions) if len(versions) > 1 else versions[0])
        ]
        for key in filter(has_words, {*our_order} & {*their_order}):
            if our_order.count(key) == their_order.count(key) != order.count(key):
                raise Conflict(key)  # both moved it
        for key in their_edits.keys() - {*our_order}:
            if not self.is_prose(key):  # we replaced or removed code that they changed
                raise Conflict(key)
        return "".join(
            self.paragraph(key, our_edits.get(key, key), their_edits.get(key, key)) for key in order
        )

    def paragraph(self, base: str, ours: str, theirs: str) -> str:
        try:
            return theirs if ours == base else merge_words(base, ours, theirs)
        except Conflict:
            if not (self.is_prose(ours) and self.is_prose(theirs)):
                raise
            self.overruled.append(ours)
            return ours

    def interleave(self, base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
        """Both sides added or removed paragraphs at one place. Ours come first."""
        added = [each for each in ours if each not in base or not has_words(each)]
        removed = [each for each in base if each not in ours and has_words(each)]
        if removed:
            for each in (*added, *removed):
                if not self.is_prose(each):
                    raise Conflict(each)
            self.overruled += filter(has_words, added)
        if not any(map(has_words, added)):
            added = []
        elif has_words(added[-1]) and theirs and has_words(theirs[0]):
            added.append("#\n" if added[-1].startswith("#") and not self.all_prose else "\n")
        return added + [each for each in theirs if each not in removed]


def has_words(paragraph: str) -> bool:
    return bool(paragraph.strip("# \t\n"))
