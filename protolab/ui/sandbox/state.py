"""The visitor's board, and the earlier ones that Undo goes back to."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from protolab.scenes.sandbox.board import Board
from protolab.scenes.sandbox.presets import PRESETS
from protolab.ui.widgets import tied

MOST_UNDOS = 100


def board() -> Board:
    return st.session_state.setdefault("sandbox", next(iter(PRESETS.values())).board)


def history() -> deque[Board]:
    return st.session_state.setdefault("sandbox_history", deque(maxlen=MOST_UNDOS))


def load(new: Board) -> None:
    """Put a whole scene on the page. Undo brings back the one before."""
    history().append(board())
    st.session_state["sandbox"] = new


def choose(**changes: Any) -> None:
    """Change fields of the board or of its settings."""
    now = board()
    if "distance" in changes:  # another scale
        changes = {"temperature": None} | changes
    of_settings = {name: changes.pop(name) for name in changes.keys() & vars(now.settings).keys()}
    settings = replace(now.settings, **of_settings)
    st.session_state["sandbox"] = replace(now, settings=settings, **changes)


def undo() -> None:
    if history():
        earlier = history().pop()
        # Taking back a drag leaves the controls as they are.
        was_an_edit = earlier.preset == board().preset and earlier.points != board().points
        st.session_state["sandbox"] = (
            replace(board(), points=earlier.points) if was_an_edit else earlier
        )


def control(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """A widget tied to a field of the board or of its settings."""
    value = (vars(board()) | vars(board().settings))[name]
    tied(widget, label, f"sandbox_{name}", value, lambda new: choose(**{name: new}), **options)
