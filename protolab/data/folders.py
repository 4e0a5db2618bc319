"""Reading examples from a folder or a zip that has one sub-folder per class."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from protolab.data.pictures import Picture, PictureFile
from protolab.errors import InputError

POOL_FOLDER = "unlabeled"
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}

Entry = Path | zipfile.Path


@dataclass(frozen=True)
class Examples:
    classes: dict[str, list[Picture]]  # in order of name; a class may be empty
    unlabeled: list[Picture]


def read_examples(path: str | os.PathLike[str]) -> Examples:
    """Each sub-folder is a class, except `unlabeled`. No picture is decoded yet."""
    path = Path(path)
    if path.is_dir():
        return _sort_into_classes(path)
    try:
        with zipfile.ZipFile(path) as archive:
            return _sort_into_classes(zipfile.Path(archive))
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist.") from error
    except (zipfile.BadZipFile, OSError, RuntimeError) as error:
        raise InputError(f"{path} is not a folder or a readable zip ({error}).") from error


def list_pictures(entry: Entry) -> list[Picture]:
    """A file itself, or the files at any depth of a folder, in order of name."""
    if entry.is_dir():
        return [picture for child in _visible(entry) for picture in list_pictures(child)]
    return [entry if isinstance(entry, Path) else PictureFile(entry.at, entry.read_bytes())]


def _sort_into_classes(root: Entry) -> Examples:
    folders = _sub_folders(root)
    if len(folders) == 1 and (inner := _sub_folders(folders[0])):
        folders = inner  # zipping a folder wraps it in one more level
    examples = Examples({}, [])
    for folder in folders:
        if folder.name.lower() == POOL_FOLDER:
            examples.unlabeled.extend(list_pictures(folder))
        else:
            examples.classes[folder.name] = list_pictures(folder)
    return examples


def _sub_folders(folder: Entry) -> list[Entry]:
    return [child for child in _visible(folder) if child.is_dir()]


def _visible(folder: Entry) -> list[Entry]:
    children: list[Entry] = list(folder.iterdir())
    return [
        child
        for child in sorted(children, key=lambda child: child.name)
        if not child.name.startswith(".") and child.name.lower() not in SYSTEM_NAMES
    ]
