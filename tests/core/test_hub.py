"""Downloading, against a stand-in for the hub on this machine."""

import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from protolab import load_encoder
from protolab.encoders import hub
from protolab.errors import InputError

SIZES = {f"/{backbone.repository}/resolve/main/model.safetensors": backbone.size
         for backbone in (hub.DINOV2, hub.MOBILENET)}  # fmt: skip


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status if self.path in SIZES else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"weights"')
        self.send_header("Content-Length", SIZES.get(self.path, 0))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        size = SIZES.get(self.path, 0)
        self.wfile.write(bytes(size - size // 8))
        time.sleep(0.5)  # long enough for a report of progress
        self.wfile.write(bytes(size // 8))

    def log_message(self, *_):
        pass


def point_at(monkeypatch, tmp_path, port):
    address = f"http://127.0.0.1:{port}"
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.status = [], 200
        point_at(monkeypatch, tmp_path, server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_reports_its_bytes_and_happens_once(server):
    size, reports = hub.MOBILENET.size, []
    assert (hub.is_downloaded("photos-small"), hub.download_size("photos-small")) == (False, size)
    assert server.asked == []
    hub.download("photos-small", lambda *told: reports.append((*told, threading.current_thread())))
    done, totals, threads = zip(*reports, strict=True)
    assert (set(totals), set(threads)) == ({size}, {threading.current_thread()})
    assert list(done) == sorted(done)
    assert done[-1] == size == Path(hub.cached_weights(hub.MOBILENET)).stat().st_size
    assert any(0 < part < size for part in done)

    server.asked.clear()
    hub.download("photos-small")
    assert (hub.is_downloaded("photos-small"), hub.download_size("photos-small")) == (True, 0)
    assert hub.download_size("photos") == hub.DINOV2.size  # the two share a backbone
    assert server.asked == []


def test_by_default_the_size_and_progress_go_to_stderr(server, capsys):
    hub.download("photos-small")
    out, err = capsys.readouterr()
    assert out == ""
    assert "14 MB" in err
    assert "100%" in err


def test_damaged_weights_are_explained(server):
    from protolab.encoders.photos import load_backbone

    load_backbone.cache_clear()
    with pytest.raises(InputError, match=r"damaged.*--force-download"):
        load_encoder("photos-small")  # the stand-in serves zeros


@pytest.mark.parametrize("status", [403, 503])
def test_a_refusal_is_not_retried(server, status):
    server.status = status
    with pytest.raises(InputError, match="hf download timm/mobilenetv2"):
        hub.download("photos-small")
    assert len(server.asked) == 1


def test_no_network_says_what_to_fetch_and_leaves_drawings_usable(monkeypatch, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        point_at(monkeypatch, tmp_path, closed.getsockname()[1])
        with pytest.raises(InputError, match=r"102 MB.*dinov2.*mobilenetv2"):
            load_encoder("photos")
        assert hub.is_downloaded("drawings")
        assert load_encoder("drawings").dimensions
