"""The error that users see."""


class UserError(Exception):
    """Something that the user can fix. The message names the cause and the remedy."""
