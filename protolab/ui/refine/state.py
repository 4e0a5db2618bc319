"""Everything that the visitor has chosen on the Refine page, as one immutable value."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import streamlit as st

from protolab.methods.settings import Settings
from protolab.scenes.deal import Deal
from protolab.scenes.scene import Edit
from protolab.ui.widgets import tied


@dataclass(frozen=True)
class Choices:
    source: str | None = None  # None: the user's own pictures once they have a pool, else doodles
    cast: int = 0
    deal: Deal = field(default_factory=Deal)
    settings: Settings = field(default_factory=lambda: Settings("masked", steps=3))
    encoder: str | None = None  # None: the one that suits the scene
    projection: str = "UMAP"
    reveal: bool = False
    misplaced: bool = False
    selected: str | None = None
    view: str = "Watch"
    lens: str = "Map"  # Inspect's main picture
    step: int = 1  # the step that Inspect shows
    rivals: tuple[str, ...] = ("soft", "masked")  # the methods that Compare shows
    edits: tuple[Edit, ...] = ()


def choices() -> Choices:
    return st.session_state.setdefault("refine", Choices())


def chosen(name: str) -> Any:
    """A field of the choices, of their deal or of their settings."""
    now = choices()
    return next(
        getattr(part, name) for part in (now, now.deal, now.settings) if hasattr(part, name)
    )


def choose(**changes: Any) -> None:
    def changed(part: Any) -> Any:
        return replace(part, **{f.name: changes[f.name] for f in fields(part) if f.name in changes})

    if changes.keys() & {"source", "cast", "seed", "way", "shot"}:  # other pictures in other roles
        changes = {"edits": ()} | changes
    if "source" in changes:
        changes = {"encoder": None} | changes
    if changes.keys() & {"encoder", "distance"}:  # another scale
        changes = {"temperature": None} | changes
    now = changed(choices())
    st.session_state["refine"] = replace(
        now, deal=changed(now.deal), settings=changed(now.settings)
    )


def select(id: str | None) -> None:
    choose(selected=id)


def control(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """A widget tied to one choice. The options `shown` and `on_change` replace either direction."""
    shown = options.pop("shown") if "shown" in options else chosen(name)
    on_change = options.pop("on_change", lambda new: choose(**{name: new}))
    tied(widget, label, f"refine_{name}", shown, on_change, **options)
