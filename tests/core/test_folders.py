import io
import pickle
import struct
import unicodedata
import zipfile

import numpy as np
import pytest

from protolab.data import limits
from protolab.data.folders import list_pictures, read_examples
from protolab.data.pictures import PictureError, PictureFile, picture_name, read_picture
from protolab.errors import InputError
from tests.core.cases import write_classes

JUNK = ["__MACOSX/a/._1.png", "a/._1.png", ".DS_Store", "a/THUMBS.DB", "a/desktop.ini"]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def sizes(examples):
    return {name: len(pictures) for name, pictures in examples.classes.items()}


def with_field(content, offset, value):
    """The zip with one field of its first entry's record overwritten."""
    start = content.index(b"PK\1\2") + offset
    return content[:start] + value + content[start + len(value) :]


@pytest.mark.parametrize("wrap", ["", "pets/", "my things/v1.2/"])
def test_folders_zips_and_uploads_agree(tmp_path, wrap):
    paths = ["a/1.png", "a/x/y/2.png", "Dr. 猫/1", "cafe\u0301/1", "caf\xe9/2", "UnLabelled/z/1"]
    files = {wrap + path: b"x" for path in [*paths, "read.me", *JUNK]}
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    for source in [
        tmp_path,
        zipped(files),
        PictureFile("up.zip", zipped({path.replace("/", "\\"): b"x" for path in files})),
        [(path, io.BytesIO(content)) for path, content in files.items()],
    ]:
        examples = read_examples(source)
        assert list(sizes(examples).items()) == [("Dr. 猫", 1), ("a", 2), ("caf\xe9", 2)]
        assert (len(examples.unlabeled), len(examples.loose)) == (1, 1)
        assert len(list_pictures(source)) == 7


def test_a_lone_class_or_pool_is_no_wrapper():
    assert sizes(read_examples([("cat/1", b""), ("cat/more/2", b"")])) == {"cat": 2}
    assert len(read_examples([("unlabeled/a/1", b""), ("unlabeled/b/1", b"")]).unlabeled) == 2


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["猫", "Vögel", "고양이"]),
        ("cp437", ["Vögel", "Bären", "café"]),
        ("cp850", ["Árbol", "pão"]),
        ("cp852", ["żółw", "słoń"]),
        ("cp866", ["Кошка", "собака"]),
        ("cp932", ["猫", "犬", "表ソ"]),
        ("cp932", ["ねこ", "イヌ"]),
        ("gbk", ["猫", "狗"]),
        ("cp949", ["고양이", "강아지"]),
        ("cp950", ["小狗", "飛機", "花"]),
    ],
)
def test_unmarked_zip_names(encoding, names):
    spelled = [unicodedata.normalize("NFD" if encoding == "utf-8" else "NFC", n) for n in names]
    raw = [name.encode(encoding) for name in spelled]
    stand_ins = {letter * len(name): name for letter, name in zip("QWZ", raw, strict=False)}
    content = zipped({f"{stand_in}/1.png": b"x" for stand_in in stand_ins})
    for stand_in, name in stand_ins.items():
        content = content.replace(f"{stand_in}/1.png".encode(), name + b"/1.png")
    classes = read_examples(content).classes
    assert list(classes) == sorted(names)
    assert [files[0].content for files in classes.values()] == [b"x"] * len(names)


def test_links_that_loop_are_not_followed(tmp_path):
    top = write_classes(tmp_path / "top", ["a", "b"], 2)
    (top / "a" / "up").symlink_to(tmp_path)
    (top / "a" / "here").symlink_to(top / "a")
    (top / "b" / "knot").symlink_to(top / "b" / "knot")
    (top / "c").symlink_to(top / "a")
    assert sizes(read_examples(top)) == {"a": 2, "b": 3, "c": 2}


def test_a_bad_entry_is_named_when_it_is_read():
    content = zipped({"a/1": b"first", "b/2": b"second"}, zipfile.ZIP_STORED)
    for damaged, cause in [
        (content.replace(b"first", b"worst"), "damaged"),
        (with_field(content, 8, b"\1"), "password"),
        (with_field(content, 10, b"\x0c"), "method"),
        (with_field(content, 24, struct.pack("<L", 2**31)), "the limit"),
    ]:
        bad, good = list_pictures(damaged)
        with pytest.raises(PictureError, match=f"^a/1: .*{cause}"):
            read_picture(bad)
        assert pickle.loads(pickle.dumps(good)).content == b"second"


def test_whole_sources_are_refused(tmp_path, monkeypatch):
    content = zipped({"a/1": bytes(10**6)})
    monkeypatch.setattr(limits, "SWELLING_CHECKED_FROM", 10**5)
    monkeypatch.setattr(limits, "MOST_FILES", 5)
    many = {f"a/{number}": b"" for number in range(6)}
    for source, cause in [
        (content[:-30], "cut short"),
        (with_field(content, 8, b"\1"), "password"),
        (content, "would unpack to"),
        (zipped(many), "limit of 5 files"),
        (many.items(), "limit of 5 files"),
        (write_classes(tmp_path, ["a", "b"], 3), "limit of 5 files"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_examples(source)


def test_damaged_zips_are_read_or_refused():
    sound, rng = zipped({"猫/1": b"x" * 50, "b/2": b"y" * 50}), np.random.default_rng(0)
    for _ in range(500):
        content = bytearray(sound)
        content[rng.integers(len(sound))] ^= 1 << rng.integers(8)
        try:
            contents = {file.content for file in list_pictures(bytes(content))}
        except InputError:
            continue
        assert contents <= {b"x" * 50, b"y" * 50, b""}


def test_classify_names_bad_entries_and_loads_the_rest(protolab, tmp_path):
    top = write_classes(tmp_path / "top", ["a", "b"], 2)
    files = {picture_name(f.relative_to(top)): f.read_bytes() for f in top.glob("*/*")}
    files |= {"a/cut.png": files["a/0.png"][:60], "../out/x.png": files["a/0.png"]}
    (tmp_path / "top.zip").write_bytes(zipped(files))
    before = set(tmp_path.parent.rglob("x.png"))
    run = protolab("classify", tmp_path / "top.zip", top / "b" / "0.png")
    assert run.status == 1
    assert "0.png: b" in run.out
    assert "a/cut.png: the PNG file is cut short" in run.err
    assert "../out/x.png: its path leads outside" in run.err
    assert set(tmp_path.parent.rglob("x.png")) == before


def test_a_zip_of_too_many_files_is_refused_before_its_index_is_read(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)  # writes the end record of large zips
    content = zipped({f"a/{number}": b"" for number in range(6)})
    assert sizes(read_examples(content)) == {"a": 6}
    monkeypatch.setattr(limits, "MOST_FILES", 5)
    with pytest.raises(InputError, match="limit of 5 files"):
        read_examples(content.replace(b"PK\1\2", b"junk"))


def test_splits_are_not_taken_for_classes():
    with pytest.raises(InputError, match="Test, train are splits"):
        read_examples([("data/train/cat/1", b""), ("data/Test/cat/1", b"")])
    assert sizes(read_examples([("train/old/1", b""), ("bus/1", b"")])) == {"bus": 1, "train": 1}
