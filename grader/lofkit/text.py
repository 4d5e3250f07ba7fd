"""Numbers, plurals and lists in messages."""

from collections.abc import Sequence


def number(value: float) -> str:
    """A mark as people write it: 3 or 2.25."""
    return f"{round(value, 2):g}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], limit: int | None = 10) -> str:
    shown = names[:limit]
    return ", ".join(shown) + (f" and {len(names) - len(shown)} more" if shown != names else "")
