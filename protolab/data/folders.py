"""Reading examples from a folder, a zip or an upload that has one sub-folder per class."""

import io
import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from protolab.data import limits
from protolab.data.pictures import Picture, PictureError, PictureFile
from protolab.data.zips import SIGNATURES, Zip, check_file_count, is_zip
from protolab.errors import InputError

POOL_FOLDER = "unlabeled"
POOL_SPELLINGS = {POOL_FOLDER, "unlabelled"}
SPLIT_NAMES = {"train", "training", "val", "valid", "validation", "test", "testing"}
SYSTEM_NAMES = {
    "__macosx", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin",
    "system volume information", "@eadir",
}  # fmt: skip

Upload = Iterable[tuple[str, bytes | io.BytesIO | PictureFile]]  # (relative path, file)
Source = str | os.PathLike[str] | bytes | PictureFile | Upload  # bytes and PictureFile are zips


@dataclass(frozen=True)
class Examples:
    classes: dict[str, list[Picture]]  # in order of name; a class may be empty
    unlabeled: list[Picture]
    loose: list[Picture] = field(default_factory=list)  # files beside the sub-folders


class _Entry(NamedTuple):
    folders: tuple[str, ...]  # those that lead to it from the top
    name: str = ""
    picture: Picture | None = None  # None stands for the folder itself, which may be empty


def read_examples(source: Source) -> Examples:
    """Each sub-folder is a class, except `unlabeled`. No picture is read yet."""
    entries, strays = _list(source)
    depth = _wrapping_depth(entries)
    examples = Examples({}, [])
    for folders, _, picture in entries:
        if len(folders) <= depth:
            group = examples.loose
        elif is_pool_name(folders[depth]):
            group = examples.unlabeled
        else:
            group = examples.classes.setdefault(folders[depth], [])
        if picture is not None:
            group.append(picture)
    examples.unlabeled.extend(strays)
    _check_not_splits(list(examples.classes), entries, depth)
    return examples


def list_pictures(source: Source) -> list[Picture]:
    """The files at any depth of a folder, zip or upload, in order of name; or one file itself."""
    if isinstance(source, str | os.PathLike):
        if is_zip(source):  # its name stands in front, as a folder's does
            return [
                replace(file, name=f"{source}/{file.name}")
                for file in cast(list[PictureFile], _pictures(source))
            ]
        if not os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises for some names)
            return [source]
    elif isinstance(source, PictureFile) and not source.content.startswith(SIGNATURES):
        return [source]
    return _pictures(source)


def is_pool_name(name: str) -> bool:
    return name.strip().lower() in POOL_SPELLINGS


def _pictures(source: Source) -> list[Picture]:
    entries, strays = _list(source)
    return [entry.picture for entry in entries if entry.picture is not None] + strays


def _check_not_splits(names: list[str], entries: list[_Entry], depth: int) -> None:
    """Data sets come as train/cat, test/cat and so on, which would make classes of the splits."""
    has_inner_folders = any(len(entry.folders) > depth + 1 for entry in entries)
    if len(names) > 1 and has_inner_folders and set(map(str.lower, names)) <= SPLIT_NAMES:
        raise InputError(
            f"The folders {', '.join(names)} are splits, not classes. Give one of them by itself."
        )


def _wrapping_depth(entries: list[_Entry]) -> int:
    """How many folders wrap the classes. Zipping or uploading a folder adds one."""
    depth = 0
    while True:
        outer, inner = (
            {entry.folders[level] for entry in entries if len(entry.folders) > level}
            for level in (depth, depth + 1)
        )
        if len(outer) != 1 or not inner or is_pool_name(*outer):
            return depth
        if len(inner) == 1 and any(e.name and len(e.folders) == depth + 1 for e in entries):
            return depth  # a lone class, with some of its pictures one level down
        depth += 1


def _list(source: Source) -> tuple[list[_Entry], list[Picture]]:
    """The entries in order of path, and those whose paths lead outside, which refuse to be read."""
    strays: list[Picture] = []
    if isinstance(source, str | os.PathLike) and Path(source).is_dir():
        entries = list(islice(_walk(Path(source)), limits.MOST_FILES + 1))
        check_file_count(os.fspath(source), len(entries))
    else:
        entries = []
        for file in _files_in(source):
            *folders, name = map(_as_text, file.name.split("/"))
            folders = [folder for folder in folders if folder not in ("", ".")]
            if ".." in folders and name:
                strays.append(PictureFile(file.name, partial(_refuse_stray, file.name)))
            elif not any(map(is_hidden, (*folders, name))):
                entries.append(_Entry(tuple(folders), name, file if name else None))
    return sorted(entries, key=lambda entry: (*entry.folders, entry.name)), strays


def _files_in(source: Source) -> list[PictureFile]:
    if isinstance(source, str | os.PathLike):
        if Path(source).exists() and not Path(source).is_file():  # opening a pipe would hang
            raise InputError(f"{source} is not a folder or a readable zip.")
        return Zip(os.fspath(source), Path(source).absolute()).files()
    if isinstance(source, bytes):
        return Zip("The zip", source).files()
    if isinstance(source, PictureFile):
        return Zip(source.name, source.content).files()
    uploads = list(islice(source, limits.MOST_FILES + 1))
    check_file_count("The upload", len(uploads))
    return [_uploaded(path.replace("\\", "/"), file) for path, file in uploads]


def _uploaded(path: str, file: bytes | io.BytesIO | PictureFile) -> PictureFile:
    if isinstance(file, PictureFile):
        return PictureFile(path, file.source)
    return PictureFile(path, file if isinstance(file, bytes) else file.getvalue)


def _walk(top: Path) -> Iterator[_Entry]:
    """Follows links, except those that lead back to a folder on the way here, or above one."""
    waiting: list[tuple[Path, tuple[str, ...], frozenset[Path]]] = [(top, (), frozenset())]
    while waiting:
        folder, folders, behind = waiting.pop()
        if (real := folder.resolve()) in behind:
            continue
        behind |= {real, *real.parents}
        try:
            with os.scandir(folder) as children:
                for child in children:
                    name, path = _as_text(child.name), folder / child.name
                    if is_hidden(name):
                        continue
                    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for some links)
                        waiting.append((path, (*folders, name), behind))
                    else:
                        yield _Entry(folders, name, path)
        except OSError as error:
            if not folders:
                raise InputError(f"{top}: {error.strerror}.") from error
            yield _Entry(folders, folders[-1], folder)  # reading it will name the cause
        yield _Entry(folders)


def _as_text(name: str) -> str:
    """macOS spells é as e and an accent, and Linux allows names that are not text at all."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in SYSTEM_NAMES


def _refuse_stray(name: str) -> bytes:
    raise PictureError(f"{name}: its path leads outside the folder.")
