"""Rules that relate the results to the expected ones. Each looks at a `Pair` for every case."""

from .inputs import INPUT_RELATIONS
from .kinds import KIND_RELATIONS
from .numbers import NUMBER_RELATIONS
from .shapes import SHAPE_RELATIONS

RELATIONS = (*KIND_RELATIONS, *SHAPE_RELATIONS, *NUMBER_RELATIONS, *INPUT_RELATIONS)
