"""From whatever was handed in to code and written answers."""
