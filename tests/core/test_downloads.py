"""Downloading, from a loopback server that can misbehave. No real address is ever used."""

import hashlib
import io
import os
import pickle
import signal
import subprocess
import sys
import tarfile
import zipfile
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from protolab.cli import main
from protolab.data import downloads, remote
from protolab.data.datasets import load_dataset
from protolab.data.downloads import download
from protolab.errors import InputError

REAL = downloads.DOWNLOADS
LINE = b'{"word":"cat","recognized":true,"drawing":[[[0,9],[0,9]]]}\n'
BIRD = "CUB_200_2011/images/001.Albatross/a.jpg"
FIRST, SECOND = "images_background.zip", "images_evaluation.zip"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        fault, body = server.faults.get(name), server.files[name]
        server.asked.append(name)
        moved = fault == "redirect" and "moved" not in self.path
        self.send_response(302 if moved else 404 if fault == "404" else 200)
        if moved:
            self.send_header("Location", f"/moved/{name}")
        if fault != "unmeasured":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(
                body[: len(body) // 2] if fault in ("cut", "stall", "unmeasured") else body
            )
        if fault == "stall":
            server.stalled.set()
            server.closing.wait()

    def log_message(self, *_):
        pass


def packed(name, files):
    buffer = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                archive.addfile(member)
            else:
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


class Site(ThreadingHTTPServer):
    """Serves small copies of the three data sets, and `catalogue` points at them."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.asked, self.catalogue = {}, {}, [], {}
        self.stalled, self.closing = Event(), Event()
        self.offer(
            "omniglot",
            {"images_background/Greek/character01/a.png": b"alpha"},
            {"images_evaluation/Keble/character01/b.png": b"keble"},
        )
        self.offer("cub", {BIRD: b"bird", "attributes.txt": b"1 wing"})
        names = [f"{name}.ndjson" for name in ("cat", "hot%20dog", "car", "ant")]
        self.files |= dict.fromkeys(names, LINE * 2000)
        parts = [replace(REAL["quickdraw"].parts[0], url=self.url(name)) for name in names]
        self.catalogue["quickdraw"] = replace(REAL["quickdraw"], parts=tuple(parts))

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/{name}"

    def offer(self, dataset, *contents):
        parts = []
        for part, files in zip(REAL[dataset].parts, contents, strict=True):
            body = self.files[part.name] = packed(part.name, files)
            md5, url = hashlib.md5(body).hexdigest(), self.url(part.name)
            parts.append(replace(part, url=url, size=len(body), md5=md5, class_count=1))
        self.catalogue[dataset] = replace(REAL[dataset], parts=tuple(parts))


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("PROTOLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site() as server:
        monkeypatch.setattr(downloads, "DOWNLOADS", server.catalogue)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".lock")


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("omniglot", ("Greek/character01",)),
        ("quickdraw", ("cat", "hot dog")),
        ("cub", ("001.Albatross",)),
    ],
)
def test_a_download_can_be_loaded_and_is_not_repeated(site, data, name, classes):
    site.faults = dict.fromkeys(site.files, "redirect")
    entry, reports = site.catalogue[name], []
    assert not entry.is_present()
    assert download(name, lambda *report: reports.append(report))
    assert reports == sorted(reports) and reports[-1] == (entry.size, entry.size)
    assert entry.is_present() and names_in(data) == [name]
    assert load_dataset(name, "train").class_names == classes
    site.asked.clear()
    assert download(name) and not site.asked


def test_only_the_first_drawings_of_missing_categories_are_read(site, data):
    site.faults = dict.fromkeys(site.files, "stall")  # the files' ends never come
    (data / "quickdraw").mkdir(parents=True)
    (data / "quickdraw" / "car.ndjson").write_bytes(LINE)
    assert download("quickdraw")
    assert (data / "quickdraw" / "cat.ndjson").read_bytes() == LINE * 200
    assert (data / "quickdraw" / "car.ndjson").read_bytes() == LINE
    assert "car.ndjson" not in site.asked


@pytest.mark.parametrize(
    ("name", "file", "fault", "cause"),
    [
        ("omniglot", SECOND, "404", "answered 404"),
        ("omniglot", SECOND, "cut", "cut short"),
        ("omniglot", SECOND, "unmeasured", "checksum"),
        ("omniglot", SECOND, "stall", "stopped answering"),
        ("omniglot", SECOND, b"something else", "checksum"),
        ("omniglot", SECOND, bytes(5000), "far larger"),
        ("quickdraw", "ant.ndjson", "404", "answered 404"),
        ("quickdraw", "ant.ndjson", LINE * 199, "200 Quick, Draw! drawings"),
        ("quickdraw", "ant.ndjson", (LINE * 200)[:-9], "200 Quick, Draw! drawings"),
        ("quickdraw", "ant.ndjson", b"<p>Sign in</p>\n" * 300, "200 Quick, Draw! drawings"),
    ],
    ids=lambda value: "body" if isinstance(value, bytes) else value,
)
def test_a_failure_gives_advice_and_leaves_nothing(
    site, data, monkeypatch, name, file, fault, cause
):
    (site.files if isinstance(fault, bytes) else site.faults)[file] = fault
    if fault == "stall":
        monkeypatch.setattr(remote, "PATIENCE", 0.3)
    with pytest.raises(InputError, match=cause) as error:
        download(name)
    assert site.url(file) in str(error.value) and str(data / name) in str(error.value)
    assert names_in(data) == []


def test_an_archive_put_there_by_hand_is_checked_used_and_kept(site, data):
    archive = data / "cub" / "CUB_200_2011.tgz"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(b"half")
    with pytest.raises(InputError, match=r"Can't use .*checksum"):
        download("cub")
    assert archive.read_bytes() == b"half"
    archive.write_bytes(site.files[archive.name])
    assert download("cub") and not site.asked
    assert names_in(archive.parent) == ["CUB_200_2011", archive.name, "attributes.txt"]
    assert (data / "cub" / BIRD).read_bytes() == b"bird"


def test_existing_files_outlive_failure_and_success(site, data):
    mine = data / "omniglot/images_background/Mine/character01/a.png"
    mine.parent.mkdir(parents=True)
    mine.write_bytes(b"mine")
    site.faults[SECOND] = "cut"
    with pytest.raises(InputError, match="cut short"):
        download("omniglot")
    assert not site.catalogue["omniglot"].is_present()
    site.faults.clear()
    assert download("omniglot") and site.catalogue["omniglot"].is_present()
    assert mine.read_bytes() == b"mine" and FIRST not in site.asked


def test_an_incomplete_folder_is_not_replaced(site, data):
    (data / "cub/CUB_200_2011/notes").mkdir(parents=True)
    with pytest.raises(InputError, match="CUB_200_2011 is incomplete"):
        download("cub")
    assert not site.asked and names_in(data / "cub/CUB_200_2011") == ["notes"]


@pytest.mark.parametrize("path", ["../out", "CUB_200_2011/../../out", "{data}/out"])
@pytest.mark.parametrize("name", ["omniglot", "cub"])
def test_an_archive_cannot_write_outside_its_folder(site, data, name, path):
    site.offer(name, *[{path.format(data=data): b"out"}] * len(REAL[name].parts))
    with pytest.raises(InputError, match="leads outside"):
        download(name)
    assert names_in(data) == []


def test_links_in_an_archive_are_left_out(site, data):
    site.offer("cub", {"CUB_200_2011/up": str(data), "CUB_200_2011/up/out": b"out", BIRD: b"bird"})
    assert download("cub")
    assert names_in(data) == ["cub"] and not (data / "cub/CUB_200_2011/up").is_symlink()


def test_a_stalled_download_keeps_a_second_out_and_can_be_stopped(site, data):
    site.faults[SECOND] = "stall"
    stop, results = Event(), []
    thread = Thread(target=lambda: results.append(download("omniglot", stop=stop)))
    thread.start()
    assert site.stalled.wait(30)
    with pytest.raises(InputError, match="already being downloaded"):
        download("omniglot")
    stop.set()
    thread.join()
    assert results == [False] and names_in(data) == []


def test_a_stop_while_unpacking_leaves_nothing(data):
    stop = Event()
    assert not download("cub", lambda done, total: done == total and stop.set(), stop)
    assert names_in(data) == []


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_ended_command_leaves_nothing_and_can_be_repeated(site, data, tmp_path, ending):
    site.faults[SECOND] = "stall"
    (tmp_path / "catalogue").write_bytes(pickle.dumps(site.catalogue))
    code = (
        "import pickle, signal, protolab.cli, protolab.data.downloads as downloads;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"  # background jobs ignore it
        "downloads.DOWNLOADS = pickle.load(open('catalogue', 'rb'));"
        "protolab.cli.main(['download', 'omniglot'])"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, stderr=-1) as command:
        stalled = site.stalled.wait(60)
        command.send_signal(signal.Signals[ending])
        assert stalled and b"Traceback" not in command.communicate()[1]
    assert command.returncode and names_in(data) == []
    site.faults.clear()
    assert download("omniglot")


def test_what_a_kill_left_half_unpacked_is_cleared(data):
    (data / ".cub.partial/CUB_200_2011/images/002.Half").mkdir(parents=True)
    assert download("cub")
    assert names_in(data) == ["cub"]
    assert load_dataset("cub", "train").class_names == ("001.Albatross",)


def test_a_data_folder_that_cannot_be_written_is_named(data):
    data.touch()
    with pytest.raises(InputError, match="Set PROTOLAB_DATA"):
        download("cub")


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("quickdraw", 0, "CC BY 4.0"),
        ("miniimagenet", 1, "no official download"),
        ("birds", 1, "Choose from"),
    ],
)
def test_the_command(capsys, name, status, words):
    with pytest.raises(SystemExit) as ended:
        main(["download", name])
    assert ended.value.code == status and words in "".join(capsys.readouterr())
