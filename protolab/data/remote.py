"""The two kinds of file that data sets come in: a whole archive, and a category's first lines."""

import hashlib
import json
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote

import requests

from protolab.data.limits import MEGABYTE
from protolab.errors import InputError

PATIENCE = 10  # seconds of silence from a server before giving up
CHUNK = 2**14
MOST_DRAWING_BYTES = 8 * MEGABYTE  # a category's first 200 take about 0.1

Heed = Callable[[], None]  # called often; raises once the work should stop


@dataclass(frozen=True)
class RemoteFile:
    url: str
    size: int  # about how many bytes are read

    @property
    def name(self) -> str:
        return unquote(self.url.rpartition("/")[2])

    def chunks(self) -> Iterator[bytes]:
        try:
            with requests.get(self.url, stream=True, timeout=PATIENCE) as reply:
                if not reply.ok:
                    raise InputError(f"the server answered {reply.status_code}")
                yield from reply.iter_content(CHUNK)
        except requests.exceptions.ChunkedEncodingError as error:
            raise InputError("it was cut short") from error
        except requests.exceptions.SSLError as error:
            raise InputError("no secure connection could be made") from error
        except requests.RequestException as error:
            raise InputError("the server can't be reached, or stopped answering") from error


@dataclass(frozen=True)
class Archive(RemoteFile):
    """A zip or a tar. What lies at its top, besides `folder` and `extras`, is left out."""

    md5: str
    folder: str
    classes: str  # a pattern for the class folders inside `folder`
    class_count: int
    extras: tuple[str, ...] = ()

    @property
    def makes(self) -> tuple[str, ...]:
        return (*self.extras, self.folder)  # last, because it marks the archive as present

    def is_in(self, root: Path) -> bool:
        return len(list((root / self.folder).glob(self.classes))) >= self.class_count

    def save(self, chunks: Iterable[bytes], file: IO[bytes]) -> None:
        for chunk in chunks:
            file.write(chunk)
            if file.tell() > 2 * self.size:
                raise InputError("it is far larger than the published file")

    def unpack(self, file: IO[bytes], root: Path, heed: Heed) -> None:
        digest = hashlib.md5(usedforsecurity=False)
        while chunk := file.read(MEGABYTE):
            heed()
            digest.update(chunk)
        if digest.hexdigest() != self.md5:
            raise InputError(f"its MD5 checksum is {digest.hexdigest()}, and should be {self.md5}")
        file.seek(0)
        for name, content in (_zip_files if self.name.endswith(".zip") else _tar_files)(file):
            heed()
            if not (root / name).resolve().is_relative_to(root.resolve()):
                raise InputError(f"it holds a path that leads outside its folder, {name!r}")
            if PurePosixPath(name).parts[0] in self.makes:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                with (root / name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
        if not self.is_in(root):
            raise InputError(f"it doesn't hold the {self.class_count} classes of {self.folder}")


@dataclass(frozen=True)
class FirstDrawings(RemoteFile):
    """The first `count` lines of a Quick, Draw! file. The rest is never read."""

    count: int

    @property
    def makes(self) -> tuple[str, ...]:
        return (self.name,)

    def is_in(self, root: Path) -> bool:
        return (root / self.name).is_file() and (root / self.name).stat().st_size > 0

    def save(self, chunks: Iterable[bytes], file: IO[bytes]) -> None:
        start, ends = bytearray(), 0
        for chunk in chunks:
            start += chunk
            ends += chunk.count(b"\n")
            if ends >= self.count or len(start) > MOST_DRAWING_BYTES:
                break
        lines = start.splitlines(keepends=True)[: self.count]
        if len(lines) < self.count or not all(map(_is_drawing, lines)):
            raise InputError(f"it doesn't start with {self.count} Quick, Draw! drawings")
        file.write(b"".join(lines))

    def unpack(self, file: IO[bytes], root: Path, heed: Heed) -> None:
        heed()
        (root / self.name).write_bytes(file.read())


def _zip_files(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as content:
                    yield member.filename, content


def _tar_files(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Plain files only: a link could lead a later file out of the folder."""
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content


def _is_drawing(line: bytearray) -> bool:
    try:
        return isinstance(json.loads(line)["drawing"], list)
    except (ValueError, LookupError, TypeError):
        return False
