"""Mounting the browser modules in assets/web as Streamlit components."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def web_component(module: str) -> Callable[..., Any]:
    """The mount function for assets/web/<module>.js, whose default export draws it.

    Call this once, at import. The browser fetches the module itself, so modules can import
    each other with no build step. Their styles are in assets/web/*.css, loaded on every page.
    """
    loader = f"""
        const module = await import(`${{location.origin}}/assets/web/{module}.js`);
        export default module.default;
    """
    name = f"protolab_{module.replace('/', '_')}"
    return st.components.v2.component(name, js=loader, isolate_styles=False)
