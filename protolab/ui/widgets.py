"""Widgets whose value lives outside them."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def tied(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    report: Callable[[Any], None],
    **options: Any,
) -> None:
    """A widget that shows `value`, and hands what the visitor picks to `report`."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: report(st.session_state[key]), **options)
