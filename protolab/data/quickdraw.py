"""Google's Quick, Draw! doodles, split by category."""

import json
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import numpy as np

from protolab.data.dataset import Dataset
from protolab.data.strokes import Sketch
from protolab.errors import InputError
from protolab.paths import data_folder

SOURCE = "https://storage.googleapis.com/quickdraw_dataset/full/simplified"
DRAWINGS_PER_CATEGORY = 200  # a full file holds over 100,000

TRAIN_CATEGORIES = {
    "bread", "bridge", "broccoli", "broom", "bucket", "bulldozer", "bush", "butterfly", "cactus",
    "cake", "calculator", "calendar", "camel", "camera", "candle", "cannon", "canoe", "carrot",
    "castle", "cat", "ceiling fan", "cell phone", "chair", "chandelier", "church", "circle",
    "clock", "coffee cup", "compass", "computer", "cooler", "couch", "cow", "crab", "crayon",
    "crocodile", "crown", "cup", "diamond", "diving board", "dolphin", "donut", "dragon", "dresser",
    "drill", "drums", "duck", "dumbbell", "ear", "elbow", "elephant", "envelope", "eraser", "eye",
    "eyeglasses", "fan", "feather", "fence", "finger", "fire hydrant", "fireplace", "firetruck",
    "fish", "flashlight", "flip flops", "floor lamp", "flower", "foot", "fork", "frog",
    "frying pan", "garden", "garden hose", "giraffe", "goatee", "golf club", "grass", "guitar",
    "hamburger", "hammer", "harp", "headphones", "hedgehog", "helicopter", "helmet", "hexagon",
    "hockey puck", "hockey stick", "horse", "hospital", "hot air balloon", "hot dog", "hot tub",
    "hourglass", "house", "house plant", "hurricane", "ice cream", "jacket", "jail", "kangaroo",
    "knife", "ladder", "lantern", "laptop", "leaf", "leg", "light bulb", "lighthouse", "line",
    "lion", "lobster", "matches", "megaphone", "mermaid", "microphone", "microwave", "monkey",
    "mosquito", "motorbike", "mouse", "moustache", "mouth", "mug", "nail", "necklace", "nose",
    "ocean", "octopus", "onion", "oven", "owl", "paint can", "palm tree", "pants", "paper clip",
    "parrot", "passport", "peanut", "pear", "peas", "pencil", "penguin", "piano", "pickup truck",
    "picture frame", "pillow", "police car", "pool", "popsicle", "postcard", "potato", "rabbit",
    "raccoon", "radio", "rain", "rainbow", "rake", "remote control", "rhinoceros", "rifle", "river",
    "roller coaster", "rollerskates", "sailboat", "sandwich", "saw", "saxophone", "scissors",
    "scorpion", "screwdriver", "sea turtle", "shark", "shoe", "shorts", "sink", "skull",
    "skyscraper", "sleeping bag", "smiley face", "snake", "snorkel", "snowflake", "snowman",
    "soccer ball", "sock", "spider", "spreadsheet", "square", "squiggle", "squirrel", "stairs",
    "star", "steak", "stereo", "stethoscope", "stitches", "stop sign", "stove", "strawberry",
    "streetlight", "string bean", "submarine", "suitcase", "swing set", "sword", "syringe",
    "t-shirt", "teapot", "teddy-bear", "television", "tennis racquet", "tent", "tiger", "toaster",
    "toe", "tooth", "toothbrush", "toothpaste", "tornado", "traffic light", "train", "tree",
    "triangle", "truck", "trumpet", "umbrella", "underwear", "van", "vase", "violin",
    "washing machine", "watermelon", "waterslide", "whale", "windmill", "wine bottle", "wristwatch",
    "zebra", "zigzag",
}  # fmt: skip
VALIDATION_CATEGORIES = {
    "campfire", "car", "clarinet", "dog", "door", "grapes", "hand", "knee", "mountain", "octagon",
    "pizza", "purse", "see saw", "sheep", "skateboard", "speedboat", "sun", "telephone", "tractor",
    "yoga",
}  # fmt: skip
TEST_CATEGORIES = {
    "The Eiffel Tower", "The Great Wall of China", "The Mona Lisa", "aircraft carrier", "airplane",
    "alarm clock", "ambulance", "angel", "animal migration", "ant", "anvil", "apple", "arm",
    "asparagus", "axe", "backpack", "banana", "bandage", "barn", "baseball", "basket", "basketball",
    "bat", "bathtub", "beach", "bear", "beard", "bed", "bee", "bicycle", "binoculars", "bird",
    "blackberry", "blueberry", "book", "boomerang", "bottlecap", "bowtie", "bracelet", "brain",
}  # fmt: skip
CATEGORIES = {"train": TRAIN_CATEGORIES, "val": VALIDATION_CATEGORIES, "test": TEST_CATEGORIES}


def quickdraw_dataset(split: str) -> Dataset:
    """Those of the split's categories that are present."""
    root = data_folder() / "quickdraw"
    files = {
        file.stem: file for file in root.glob("[!.]*.ndjson") if file.stem in CATEGORIES[split]
    }
    if not files:
        raise InputError(
            f"Quick, Draw! has no {split} categories here: run `protolab download quickdraw`, or "
            f"fetch files such as {SOURCE}/{quote(min(CATEGORIES[split]))}.ndjson "
            f"and put them in {root}."
        )
    return Dataset.from_classes("quickdraw", {name: _read(files[name]) for name in sorted(files)})


def _read(file: Path) -> list[Sketch]:
    sketches = []
    with file.open("rb") as lines:
        for number, line in enumerate(islice(lines, DRAWINGS_PER_CATEGORY), start=1):
            try:
                strokes = [np.column_stack(stroke[:2]) for stroke in json.loads(line)["drawing"]]
            except (ValueError, LookupError, TypeError) as error:
                raise InputError(f"{file}, line {number}: not a Quick, Draw! drawing.") from error
            sketches.append(Sketch(strokes, f"{file.stem} {number}"))
    return sketches
