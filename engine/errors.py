"""The error that users are meant to read."""


class InputError(ValueError):
    """Something that the user typed, chose or opened cannot be used.

    The message is one sentence that names the cause. `position` is the offending character's
    offset, where the input is typed text.
    """

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position
