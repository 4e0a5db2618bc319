import json

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from protolab.encoders import SHIPPED, Encoder, EncoderSpec, load_encoder, save_encoder
from protolab.encoders.preprocessing import Preprocessing
from protolab.errors import InputError
from tests.core.cases import files_and_labels, write_classes


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return files_and_labels(write_classes(tmp_path_factory.mktemp("pictures"), "abc", 2))[0]


@pytest.fixture
def saved(tmp_path):
    """An encoder that differs everywhere from a new one, and its file."""
    encoder = Encoder(EncoderSpec("conv4", Preprocessing("ink", 28), "cosine", {"note": "猫"}))
    for tensor in encoder.state_dict().values():
        tensor.mul_(2).add_(1 if tensor.ndim < 2 else 0)
    save_encoder(encoder, tmp_path / "own.safetensors")
    return encoder, tmp_path / "own.safetensors"


def rewrite(path, change):
    with safe_open(path, framework="pt") as file:
        header = json.loads(file.metadata()["protolab"])
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    change(header, tensors)
    save_file(tensors, path, metadata={"protolab": json.dumps(header)})


@pytest.mark.parametrize("name", SHIPPED)
def test_a_picture_embeds_the_same_alone_or_in_a_batch(name, pictures):
    encoder = load_encoder(name)
    together = encoder.embed(pictures)
    assert (together.dtype, together.shape) == (np.float32, (6, encoder.dimensions))
    alone = np.vstack([encoder.embed([picture]) for picture in pictures])
    assert alone == pytest.approx(together, abs=1e-4)
    assert encoder.embed([]).shape == (0, encoder.dimensions)


def test_embedding_in_the_middle_of_training_uses_and_changes_no_batch_statistics(saved, pictures):
    encoder, _ = saved
    expected = encoder.embed(pictures)
    assert np.array_equal(encoder.train().embed(pictures), expected)
    assert encoder.training
    assert np.array_equal(encoder.eval().embed(pictures), expected)


def test_a_saved_encoder_comes_back_whole(saved, pictures):
    encoder, path = saved
    loaded = load_encoder(path, "cpu")
    assert (loaded.spec, loaded.fingerprint) == (encoder.spec, encoder.fingerprint)
    torch.testing.assert_close(loaded.state_dict(), encoder.state_dict(), rtol=0, atol=0)
    assert loaded.embed(pictures) == pytest.approx(encoder.embed(pictures), rel=1e-4, abs=1e-4)
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_method_that_is_newer_than_the_file_keeps_its_generic_parameters(saved):
    _, path = saved
    name = "learner.calibrations.cosine.methods.cluster.offset"
    rewrite(path, lambda header, tensors: tensors.pop(name))
    loaded = load_encoder(path, "cpu")
    assert loaded.state_dict()[name] == Encoder(loaded.spec).state_dict()[name]


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "a pickle": lambda path: torch.save({"weights": torch.ones(2)}, path),
    "another program's": lambda path: save_file({"weights": torch.ones(2)}, path),
    "no weights": lambda path: rewrite(path, lambda _, tensors: tensors.pop("mean")),
    "wrong shape": lambda path: rewrite(path, lambda _, t: t.update(mean=torch.ones(3))),
    "not finite": lambda path: rewrite(path, lambda _, tensors: tensors["mean"].fill_(torch.nan)),
    "no description": lambda path: save_file({"mean": torch.ones(2)}, path, {"protolab": "1"}),
    "no format": lambda path: rewrite(path, lambda header, _: header.pop("format")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_named(saved, damage):
    _, path = saved
    DAMAGE[damage](path)
    with pytest.raises(InputError, match=r"own\.safetensors is damaged"):
        load_encoder(path)


def test_a_newer_file_and_an_unknown_name_are_explained(saved):
    _, path = saved
    rewrite(path, lambda header, _: header.update(architecture="other"))
    with pytest.raises(InputError, match="Unknown architecture 'other'"):
        load_encoder(path)
    rewrite(path, lambda header, _: header.update(format=99))
    with pytest.raises(InputError, match="format version 99: update ProtoLab"):
        load_encoder(path)
    with pytest.raises(InputError, match="No encoder 'drawing': give a file or one of drawings"):
        load_encoder("drawing")
