"""Printing text that holds the names of users' files and classes."""

import sys
from typing import TextIO

from protolab.errors import InputError


def show(line: str, file: TextIO | None = None) -> None:
    """Print one line, with escapes for what the terminal would obey or can't encode."""
    file = file or sys.stdout
    line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
    print(line.encode(file.encoding, "backslashreplace").decode(file.encoding), file=file)


def report(error: InputError) -> None:
    show(f"Error: {error}", sys.stderr)
