"""A stock: every picture that a scene can show. One map of it serves all the scene's settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import numpy as np
import torch

from protolab.data.dataset import Dataset
from protolab.data.datasets import load_dataset
from protolab.data.pictures import Picture
from protolab.encoders import Encoder
from protolab.errors import InputError, counted
from protolab.methods.distances import squared_euclidean
from protolab.workspace.cards import Card, embed_cards
from protolab.workspace.project import Project, SavedPicture

JUNK_KINDS = ("unrelated", "look-alike")
CLASSES = 5  # taught classes in a built-in scene, and junk classes of each kind
LABELED, POOLED = 15, 25  # pictures of each class that may get a label, or go to the pool
MOST_OWN_PICTURES = 300  # of a project's examples, and of its pool
MOST_CANDIDATES = 40  # classes searched for look-alikes
OPENING_CAST = {"doodles": ("cat", "house", "fish", "sun", "bicycle")}


@dataclass(frozen=True)
class Item:
    id: str
    card: Card
    name: str  # what it really shows, or its file's name where nobody knows


@dataclass(frozen=True)
class StockClass:
    name: str
    slot: int  # decides its colour and shape
    items: tuple[Item, ...]
    pooled: int = 0  # how many of the items go to the pool, with their label hidden


@dataclass(frozen=True, eq=False)
class Stock:
    classes: tuple[StockClass, ...]
    junk: Mapping[str, tuple[StockClass, ...]]  # by kind
    unknown: tuple[Item, ...] = ()  # the user's own pool

    @cached_property
    def items(self) -> tuple[Item, ...]:
        groups = [*self.classes, *(group for kind in self.junk.values() for group in kind)]
        return (*(item for group in groups for item in group.items), *self.unknown)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(item.card for item in self.items)

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {item.id: position for position, item in enumerate(self.items)}


@cache
def scene_dataset(name: str) -> Dataset:
    """Test classes: ones that no shipped encoder has learned from."""
    return load_dataset(name, "test")


@lru_cache(maxsize=16)
def dataset_stock(name: str, cast: int, judge: Encoder) -> Stock:
    """Five classes of a data set, chosen by `cast`. The `judge` decides what looks alike."""
    dataset = scene_dataset(name)
    order = np.random.default_rng(cast).permutation(len(dataset.class_names))
    names = [dataset.class_names[index] for index in order]
    taught = OPENING_CAST[name] if name in OPENING_CAST and cast == 0 else names[:CLASSES]
    classes = []
    for slot, each in enumerate(taught):
        items = _items(name, each, LABELED + POOLED)
        classes.append(StockClass(each, slot, items, max(len(items) - LABELED, len(items) // 2)))
    others = [each for each in names if each not in taught]
    return Stock(tuple(classes), _cast_junk(classes, name, others, judge))


@lru_cache(maxsize=16)
def project_stock(project: Project, judge: Encoder) -> Stock:
    """The user's classes and pool, with generated doodles of other things as the junk."""
    taught = [each for each in project.classes if each.examples]
    if len(taught) < 2:
        sizes = [f"“{c.name}” has {counted(len(c.examples), 'example')}" for c in project.classes]
        found = "; ".join(sizes) or "there are no classes yet"
        raise InputError(f"Refining takes two classes with an example each, but {found}.")
    room = max(2, MOST_OWN_PICTURES // len(taught))
    classes = [StockClass(each.name, each.slot, _own(each.examples[-room:])) for each in taught]
    names = {each.name.casefold() for each in taught}
    others = [name for name in scene_dataset("doodles").class_names if name not in names]
    junk = _cast_junk(classes, "doodles", others, judge)
    return Stock(tuple(classes), junk, _own(project.pool[-MOST_OWN_PICTURES:]))


def _own(pictures: Sequence[SavedPicture]) -> tuple[Item, ...]:
    return tuple(Item(f"own {picture.id}", picture.card, picture.name) for picture in pictures)


def _items(source: str, name: str, count: int) -> tuple[Item, ...]:
    dataset = scene_dataset(source)
    members = np.flatnonzero(dataset.labels == dataset.class_names.index(name))[:count].tolist()
    cards = [Card(f"{source} {index}", partial(_picture, source, index)) for index in members]
    return tuple(Item(card.key, card, name) for card in cards)


def _picture(source: str, index: int) -> Picture:
    return scene_dataset(source).pictures[index]


def _cast_junk(
    classes: Sequence[StockClass], source: str, names: Sequence[str], judge: Encoder
) -> dict[str, tuple[StockClass, ...]]:
    """Each class's nearest other class as its look-alike, and the furthest ones as unrelated."""

    def middles(groups: Sequence[StockClass]) -> torch.Tensor:
        samples = [[item.card for item in group.items[:6]] for group in groups]
        return torch.tensor(np.array([embed_cards(judge, cards).mean(0) for cards in samples]))

    others = [StockClass(name, 0, _items(source, name, POOLED)) for name in names[:MOST_CANDIDATES]]
    if len(others) < 2:
        return dict.fromkeys(JUNK_KINDS, ())
    distances = squared_euclidean(middles(classes), middles(others))
    count = min(CLASSES, len(others) // 2)
    alike: list[int] = []
    for turn in range(count):
        ranked = distances[turn % len(classes)].argsort().tolist()
        alike.append(next(index for index in ranked if index not in alike))
    furthest = distances.amin(dim=0).argsort(descending=True).tolist()
    unrelated = [index for index in furthest if index not in alike][:count]
    chosen = zip(JUNK_KINDS, (unrelated, alike), strict=True)
    return {kind: tuple(others[index] for index in indices) for kind, indices in chosen}
