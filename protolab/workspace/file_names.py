"""Turning people's names into names for files and folders that every system accepts."""

import re
import unicodedata
from itertools import count

from protolab.data.folders import POOL_SPELLINGS, SYSTEM_NAMES

LONGEST = 100  # bytes, so that a folder and a file together suit Windows
FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]')
DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


def safe_name(name: str) -> str:
    """One visible part of a path, as close to `name` as can be."""
    name = FORBIDDEN.sub("_", unicodedata.normalize("NFC", name))
    name = name.encode(errors="replace")[:LONGEST].decode(errors="ignore")
    name = re.sub(r"^[\s.]+|[\s.]+$", "", name)
    is_special = DEVICE.match(name) or name.lower() in SYSTEM_NAMES | POOL_SPELLINGS
    return f"_{name}" if is_special or not name else name


class Namer:
    """Gives out safe names that differ even where letter case and accents' spelling don't count."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._numbers: dict[str, count[int]] = {}

    def __call__(self, name: str, suffix: str = "") -> str:
        stem = safe_name(name)
        numbers = self._numbers.setdefault(_folded(stem + suffix), count(2))
        candidate = stem + suffix
        while _folded(candidate) in self._taken:
            candidate = f"{stem} ({next(numbers)}){suffix}"
        self._taken.add(_folded(candidate))
        return candidate


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())
