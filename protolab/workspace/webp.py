"""Taking the metadata out of a WebP file without touching its picture."""

import io

from PIL.WebPImagePlugin import WebPImageFile

from protolab.workspace.jpeg import orientation_only

PICTURE_CHUNKS = (b"VP8X", b"ICCP", b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L")
HAS_EXIF, HAS_XMP = 0x08, 0x04  # flags in the first byte of VP8X


def is_webp(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WEBP"


def without_metadata(data: bytes) -> bytes:
    """Keeps the colours and the orientation."""
    body, position, end = bytearray(b"WEBP"), 12, 8 + int.from_bytes(data[4:8], "little")
    while position < min(end, len(data)):
        size = int.from_bytes(data[position + 4 : position + 8], "little")
        if data[position : position + 4] in PICTURE_CHUNKS:
            body += _chunk(data[position : position + 4], data[position + 8 : position + 8 + size])
        position += 8 + size + size % 2
    if body[4:8] == b"VP8X":
        body[12] &= ~(HAS_EXIF | HAS_XMP)
        if exif := orientation_only(lambda: WebPImageFile(io.BytesIO(data))):
            body[12] |= HAS_EXIF
            body += _chunk(b"EXIF", exif.removeprefix(b"Exif\0\0"))
    return _chunk(b"RIFF", bytes(body))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)
