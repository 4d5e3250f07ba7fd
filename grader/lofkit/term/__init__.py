"""Final grades: results, manual marks and lateness put together, and exported."""
