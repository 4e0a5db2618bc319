"""The app's look: page frame, styles, and each class's colour and shape."""

import re
from dataclasses import dataclass

import streamlit as st

from protolab.paths import ASSETS

# Okabe and Ito's colours, which colour-blind readers can tell apart, then two of Paul Tol's.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933", "#aa4499")
SHAPES = ("●", "■", "▲", "◆", "▼", "★", "✚")  # coprime with the colours: 56 different looks

_STYLES = "".join(path.read_text("utf-8") for path in sorted((ASSETS / "web").rglob("*.css")))


@dataclass(frozen=True)
class Look:
    """How a class appears everywhere in the app."""

    name: str
    colour: str
    shape: str


def class_look(name: str, slot: int) -> Look:
    """A class keeps its slot for life, so removing one class never recolours the others."""
    return Look(name, COLOURS[slot % len(COLOURS)], SHAPES[slot % len(SHAPES)])


def plain(text: str) -> str:
    """Users' text, made to stay text where Streamlit reads Markdown (labels, captions, alerts)."""
    # The word joiner keeps Streamlit from finding links, emoji codes and arrows.
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}\u2060", text)


def dress_page() -> None:
    logo = str(ASSETS / "logo.svg")
    st.set_page_config(page_title="ProtoLab", page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(f"<style>{_STYLES}</style>")
