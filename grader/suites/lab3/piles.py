from .duplicates import occurrences as copies

__all__ = ["copies"]
