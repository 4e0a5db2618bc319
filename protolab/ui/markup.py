"""Pictures and tables that Python draws from the templates in assets/templates."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from protolab.paths import ASSETS
from protolab.ui.components import web_component

# Autoescaping is what keeps users' class and file names text.
_templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"), autoescape=True, undefined=StrictUndefined
)
_templates.filters["percent"] = "{:.0%}".format
_templates.filters["fixed"] = lambda number, places=2: f"{number:.{places}f}".replace("-", "−")
_mount = web_component("markup")


def show_markup(
    key: str, template: str, on_select: Callable[[str], None] | None = None, **values: Any
) -> None:
    """`on_select` gets the `data-select` attribute of a clicked element."""

    def report_click() -> None:
        if on_select and (clicked := st.session_state[key].get("click")):
            on_select(clicked)

    markup = _templates.get_template(template).render(values)
    _mount(key=key, data={"markup": markup}, on_click_change=report_click)
