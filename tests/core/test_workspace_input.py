"""What a browser sends to the workspace is checked, and carried out once."""

import base64

import pytest

from protolab import load_encoder
from protolab.errors import InputError
from protolab.ui import pad
from protolab.ui.teach.requests import carry_out, read_outbox
from protolab.ui.teach.wording import missing_examples, percent
from tests.core.test_workspace import Desk

STROKES = {"strokes": [[[0, 0], [300, 100]], [[5, 5]]]}


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "work.sqlite")


def send(desk, *requests):
    numbered = [request | {"number": number} for number, request in enumerate(requests, 1)]
    outbox, refusals = read_outbox({"sender": "tab", "requests": numbered}), []
    carry_out(outbox, desk.edit, desk.read, load_encoder("pixels"), refusals)
    return refusals


@pytest.mark.parametrize(
    "sent",
    [
        7,
        "strokes",
        {},
        {"strokes": None},
        {"strokes": [[1, 2]]},
        {"strokes": ["ab"]},
        {"strokes": [[[1, 2, 3]]]},
        {"strokes": [[[1, 2], [3]]]},
        {"strokes": [[[None, 2]]]},
        {"strokes": [[[float("nan"), 2]]]},
        {"strokes": [[[1e300, 2]]]},
        {"strokes": [[[10**400, 2]]]},
        {"name": "a.png", "size": 3, "base64": "not base64!"},
    ],
)
def test_a_damaged_picture_is_refused(sent):
    with pytest.raises(InputError, match="damaged"):
        pad.read_sent_picture(sent)


def test_a_pad_with_no_points_is_blank():
    for sent in (None, {"strokes": []}, {"strokes": [[]]}):
        assert pad.read_sent_picture(sent) is None


def test_limits_are_named(monkeypatch):
    with pytest.raises(InputError, match="20,001 points; the limit is 20,000"):
        pad.read_sent_picture({"strokes": [[[0, 0]] * 20_001]})
    with pytest.raises(InputError, match=r"big\.png: larger than the limit of 64 MB"):
        pad.read_sent_picture({"name": "big.png", "size": 2**26 + 1, "base64": None})
    monkeypatch.setattr(pad, "LARGEST_FILE", 10)
    with pytest.raises(InputError, match="larger"):  # whatever size is claimed
        pad.read_sent_picture({"name": "a", "size": 1, "base64": "AAAA" * 10})


def test_repeated_requests_neither_add_twice_nor_bring_back(desk):
    add = {"do": "add_picture", "picture": STROKES}
    send(desk, add)
    send(desk, add, add)
    first, second = desk.read().pool
    send(desk, add, add, {"do": "remove_picture", "id": first.id})
    send(Desk(desk.path, desk.id), add, add)
    assert desk.read().pool == (second,)


def test_a_refused_request_is_reported_once_and_the_rest_go_on(desk):
    place, _ = desk.fill("cat", "a")
    text = {"name": "notes.png", "size": 2, "base64": base64.b64encode(b"hi").decode()}
    requests = [{"do": "add_picture", "place": place, "picture": p} for p in (text, STROKES, None)]
    (first, unreadable), (third, blank) = send(desk, *requests)
    assert (first, third) == (1, 3)
    assert unreadable.startswith("notes.png: ")
    assert blank.endswith("Not added to “cat”, which has 2 examples.")
    assert send(desk, *requests) == []


@pytest.mark.parametrize("request_", [{"do": "explode"}, {"do": "remove_class", "id": 2**70}])
def test_a_damaged_request_is_refused(desk, request_):
    with pytest.raises(InputError, match="damaged"):
        send(desk, request_)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ({}, "There are 0 classes."),
        ({"cat": 2}, "“cat” has 2 examples, but it is the only class."),
        ({"cat": 1, "dog": 0}, "“cat” has 1 example, but “dog” has 0 examples."),
        ({"cat": 1, "dog": 1, "ant": 0}, "“ant” has 0 examples, and can’t be the answer yet."),
        (dict.fromkeys("abcde", 0), "“a”, “b”, “c” and 2 more have 0 examples."),
    ],
)
def test_missing_examples_are_named_and_counted(desk, sizes, message):
    for name, size in sizes.items():
        desk.fill(name, *"xy"[:size])
    assert missing_examples(desk.read()).startswith(message)


def test_a_percentage_never_claims_certainty():
    assert list(map(percent, (0.9999, 0.456, 1e-9))) == [">99%", "46%", "<1%"]
