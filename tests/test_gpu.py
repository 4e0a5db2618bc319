"""Training and embedding on a GPU agree with the CPU. Needs no data set and no app."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
import torch

from protolab.data.doodles import doodle
from protolab.device import pick_device
from protolab.encoders import SHIPPED, load_encoder, save_encoder
from protolab.errors import InputError
from protolab.methods.settings import DISTANCES, METHODS, Settings
from protolab.training.recipes import make_recipe
from protolab.training.trainer import Trainer
from tests.training.patterns import accuracies, corpora

GPU = pick_device()
pytestmark = [pytest.mark.gpu, pytest.mark.skipif(GPU.type == "cpu", reason="needs a GPU")]
needs_cuda = pytest.mark.skipif(GPU.type != "cuda", reason="needs CUDA")


CORPUS = corpora(train=200, validation=20)
RECIPE = make_recipe("fast", steps=100, way=32, validations=4, distortion=0.1)


@pytest.mark.parametrize("name", SHIPPED)
def test_embeddings_agree_with_the_cpu(name):
    pictures = [doodle(thing, seed) for thing in ("cat", "house", "fish") for seed in range(5)]
    on_cpu, on_gpu = (load_encoder(name, device).embed(pictures) for device in ("cpu", GPU))
    np.testing.assert_allclose(on_gpu, on_cpu, atol=2e-3)  # convolutions may use TensorFloat-32


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("method", METHODS)
def test_refinement_agrees_with_the_cpu(method, distance):
    def probabilities(device):
        points = torch.randn(4, 40, 16, generator=torch.Generator().manual_seed(0)).to(device) / 4
        support, pool, queries = points.split([10, 20, 10], dim=1)
        one_hot = torch.eye(5, device=device).repeat(4, 2, 1)
        learner = load_encoder("untrained", device).learner
        trace = learner(support, one_hot, pool, Settings(method, distance, steps=2))
        return trace.log_probabilities(queries).exp().cpu()

    torch.testing.assert_close(probabilities(GPU), probabilities("cpu"), atol=1e-3, rtol=0)


def test_training_learns_as_much_as_on_the_cpu():
    on_gpu, on_cpu = (accuracies(Trainer(CORPUS, RECIPE, device=where)) for where in (GPU, "cpu"))
    assert on_gpu[-1] > on_gpu[0] + 0.2
    assert on_gpu[-1] == pytest.approx(on_cpu[-1], abs=0.06)


@needs_cuda
@pytest.mark.parametrize("distance", ["euclidean", "cosine", "manhattan"])
@pytest.mark.parametrize("name", ["fast", "paper"])
def test_a_replayed_graph_takes_the_same_steps_as_plain_calls(name, distance):
    def steps(graphed):
        stepper = Trainer(CORPUS, make_recipe(name, distance=distance), bfloat16=False).stepper
        stepper.graphed, losses, drawn = graphed, [], []
        for rate in (1e-4, 1e-4, 1e-4, 0, 1e-3, 1e-4, 1e-4):
            stepper(rate)
            losses.append(float(stepper.loss))
            drawn.append(stepper.episodes[0].support.tolist())
        assert (stepper.graph is not None) == graphed
        return losses, drawn

    (replayed_losses, replayed), (losses, drawn) = steps(graphed=True), steps(graphed=False)
    assert replayed == drawn
    assert replayed_losses == pytest.approx(losses, rel=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_training_through_a_refinement(method):
    recipe = make_recipe("fast", method=method, steps=150, validations=1, distortion=0.1)
    first, last = accuracies(Trainer(CORPUS, recipe))
    assert last > first + 0.05


def test_a_killed_run_resumes_with_the_same_episodes(tmp_path):
    whole = Trainer(CORPUS, RECIPE)
    expected = accuracies(whole)[-1]
    next(r for r in Trainer(CORPUS, RECIPE, checkpoints=tmp_path).reports() if r.step == 60)
    resumed = Trainer(CORPUS, RECIPE, checkpoints=tmp_path)
    assert resumed.state.step == 50
    assert accuracies(resumed)[-1] == pytest.approx(expected, abs=0.06)
    assert torch.equal(resumed.stepper.episodes[0].support, whole.stepper.episodes[0].support)


def test_an_encoder_trained_on_the_gpu_works_on_the_cpu(tmp_path):
    stop = Event()
    trainer = Trainer(CORPUS, replace(RECIPE, steps=10**6))
    encoder = trainer.run(lambda report: report.step >= 50 and stop.set(), stop)
    save_encoder(encoder, tmp_path / "encoder")
    pixels = CORPUS[0].validation.pixels
    on_cpu = load_encoder(tmp_path / "encoder", "cpu").embed_prepared(pixels)
    np.testing.assert_allclose(on_cpu, encoder.embed_prepared(pixels), atol=5e-3)


@needs_cuda
def test_running_out_of_memory_gives_a_message():
    torch.cuda.empty_cache()
    room = torch.cuda.memory_reserved() + 2**27
    torch.cuda.set_per_process_memory_fraction(room / torch.cuda.mem_get_info()[1])
    try:
        with pytest.raises(InputError, match="ran out of memory"):
            Trainer(CORPUS, replace(RECIPE, way=200, queries=19)).run()
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
