"""Widgets whose value lives elsewhere, and so outlasts them as views and pages come and go."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def tied(
    widget: Callable[..., Any],
    label: str,
    key: str,
    shown: Any,
    on_change: Callable[[Any], None],
    **options: Any,
) -> None:
    """Draw a Streamlit `widget` that shows `shown` and hands each new value to `on_change`."""

    def report() -> None:
        st.session_state["widget_in_hand"] = key
        on_change(st.session_state[key])

    # A widget that has moved, or waits in a closed popover, only learns a value that is sent
    # again. The one in the user's hand is left alone, or it would jump back in mid-drag.
    in_hand = st.session_state.get("widget_in_hand") == key
    if in_hand:
        del st.session_state["widget_in_hand"]
    if not in_hand or st.session_state.get(key) != shown:
        st.session_state[key] = shown
    widget(label, key=key, on_change=report, **options)
