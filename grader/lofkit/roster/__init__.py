"""The class: who is in it, whose work each submission is, and what the lecturer decided."""
