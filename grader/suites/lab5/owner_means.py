"""Step 4: from a value for each pair to a mean for each point."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lofkit.steps import Case, Group, listing, number_text, step

from ..formulas import Array
from .networks import GROUPS, TOLD, WHOLE_CITIES, Network, pairs_text


def with_both_means(group: Group) -> Group:
    """Each scene twice, since LOF takes the mean of the reaches and that of the densities."""

    def twice(scenes: Sequence[Network]) -> list[Network]:
        return [each for one in scenes for each in (one, replace(one, reach_as_values=False))]

    return replace(group, public=twice(group.public), hidden=lambda rng: twice(group.hidden(rng)))


# A city is about size, which one of the means shows as well as two.
@step({name: with_both_means(group) for name, group in GROUPS.items()} | WHOLE_CITIES)
def owner_means(scene: Network) -> Case:
    pairs = scene.pairs
    values = scene.reach if scene.reach_as_values else scene.classic.lrd[pairs[:, 1]]

    def fact(row: int) -> str:
        return (
            f"The values of its pairs are {listing(map(number_text, values[pairs[:, 0] == row]))}."
        )

    return scene.posed(
        *(pairs, values),
        value=1 / scene.classic.lrd if scene.reach_as_values else scene.classic.mean_neighbor_lrd,
        given=f"The pairs are {pairs_text(pairs)}.\n"
        f"Their values are {listing(map(number_text, values[: TOLD**2]))}.",
        fact=fact,
    )


def sums(pairs: Array, values: Array) -> Array:
    return np.bincount(pairs[:, 0], values)


def counts(pairs: Array) -> Array:
    return np.bincount(pairs[:, 0])


def means(pairs: Array, values: Array) -> Any:
    return sums(pairs, values) / counts(pairs)


owner_means.mistake(
    "same-count",
    "divides every sum by the same number",
    "With ties, do all owners have equally many pairs?",
    lambda pairs, values: sums(pairs, values) / counts(pairs).min(),
    lambda pairs, values: sums(pairs, values) / counts(pairs).mean(),
    lambda pairs, values: sums(pairs, values) / len(pairs),
)
owner_means.mistake(
    "by-neighbor",
    "groups the values by neighbor",
    "Which column of the pairs holds the owner?",
    lambda pairs, values: means(pairs[:, ::-1], values),
    lambda pairs, values: means(pairs[:, ::-1], values)[np.unique(pairs[:, 1])],
)
owner_means.mistake(
    "keeps-last",
    "keeps only the last value of each owner",
    "If an index occurs twice in total[index] += values, how often is something added there?",
    lambda pairs, values: values[counts(pairs).cumsum() - 1] / counts(pairs),
)
owner_means.mistake(
    "values-of-points",
    "looks the values up by point number",
    "Does `values` have an entry for each point, or for each pair?",
    lambda pairs, values: means(pairs, values[pairs[:, 1]]),
)
