"""Project files: what is written opens again, and whatever else is refused with no harm done."""

import csv
import io
import json
import re
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from PIL import Image

from protolab import load_encoder
from protolab.cli import main
from protolab.data.doodles import doodle
from protolab.data.folders import read_examples
from protolab.data.strokes import draw_strokes
from protolab.data.zips import Zip
from protolab.errors import InputError
from protolab.workspace.archive import (
    MANIFEST,
    open_project_file,
    read_project_file,
    write_project_file,
)
from protolab.workspace.contents import pack
from protolab.workspace.file_names import Namer
from protolab.workspace.jobs import Progress
from protolab.workspace.model import ProjectModel
from tests.core.test_workspace import OWNER, Desk, rows, saved

AWKWARD = [
    "../../up",
    "a/b",
    "a\\b",
    "a_b",
    "CON",
    "nul.txt",
    ".hidden",
    "..",
    "end. ",
    "猫",
    "كلب",
]
AWKWARD += ["__MACOSX", "Thumbs.db", ".unlabeled", "C:", "🐈" * 80, "🐈" * 79, MANIFEST]
SEEDED = settings(max_examples=60, deadline=None, derandomize=True)


def written(project):
    write_project_file(project, file := io.BytesIO())
    return file.getvalue()


def opened(desk, data, progress=None):
    file = read_project_file(Zip("project.zip", data).files())
    if file is None:
        raise InputError("no manifest")
    return Desk(desk.path, open_project_file(desk.workspace, OWNER, file, progress or Progress()))


def rewritten(data, change):
    """`change` edits the zip's files, as a dict of names and bytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        files = {name: old.read(name) for name in old.namelist()}
    change(files)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name, content in files.items():
            new.writestr(name, content)
    return file.getvalue()


def with_manifest(data, **changes):
    def change(files):
        files[MANIFEST] = json.dumps(json.loads(files[MANIFEST]) | changes)

    return rewritten(data, change)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("source") / "work.sqlite")
    desk.edit.remove_class(desk.edit.add_class("removed"))
    exif = Image.Exif()
    exif.get_ifd(0x8825)[18] = "somewhere private"
    for name, suffix in [("cat", "jpeg"), ("fish", "webp"), (None, "png")]:
        place = name and desk.edit.add_class(name, slot=len(name))
        pixels = draw_strokes(doodle(name or "cat", 1).strokes).resize((64, 64))
        desk.edit.add_picture(place, pack(saved(pixels, f"scan.{suffix}", exif=exif)))
        desk.edit.add_picture(place, pack(doodle(name or "fish", 2)), generated=True)
    desk.edit.add_class("empty")
    return desk


@pytest.fixture(scope="module")
def data(source):
    return written(source.read())


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "work.sqlite")


def test_a_project_opens_elsewhere_with_the_same_answers(source, data, desk):
    copy, encoder, query = opened(desk, data), load_encoder("drawings"), pack(doodle("cat", 9)).card
    assert copy.names() == source.names()
    assert [taught.slot for taught in copy.read().classes] == [3, 4, 0]
    assert [picture.generated for picture in copy.read().pool] == [False, True]
    assert (copy.read().name, copy.read().encoder) == ("test (2)", None)
    here, there = (ProjectModel(each.read(), encoder).answer(query) for each in (source, copy))
    for mine, theirs in zip(here.guesses, there.guesses, strict=True):
        assert theirs.distance == pytest.approx(mine.distance, rel=1e-5)
    assert b"somewhere private" not in data


def test_a_project_file_is_ordinary_folders_of_pictures(data, tmp_path):
    zipfile.ZipFile(io.BytesIO(data)).extractall(tmp_path)
    examples = read_examples(tmp_path)
    formats = {
        name: {Image.open(path).format for path in paths}
        for name, paths in examples.classes.items()
    }
    assert formats == {"cat": {"JPEG", "PNG"}, "fish": {"WEBP", "PNG"}}
    assert len(examples.unlabeled) == 2


def test_pictures_added_to_an_unzipped_project_are_opened_too(source, data, desk):
    def change(files):
        added = ["cat/a.png", "empty/b.png", "owl/deep/c.png", "Unlabeled/d.png"]
        files |= dict.fromkeys(added, files["unlabeled/scan.png"])
        files |= dict.fromkeys(["cat/.DS_Store", "__MACOSX/cat/._a.png", "owl/", "notes.txt"], b"")

    expected = source.names() | {"empty": ["b.png"], "owl": ["c.png"]}
    expected["cat"].append("a.png")
    expected[None].append("d.png")
    assert opened(desk, rewritten(data, change)).names() == expected


def test_the_command_takes_a_project_file_and_writes_the_apps_table(desk, tmp_path):
    for name, drawn in {"cat/kitten": "cat", "CON": "fish"}.items():
        desk.edit.add_picture(desk.edit.add_class(name), pack(doodle(drawn, 0)))
    desk.edit.add_class("empty")
    desk.edit.choose_encoder("pixels")
    project, query, table = (tmp_path / name for name in ("project.zip", "new.png", "labels.csv"))
    project.write_bytes(written(desk.read()))
    draw_strokes(doodle("fish", 1).strokes).save(query)

    with pytest.raises(SystemExit, match="0"):
        main(["classify", str(project), str(query), "--csv", str(table)])

    (row,) = csv.DictReader(io.StringIO(table.read_text("utf-8-sig")))
    answer = ProjectModel(desk.read(), load_encoder("pixels")).answer(pack(query).card)
    assert row["label"] == answer.guesses[0].taught.name
    for guess in answer.guesses:
        assert float(row[f"p({guess.taught.name})"]) == pytest.approx(guess.probability, rel=1e-4)


def test_awkward_names_come_back_and_never_escape(desk):
    for name in AWKWARD:
        desk.fill(name, name, "same.png", "SAME.PNG", "same.jpg")
    desk.edit.choose_encoder("pixels")
    data = written(desk.read())
    assert all(path.count("/") == 1 for path in zipfile.ZipFile(io.BytesIO(data)).namelist()[:-1])
    assert [len(files) for files in read_examples(data).classes.values()] == [4] * len(AWKWARD)
    copy = opened(desk, data)
    assert copy.names() == desk.names()
    assert copy.read().encoder == "pixels"


@SEEDED
@given(some.lists(some.text(max_size=120) | some.sampled_from([*AWKWARD, "con", "É", "e\u0301"])))
def test_any_names_become_distinct_names_that_every_system_accepts(names):
    safe = list(map(Namer(), names + names))
    assert len({unicodedata.normalize("NFD", name).casefold() for name in safe}) == len(safe)
    for name in safe:
        assert 0 < len(name.encode()) < 128
        assert not re.search(r'[<>:"/\\|?*\0-\x1f]|^\.|[. ]$', name)
        assert name.split(".")[0].upper() not in ("CON", "NUL")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: with_manifest(data, format=2, classes="anything"), "newer ProtoLab"),
        (lambda data: with_manifest(data, encoder="/a/file"), "Unknown encoder"),
        (lambda data: with_manifest(data, unlabeled=[{"file": "../a", "name": ""}]), "lacks ../a"),
        (lambda data: rewritten(data, lambda files: files.update({MANIFEST: "[" * 9999})), "damag"),
        (lambda data: rewritten(data, lambda files: files.pop("fish/scan.webp")), "lacks fish/"),
        (lambda data: rewritten(data, lambda f: f.update({"unlabeled/scan.png": ""})), "is empty"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_leaves_nothing(data, desk, damage, cause):
    with pytest.raises(InputError, match=cause):
        opened(desk, damage(data))
    assert len(rows(desk.path, "projects")) == 1
    assert rows(desk.path, "contents") == []


def test_a_stop_leaves_no_half_of_a_project(data, desk):
    with pytest.raises(InputError, match="stopped"):
        opened(desk, data, Progress(stopped=True))
    assert len(rows(desk.path, "projects")) == 1


@SEEDED
@given(seed=some.integers(0, 2**32))
def test_with_any_bytes_changed_it_opens_whole_or_not_at_all(source, data, tmp_path_factory, seed):
    random, damaged = np.random.default_rng(seed), bytearray(data)
    reach = random.choice([len(data), 1_000])  # the directory is at the end
    for place in random.integers(reach, size=random.integers(1, 4)):
        damaged[-1 - place] = random.integers(256)
    desk = Desk(tmp_path_factory.mktemp("bytes") / "work.sqlite")
    try:
        assert opened(desk, bytes(damaged)).names() == source.names()
    except InputError:
        assert len(rows(desk.path, "projects")) == 1


JSON = some.recursive(
    some.none() | some.booleans() | some.integers() | some.floats() | some.text(max_size=90),
    lambda inner: some.lists(inner, max_size=2) | some.dictionaries(some.text(), inner, max_size=2),
    max_leaves=3,
)


@SEEDED
@given(value=JSON, draws=some.data())
def test_any_value_in_the_manifest_opens_or_gets_a_message(data, tmp_path_factory, value, draws):
    manifest = holder = json.loads(zipfile.ZipFile(io.BytesIO(data)).read(MANIFEST))
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = draws.draw(some.sampled_from(keys))
        if not (
            isinstance(holder[key], dict | list) and holder[key] and draws.draw(some.integers(0, 4))
        ):
            break
        holder = holder[key]
    holder[key] = value
    desk = Desk(tmp_path_factory.mktemp("manifest") / "work.sqlite")
    try:
        assert written(opened(desk, with_manifest(data, **manifest)).read())
    except InputError:
        assert len(rows(desk.path, "projects")) == 1
