import io
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from PIL import Image
from sklearn.datasets import load_sample_images

from protolab import PrototypeClassifier, load_encoder
from protolab.data import limits
from protolab.data.doodles import doodle
from protolab.data.pictures import PictureFile, read_picture
from protolab.data.strokes import Sketch, draw_strokes
from protolab.errors import InputError
from protolab.workspace import cards
from protolab.workspace.cards import embed_cards
from protolab.workspace.choice import wanted_encoder
from protolab.workspace.contents import pack
from protolab.workspace.database import FORMAT_VERSION, Database
from protolab.workspace.model import ProjectModel
from protolab.workspace.starter import last_project
from protolab.workspace.store import Workspace

OWNER = "owner"


class Desk:
    """One project in a workspace, as a tab has it open."""

    def __init__(self, path, project=None):
        self.path, self.workspace = path, Workspace(path)
        self.id = project or self.workspace.create(OWNER, "test")
        self.edit = self.workspace.edit(OWNER, self.id)

    def read(self):
        return self.workspace.read(OWNER, self.id)

    def names(self):
        project = self.read()
        places = {taught.name: taught.examples for taught in project.classes} | {None: project.pool}
        return {name: [picture.name for picture in pictures] for name, pictures in places.items()}

    def fill(self, name, *pictures):
        place = name and self.edit.add_class(name)
        return place, [self.edit.add_picture(place, line(picture)) for picture in pictures]


def line(name):
    return pack(Sketch([[(0, 0), (100, sum(name.encode()))]], name))


def saved(picture, name, **options):
    file = io.BytesIO()
    picture.save(file, name.split(".")[-1], **options)
    return PictureFile(name, file.getvalue())


def rows(path, table):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(f"SELECT * FROM {table}").fetchall()


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "work.sqlite")


def test_every_change_is_on_disk_when_it_returns(desk):
    cat, (a, b, _) = desk.fill("cat", "a", "b", "c")
    dog, _ = desk.fill("dog", "d")
    desk.edit.move_picture(a, dog)
    desk.edit.move_picture(b, None)
    desk.edit.rename_class(cat, "  big   cat ")
    assert Desk(desk.path, desk.id).names() == {"big cat": ["c"], "dog": ["a", "d"], None: ["b"]}


def test_two_connections_lose_none_of_each_others_changes(desk):
    place, _ = desk.fill("cat")
    tabs = [desk, Desk(desk.path, desk.id)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: tabs[n % 2].edit.add_picture(place, line(str(n))), range(40)))
    for tab in tabs:
        assert sorted(map(int, tab.names()["cat"])) == list(range(40))


def test_a_snapshot_stays_as_it_was_and_is_reused_until_a_change(desk):
    desk.fill("cat", "a")
    before = desk.read()
    assert desk.read() is before
    desk.edit.start_empty()
    assert desk.read() is not before
    assert before.examples[0].card.load().strokes == [[[0, 0], [100, ord("a")]]]


def test_reading_a_project_touches_no_picture_bytes(desk, monkeypatch):
    desk.fill("cat", "a", "b")
    statements, run = [], Database.run
    monkeypatch.setattr(Database, "run", lambda *args: statements.append(args[1]) or run(*args))
    card = desk.read().examples[0].card
    assert not any("contents" in statement for statement in statements)
    card.load()
    assert "contents" in statements[-1]


def test_equal_pictures_are_stored_once_but_stay_separate_examples(desk):
    _, (first, _) = desk.fill("cat", "a", "a")
    assert len(rows(desk.path, "contents")) == 1
    desk.edit.remove_picture(first)
    assert desk.names()["cat"] == ["a"]


def test_a_failed_change_leaves_nothing_behind(desk):
    with pytest.raises(InputError), desk.workspace.once("tab", 1) as is_new:
        assert is_new
        desk.edit.add_class("cat")
        desk.edit.add_class("cat")
    assert desk.names() == {None: []}
    assert desk.workspace.last_receipt("tab") == 0


def test_a_receipt_is_signed_once_even_across_a_restart(desk):
    def is_new(workspace, sender, number):
        with workspace.once(sender, number) as answer:
            return answer

    assert [is_new(desk.workspace, "tab", number) for number in (1, 2, 2, 1)] == [1, 1, 0, 0]
    restarted = Workspace(desk.path)
    assert not is_new(restarted, "tab", 2)
    assert is_new(restarted, "other tab", 1)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(some.lists(some.tuples(some.sampled_from(["class", "picture", "all"]), some.integers(0, 9))))
def test_undo_walks_back_through_any_removals(tmp_path_factory, removals):
    desk = Desk(tmp_path_factory.mktemp("undo") / "work.sqlite")
    for name in ("cat", "dog", "Class 1", None):
        desk.fill(name, f"{name} a", f"{name} b")
    earlier = []
    for kind, pick in removals:
        project = desk.read()
        pictures = project.examples + project.pool
        if kind == "class" and project.classes:
            desk.edit.remove_class(project.classes[pick % len(project.classes)].id)
        elif kind == "picture" and pictures:
            desk.edit.remove_picture(pictures[pick % len(pictures)].id)
        else:
            desk.edit.start_empty()
        earlier.append(project)
    for project in reversed(earlier):
        desk.edit.undo()
        assert (desk.read().classes, desk.read().pool) == (project.classes, project.pool)
    assert desk.read().last_removal is None


def test_undoing_a_fresh_start_keeps_the_work_done_since(desk):
    desk.fill("cat", "a")
    desk.fill("dog", "b")
    desk.edit.start_empty()
    first, _ = desk.read().classes
    desk.edit.rename_class(first.id, "cat")
    desk.edit.add_picture(first.id, line("new"))
    desk.edit.undo()
    assert desk.names() == {"cat (2)": ["a"], "dog": ["b"], "cat": ["new"], None: []}
    assert [taught.slot for taught in desk.read().classes] == [2, 1, 0]


def test_a_class_keeps_its_slot_when_others_go(desk):
    places = [desk.edit.add_class() for _ in range(3)]
    desk.edit.remove_class(places[1])
    assert [taught.slot for taught in desk.read().classes] == [0, 2]
    desk.edit.add_class()
    assert [taught.slot for taught in desk.read().classes] == [0, 2, 1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" \t", "needs a name"),
        (" cafe\u0301", "already a class called “café”"),
        ("Unlabeled", "name of the pool"),
        ("x" * 81, "at most 80"),
    ],
)
def test_a_bad_class_name_is_refused(desk, name, cause):
    desk.fill("café")
    place, _ = desk.fill("dog")
    with pytest.raises(InputError, match=cause):
        desk.edit.rename_class(place, name)
    assert list(desk.names()) == ["café", "dog", None]


def test_a_full_disk_gets_a_message_and_loses_nothing(desk):
    place, _ = desk.fill("cat", "kept")
    desk.workspace._database.run("PRAGMA max_page_count = 1")  # no more than it has
    noise = np.random.default_rng(0).integers(256, size=(200, 200), dtype=np.uint8)
    with pytest.raises(InputError, match="disk is full"):
        desk.edit.add_picture(place, pack(Image.fromarray(noise)))
    assert desk.names() == {"cat": ["kept"], None: []}


def test_limits_are_stated(desk, monkeypatch):
    monkeypatch.setattr(limits, "MOST_PICTURES", 2)
    monkeypatch.setattr(limits, "MOST_CLASSES", 1)
    place, _ = desk.fill("cat", "a", "b")
    with pytest.raises(InputError, match="at most 2 pictures"):
        desk.edit.add_picture(place, line("c"))
    with pytest.raises(InputError, match="at most 1 class"):
        desk.edit.add_class()


def test_a_stale_tab_cannot_put_pictures_into_a_removed_class(desk):
    cat, _ = desk.fill("cat")
    _, (picture,) = desk.fill("dog", "a")
    desk.edit.remove_class(cat)
    with pytest.raises(InputError, match="removed"):
        desk.edit.move_picture(picture, cat)
    with pytest.raises(InputError, match="removed"):
        desk.edit.add_picture(cat, line("b"))
    assert desk.names() == {"dog": ["a"], None: []}


def test_owners_are_kept_apart(desk):
    place, (picture,) = desk.fill("cat", "a")
    for reach in (desk.workspace.read, desk.workspace.edit, desk.workspace.delete):
        with pytest.raises(InputError):
            reach("visitor", desk.id)
    theirs = desk.workspace.edit("visitor", last_project(desk.workspace, "visitor"))
    with pytest.raises(InputError):
        theirs.remove_picture(picture)
    with pytest.raises(InputError):
        theirs.remove_class(place)
    assert desk.workspace.projects(OWNER) == {desk.id: "test"}
    assert desk.names() == {"cat": ["a"], None: []}


def test_a_newcomer_gets_one_starter_project_of_generated_examples(desk):
    with ThreadPoolExecutor(2) as threads:
        (project,) = set(threads.map(last_project, [desk.workspace] * 2, ["new"] * 2))
    starter = desk.workspace.read("new", project)
    assert [taught.name for taught in starter.classes] == ["cat", "house", "fish"]
    assert {example.generated for example in starter.examples} == {True}


def test_deleting_a_project_drops_only_the_pictures_that_no_other_holds(desk):
    desk.fill("cat", "shared", "private")
    other = Desk(desk.path)
    other.fill("dog", "shared")
    desk.workspace.delete(OWNER, desk.id)
    assert [key for key, *_ in rows(desk.path, "contents")] == [line("shared").key]
    assert list(desk.workspace.projects(OWNER)) == [other.id]


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    newer, damaged = tmp_path / "newer", tmp_path / "damaged"
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    damaged.write_bytes(b"not a database" * 100)
    for path, cause in [(newer, "newer ProtoLab"), (damaged, "can't be used")]:
        before = path.read_bytes()
        with pytest.raises(InputError, match=cause):
            Workspace(path)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("photo.jpeg", {"comment": "somewhere private", "restart_marker_blocks": 1}),
        ("photo.jpeg", {"progressive": True, "xmp": b"somewhere private"}),
        ("photo.png", {}),
        ("photo.webp", {"xmp": b"somewhere private"}),
        ("photo.webp", {"lossless": True}),
        ("photo.avif", {"xmp": b"somewhere private"}),
        ("photo.tiff", {"description": "somewhere private"}),
    ],
)
def test_a_stored_photo_keeps_its_pixels_and_loses_its_location(name, options):
    exif = Image.Exif()
    exif[0x0112] = 6  # turned a quarter
    exif.get_ifd(0x8825)[18] = "somewhere private"
    noise = np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)
    content = saved(Image.fromarray(noise), name, exif=exif, **options).content
    assert b"somewhere private" in content
    photo = PictureFile(name, content + b"a phone's video, from somewhere private")
    stored = pack(photo)
    assert b"somewhere private" not in stored.data
    assert read_picture(photo).size == (40, 60)
    assert np.array_equal(read_picture(stored.unpack()), read_picture(photo))
    assert name in ("photo.png", "photo.tiff") or len(stored.data) <= len(content)


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("heic").glob("*.heic")))
def test_a_heic_file_is_stored_as_it_is_but_for_its_metadata(path):
    video = b"\0\0\0\x19mpvdsomewhere private"
    stored = pack(PictureFile(path.name, path.read_bytes() + video))
    assert stored.format == "heic"
    assert len(stored.data) <= path.stat().st_size
    assert not re.search(b"private|Exif|xmpmeta", stored.data)
    assert np.array_equal(read_picture(stored.unpack()), read_picture(path))


def test_embeddings_outlast_a_restart_and_go_with_their_pictures(desk, monkeypatch):
    encoder = load_encoder("pixels")
    embed_cards(encoder, [line("a").card])  # met before it is saved
    desk.fill("cat", "a", "b")
    before = ProjectModel(desk.read(), encoder).vectors
    cards._memories.clear()
    monkeypatch.setattr(encoder, "forward", None)
    assert np.array_equal(ProjectModel(Desk(desk.path, desk.id).read(), encoder).vectors, before)
    desk.workspace.delete(OWNER, desk.id)
    assert rows(desk.path, "embeddings") == []


def test_a_deleted_project_leaves_no_byte_behind(desk):
    noise = Image.fromarray(np.random.default_rng(0).integers(256, size=(200, 200), dtype=np.uint8))
    content = pack(saved(noise, "a private name.png"))
    desk.edit.remove_picture(desk.edit.add_picture(desk.edit.add_class("a private class"), content))
    ProjectModel(desk.read(), load_encoder("pixels"))

    def on_disk():
        return b"".join(path.read_bytes() for path in desk.path.parent.iterdir())

    traces = [b"a private", *(content.data[at : at + 16] for at in (100, 10_000, 30_000))]
    assert all(trace in on_disk() for trace in traces)
    desk.workspace.delete(OWNER, desk.id)
    assert not any(trace in on_disk() for trace in traces)


def test_the_project_that_was_last_opened_is_the_one_that_comes_back(desk):
    newer = desk.workspace.create(OWNER, "newer")
    for project in (desk.id, newer, desk.id):
        desk.workspace.mark_opened(OWNER, project)
        assert last_project(Workspace(desk.path), OWNER) == project


def test_a_picture_that_the_encoder_cannot_use_is_left_out_and_named(desk):
    cat, _ = desk.fill("cat", "a")
    desk.fill("dog", "b")
    desk.edit.add_picture(cat, pack(saved(Image.new("L", (50, 50), 255), "wall.png")))
    model = ProjectModel(desk.read(), load_encoder("pixels"))
    assert [picture.name for picture in model.pictures] == ["a", "b"]
    assert [str(cause) for cause in model.left_out.values()] == ["wall.png: the drawing is blank."]


def test_an_example_in_the_wrong_class_is_pointed_out(desk):
    for name in ("fish", "house"):
        place = desk.edit.add_class(name)
        for seed in range(4):
            desk.edit.add_picture(place, pack(doodle(name, seed, 0.2)))
    stray = desk.edit.add_picture(place, pack(doodle("fish", 4, 0.2)))
    check = ProjectModel(desk.read(), load_encoder("drawings")).check
    assert (check.right, check.total) == (8, 9)
    assert {picture: like.name for picture, like in check.suspects.items()} == {stray: "fish"}


def test_the_encoder_goes_by_ones_own_examples_unless_one_is_chosen(tmp_path):
    path = tmp_path / "work.sqlite"
    desk = Desk(path, last_project(Workspace(path), OWNER))
    photo = pack(load_sample_images().filenames[0])
    desk.edit.add_picture(None, photo)
    assert wanted_encoder(desk.read()) == "drawings"
    desk.edit.add_picture(desk.read().classes[0].id, photo)
    assert wanted_encoder(desk.read()) == "photos"
    desk.edit.choose_encoder("pixels")
    assert wanted_encoder(Desk(path, desk.id).read()) == "pixels"


def test_the_answer_equals_the_librarys_on_the_same_files(desk):
    def file(name, seed):
        return saved(draw_strokes(doodle(name, seed).strokes), f"{name} {seed}.jpeg")

    labels = ["whale", "whale", "fish", None, None, None]
    files = [file(label or "fish", seed) for seed, label in enumerate(labels)]
    places = {name: desk.edit.add_class(name) for name in ("whale", "empty", "fish")}
    for label, picture in zip(labels, files, strict=True):
        desk.edit.add_picture(places.get(label), pack(picture))
    encoder, query = load_encoder("drawings"), file("whale", 9)

    answer = ProjectModel(desk.read(), encoder).answer(pack(query).card)

    library = PrototypeClassifier(encoder="drawings").fit(files, labels)
    expected = dict(zip(library.classes_, library.predict_proba([query])[0], strict=True))
    found = {guess.taught.name: guess.probability for guess in answer.guesses}
    assert found == pytest.approx(expected, rel=1e-3)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    gaps = np.linalg.norm(encoder.embed(files[:3]) - encoder.embed([query]), axis=1)
    assert [near.example.name for near in answer.neighbours] == [
        files[row].name for row in gaps.argsort()
    ]


def test_storing_changes_no_pixel_however_a_file_was_saved(shared_pictures):
    paths = [*shared_pictures.glob("drawing/*"), *shared_pictures.glob("photo/*")]
    assert paths
    for path in paths:
        stored = pack(PictureFile(path.name, path.read_bytes()))
        assert np.array_equal(read_picture(stored.unpack()), read_picture(path)), path.name
