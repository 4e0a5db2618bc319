"""The error that users are meant to read."""

from collections.abc import Collection


class InputError(ValueError):
    """Something is wrong with what the user gave. The message names the cause."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 picture', '3 pictures'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
