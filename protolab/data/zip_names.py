"""The names in a zip. Many are not marked as UTF-8, and then their encoding must be guessed.

macOS writes unmarked UTF-8. Windows writes the code page of its own language.
"""

import re
import struct
import zlib
from collections.abc import Sequence
from zipfile import ZipInfo

MARKED_UTF8 = 0x800
UNICODE_PATH = 0x7075  # an extra field in which some programs repeat the name in UTF-8

_SMALL, _CAPITAL = "a-zß-öø-ÿ", "A-ZÀ-ÖØ-Þ"
_LATIN = rf"(?=.*[a-zA-Z])(?!.*[À-ÿ]{{3}})([{_CAPITAL}]?[{_SMALL}]+|[{_CAPITAL}]+)"

# For each code page, what an everyday word looks like. The first of equally good ones wins.
ALPHABETS = {
    "cp850": _LATIN,
    "cp866": "[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+",  # noqa: RUF001
    "cp852": "(?=.*[a-zA-Z])[A-ZÁČĎÉÍŁŘŚŠÚŻŽ]?[a-záäąčćďéěęíłňńóöőřśšťúůüűýźżž]+",
}
COMMON_CHARACTERS = {  # as the bytes of each standard's most used block
    "cp932": rb"[\x81-\x83\x88-\x98][\x40-\xfc]",
    "gbk": rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]",
    "cp950": rb"[\xa1\xa4-\xc6][\x40-\xfe]",
}
KOREAN = rb"[\xb0-\xc8][\xa1-\xfe]"  # a part of the Chinese block


def entry_names(entries: Sequence[ZipInfo]) -> list[str]:
    names = [_stated_name(entry) for entry in entries]
    unknown = [name for name in names if isinstance(name, bytes)]
    code_page = _guess_code_page(unknown)
    return [name if isinstance(name, str) else name.decode(code_page, "replace") for name in names]


def _stated_name(entry: ZipInfo) -> str | bytes:
    """Text if the zip states the encoding, and otherwise the bytes."""
    if entry.flag_bits & MARKED_UTF8:
        return entry.orig_filename
    raw, extra = entry.orig_filename.encode("cp437"), entry.extra  # undoes zipfile's own guess
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == UNICODE_PATH and extra[5:9] == struct.pack("<L", zlib.crc32(raw)):
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return raw


def _guess_code_page(names: Sequence[bytes]) -> str:
    """The one in which most folder and file names read as everyday words."""
    parts = {part for name in names for part in name.split(b"/") if not part.isascii()}
    if all(part.decode(errors="ignore").encode() == part for part in parts):
        return "utf-8"
    sample = sorted(parts)[:: len(parts) // 200 + 1]
    scores = {
        page: sum(_is_spelled(part.decode(page), word) for part in sample)
        for page, word in ALPHABETS.items()
    } | {
        page: sum(_consists_of(part, character) for part in sample)
        for page, character in COMMON_CHARACTERS.items()
    }
    best = max(scores, key=scores.__getitem__)
    # Chinese names seldom keep to the Korean range for more than a few characters.
    if best == "gbk" and all(_consists_of(part, KOREAN) for part in sample):
        return "cp949" if len(set(re.findall(KOREAN, b"/".join(sample)))) >= 5 else best
    return best


def _is_spelled(name: str, word: str) -> bool:
    words = re.findall("[a-zA-Z\x80-\U0010ffff]+", name)
    return all(found.isascii() or re.fullmatch(word, found) for found in words)


def _consists_of(name: bytes, character: bytes) -> bool:
    return re.sub(character, b"", name).isascii()
