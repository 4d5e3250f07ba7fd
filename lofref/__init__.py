"""The Local Outlier Factor: exact on ties, fast, and able to explain itself.

>>> import lofref
>>> lofref.lof([1, 2, 3, 9], k=2).scores.round(3).tolist()
[0.875, 1.333, 0.875, 3.792]
"""

from types import ModuleType

from lofref import datasets, detectors, outlierslearn
from lofref.classic import ClassicLOF, lof
from lofref.simplified import SimplifiedLOF, simplified_lof

__all__ = [
    "ClassicLOF",
    "SimplifiedLOF",
    "datasets",
    "detectors",
    "lof",
    "outlierslearn",
    "simplified_lof",
]


def __getattr__(name: str) -> ModuleType:
    if name != "estimator":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import lofref.estimator  # on use, since scikit-learn takes a second to import

    return lofref.estimator
