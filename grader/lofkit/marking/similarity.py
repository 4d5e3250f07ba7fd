"""Which answers to one question are alike. It only orders and points out, and never marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from lofkit.marking.answers import Answer
from lofkit.marking.rubric import Rubric

PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\(data:[^)]*\)")
RUN = 4  # words
FEWEST_SHARED = 15  # runs; short answers agree by chance
LEAST_SHARE = 0.6


@dataclass(frozen=True)
class Likeness:
    """What an answer is a near-copy of: the model answer, or the answers of `classmates`."""

    model: bool = False
    classmates: tuple[Answer, ...] = ()


def without_pictures(text: str) -> str:
    return PICTURE.sub("", text)


def similar_order(texts: Sequence[str]) -> list[int]:
    """Positions in `texts`, ordered so that like follows like."""
    if len(texts) < 3:
        return list(range(len(texts)))
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    # The added word keeps the vocabulary from being empty.
    vectors = vectorizer.fit_transform(f"answer {without_pictures(text)}" for text in texts)
    distances = np.maximum(1 - (vectors @ vectors.T).toarray(), 0)
    order: list[int] = leaves_list(linkage(squareform(distances, checks=False), "average")).tolist()
    return order


def word_runs(text: str) -> set[str]:
    words = re.findall(r"\w+", without_pictures(text).casefold())
    return {" ".join(words[start : start + RUN]) for start in range(len(words) - RUN + 1)}


def near_copies(texts: Sequence[str], prompt: str) -> dict[int, list[int]]:
    """For each text that has them, the others that hold most of it or that it holds most of.

    Quoting the `prompt` is not copying. The closest comes first.
    """
    quoted = word_runs(prompt)
    runs = [word_runs(text) - quoted for text in texts]
    if not any(runs):
        return {}
    sizes, counts = (
        np.array([len(each) for each in runs]),
        CountVectorizer(analyzer=list).fit_transform(runs),
    )
    shared = (counts @ counts.T).tocoo()
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    close = (shared.row != shared.col) & (shared.data >= FEWEST_SHARED) & (shares >= LEAST_SHARE)
    order = np.flatnonzero(close)[np.argsort(-shares[close], kind="stable")]
    copies: dict[int, list[int]] = {}
    for one, other in zip(shared.row[order].tolist(), shared.col[order].tolist(), strict=True):
        copies.setdefault(one, []).append(other)
    return copies


def likenesses(answers: Sequence[Answer], rubrics: dict[str, Rubric]) -> dict[Answer, Likeness]:
    """Only near-copies have an entry."""
    found = {}
    for question, rubric in rubrics.items():
        own = [answer for answer in answers if answer.question == question]
        prompts = " ".join({answer.prompt for answer in own})
        texts, model = [*(answer.text for answer in own), rubric.model_answer], len(own)
        for index, others in near_copies(texts, prompts).items():
            if index != model:
                classmates = tuple(own[other] for other in others if other != model)
                found[own[index]] = Likeness(model in others, classmates)
    return found


def is_telling(answer: Answer) -> bool:
    """Whether it is too long for two students to write it by chance."""
    return len(word_runs(answer.text) - word_runs(answer.prompt)) >= FEWEST_SHARED
