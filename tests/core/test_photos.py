"""The photo encoders, with their real weights."""

import socket

import numpy as np
import pytest
import torch
from PIL import Image
from skimage import data as samples

from protolab import PrototypeClassifier, load_encoder
from protolab.data.pictures import PictureFile
from protolab.encoders import hub, save_encoder
from protolab.encoders.choice import choose_encoder
from protolab.encoders.files import NAMED
from protolab.encoders.photos import load_backbone
from protolab.errors import InputError
from protolab.methods.learner import Learner
from protolab.methods.settings import DISTANCES, METHODS
from protolab.training.staged import staged_dataset
from tests.core.cases import files_and_labels, write_classes
from tests.core.test_encoder_files import rewrite
from tests.needs import missing


def photo_encoder(name):
    try:
        hub.download(name)
    except InputError as error:
        missing(str(error))
    return load_encoder(name, "cpu")


@pytest.fixture(scope="module", params=hub.PHOTO_ENCODERS)
def encoder(request):
    return photo_encoder(request.param)


@pytest.fixture(scope="module")
def photos():
    return [Image.fromarray(read()) for read in (samples.coffee, samples.rocket, samples.chelsea)]


def test_every_way_of_saving_a_photo_embeds_next_to_it(encoder, shared_pictures, photos):
    clean = Image.open(shared_pictures / "photo" / "clean.png")
    rivals = [*map(clean.transpose, Image.Transpose), *photos]
    home, *others = encoder.embed([clean, *rivals])
    files = sorted((shared_pictures / "photo").iterdir())
    for file, vector in zip(files, encoder.embed(files), strict=True):
        assert np.linalg.norm(vector - home) < np.linalg.norm(vector - others, axis=1).min(), file


def test_a_photo_embeds_the_same_alone_or_in_a_batch(encoder, photos):
    pictures = [photos[0], Image.new("RGB", (1, 1))]
    alone = np.vstack([encoder.embed([picture]) for picture in pictures])
    assert alone == pytest.approx(encoder.embed(pictures), abs=1e-3)


def test_the_sides_of_a_wide_picture_are_seen(encoder):
    wide = Image.new("RGB", (400, 100), "white")
    wide.paste("red", (0, 0, 50, 100))
    assert encoder.prepare(wide)[:, 100, 5].tolist() == [255, 0, 0]


def test_every_distance_is_calibrated(encoder):
    assert encoder.mean.any()
    for distance in DISTANCES:
        fitted, generic = (each.calibration(distance) for each in (encoder.learner, Learner()))
        for name, value in generic.state_dict().items():
            assert not torch.equal(fitted.state_dict()[name], value), (distance, name)


def test_a_saved_file_names_its_backbones(encoder, tmp_path):
    save_encoder(encoder, path := tmp_path / "mine.safetensors")
    assert path.stat().st_size < 50_000
    loaded = load_encoder(path, "cpu")
    assert loaded.fingerprint == encoder.fingerprint
    backbones = hub.CATALOG[encoder.spec.architecture].backbones
    assert loaded.spec.provenance["backbones"] == [part.repository for part in backbones]


def test_cached_weights_load_with_no_network(monkeypatch):
    photo_encoder("photos")
    load_backbone.cache_clear()
    for name in ("getaddrinfo", "create_connection"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("It used the network."))
    assert load_encoder("photos").dimensions == 384 + 1280 + 96 * 16


@pytest.mark.parametrize(
    "change",
    [
        {"architecture": "hf-hub:stranger/model"},
        {"architecture": "resnet18.a1_in1k"},
        {"preprocessing": {"kind": "whole", "size": 100_000}},
        {"backbones": ["stranger/model"]},
    ],
)
def test_a_file_cannot_ask_for_other_weights(change, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "_missing", lambda _: pytest.fail("It looked for weights."))
    (path := tmp_path / "odd.safetensors").write_bytes(NAMED["photos"].read_bytes())
    rewrite(path, lambda header, _: header.update(change))
    with pytest.raises(InputError):
        load_encoder(path)


def test_shapes_are_learned_and_answers_are_soft(photos):
    encoder = photo_encoder("photos-small")
    data = staged_dataset("shape", photos, classes=3, each=16)
    vectors, turn = encoder.embed(data.pictures), np.arange(48) % 16
    taught, labels = turn < 10, np.where(turn < 6, data.labels, -1)
    for method in METHODS:
        model = PrototypeClassifier(encoder, method).fit(vectors[taught], labels[taught])
        assert model.score(vectors[~taught], data.labels[~taught]) > 0.6
        assert 0.5 < model.predict_proba(vectors[~taught]).max(axis=1).mean() < 0.99


def test_the_encoder_is_chosen_by_most_of_the_readable_pictures(photos, tmp_path):
    drawings = files_and_labels(write_classes(tmp_path, ["line", "ring", "cross"], 1))[0]
    broken = [PictureFile("broken.png", b"not a picture")] * 4
    assert choose_encoder([*drawings, photos[0]]) == "drawings"
    assert choose_encoder([*broken, drawings[0], *photos]) == "photos"
    assert choose_encoder(drawings[:1] * 30 + photos * 20) == "photos"
    assert choose_encoder(broken) == choose_encoder([]) == "drawings"


def test_classify_picks_photos_and_says_so(protolab, photos, tmp_path):
    photo_encoder("photos")
    for name, photo in zip(("cup", "rocket"), photos, strict=False):
        (tmp_path / "examples" / name).mkdir(parents=True)
        photo.save(tmp_path / "examples" / name / "one.jpg")
    photos[1].crop((100, 0, 500, 400)).save(new := tmp_path / "new.jpg")
    run = protolab("classify", tmp_path / "examples", new)
    assert run.err == "Using the photos encoder. Choose another with --encoder.\n"
    assert run.out.startswith(f"{new}: rocket (")
