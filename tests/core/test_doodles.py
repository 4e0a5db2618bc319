import pickle
import subprocess
import sys

import numpy as np
import pytest

from protolab.data.doodles import DOODLE_NAMES, LOOK_ALIKES, doodle, doodle_dataset, scribble
from protolab.data.doodles.hand import draw_by_hand
from protolab.data.doodles.templates import FOLDER, choose_strokes, read_template, templates_of
from protolab.data.ink import redraw
from protolab.data.strokes import draw_strokes
from protolab.errors import InputError


def points(sketch):
    return np.concatenate(sketch.strokes)


def strokes_of(text, seed=0):
    return choose_strokes(read_template(text), np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("line 1,2 30,40 7", [(1 + 2j, 7 + 7j)]),
        ("curve 1,2 30,40 60,5", [(1 + 2j, 60 + 5j)]),
        ("loop 1,2 30,40 60,5; blob 3,4 30,40 60,5", [(1 + 2j, 1 + 2j), (3 + 4j, 3 + 4j)]),
        ("arc 10,20 5,8 0,90", [(15 + 20j, 10 + 28j)]),
        ("spiral 10,20 10,50 2", [(10 + 50j, 10 + 20j)]),
        ("both line 10,1 30,2", [(10 + 1j, 30 + 2j), (90 + 1j, 70 + 2j)]),
        ("repeat 2 5,1 line 0,0 0,9", [(0, 9j), (5 + 1j, 5 + 10j)]),
        ("around 2 10,20 line 11,20 14,23", [(11 + 20j, 14 + 23j), (9 + 20j, 6 + 17j)]),
    ],
)
def test_the_notation_puts_strokes_where_it_says(text, ends):
    np.testing.assert_allclose([stroke[[0, -1]] for stroke in strokes_of(text)], ends, atol=1e-9)


def test_maybe_leaves_a_part_out_and_or_replaces_it():
    text = "# A comment\nline 1,0 9\nor line 2,0 9\nmaybe line 3,0 9"
    starts = {tuple(stroke[0] for stroke in strokes_of(text, seed)) for seed in range(40)}
    assert starts == {(1,), (2,), (1, 3), (2, 3)}


def test_every_template_file_is_a_class_with_several_ways_to_draw_it():
    files = sorted(file.stem for file in FOLDER.glob("*.txt"))
    assert files == sorted(name.replace(" ", "_") for name in DOODLE_NAMES)
    for name in files:
        assert len(templates_of(name)) >= 3, name
        for template in templates_of(name):
            drawn = np.concatenate([s for part in template for option in part for s in option])
            assert np.abs(drawn.view(float) - 50).max() < 70, f"{name} runs off the page"


def test_every_seed_gives_another_finite_drawing():
    sketches = [doodle(name, seed) for name in DOODLE_NAMES for seed in range(-2, 10)]
    sketches += [scribble(seed) for seed in range(100)]
    assert all(np.isfinite(points(sketch)).all() for sketch in sketches)
    assert len({points(sketch).tobytes() for sketch in sketches}) == len(sketches)


def test_another_process_draws_the_same_doodles():
    drawing = "[doodle('cat', 7), scribble(7), doodle_dataset('train').pictures[-1]]"
    script = (
        "import pickle, sys; from protolab.data.doodles import *;"
        f"pickle.dump({drawing}, sys.stdout.buffer)"
    )
    theirs = pickle.loads(subprocess.check_output([sys.executable, "-c", script]))
    ours = [doodle("cat", 7), scribble(7), doodle_dataset("train").pictures[-1]]
    for mine, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(points(mine), points(other))


def test_a_sloppier_hand_strays_further_from_a_circle():
    circle = strokes_of("oval 50 40")

    def straying(sloppiness):
        drawn = [draw_by_hand(circle, np.random.default_rng(s), sloppiness)[0] for s in range(20)]
        return np.abs(np.abs(np.concatenate(drawn) - (50 + 50j)) - 40).mean()

    assert straying(0) < 1e-9 < straying(0.4) < straying(1) < straying(2)


def test_splits_share_no_class_and_look_alikes_are_test_classes():
    train, val, test = (doodle_dataset(split).class_names for split in ("train", "val", "test"))
    assert len({*train, *val, *test}) == len(train) + len(val) + len(test)
    assert len(train) > 200 and len(val) >= 10 and len(test) >= 18
    assert {"cat", "house", "fish", "sun", "bicycle"} <= set(LOOK_ALIKES) < set(test)
    assert all(LOOK_ALIKES[other] == name != other for name, other in LOOK_ALIKES.items())


def test_pictures_match_their_labels_however_they_are_reached():
    dataset = doodle_dataset("val", per_class=3)
    expected = [f"{dataset.class_names[label]} {i % 3}" for i, label in enumerate(dataset.labels)]
    assert [picture.name for picture in dataset.pictures] == expected
    assert [picture.name for picture in dataset.pictures[25:99]] == expected[25:]
    assert dataset.pictures[np.int64(-2)].name == expected[-2]


def test_an_invented_glyph_resembles_its_own_class():
    glyphs = doodle_dataset("train", per_class=2).pictures[-40:]
    pixels = np.stack([redraw(draw_strokes(glyph.strokes), 8).ravel() for glyph in glyphs]) / 255
    nearest = np.linalg.norm(pixels[::2, None] - pixels[None, 1::2], axis=-1).argmin(axis=1)
    assert (nearest == np.arange(20)).mean() > 0.4  # chance is 0.05


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: doodle("dragon", 0), "dragon.*cat"),
        (lambda: doodle("cat", 0, sloppiness=float("nan")), "Sloppiness"),
        (lambda: doodle_dataset("all"), "split 'all'"),
        (lambda: doodle_dataset("test", per_class=0), "at least 1"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
