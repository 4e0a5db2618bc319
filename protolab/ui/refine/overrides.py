"""Sliders that take a method's fitted numbers into the visitor's own hands."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from protolab.methods.masked import MAX_BETA, MAX_GAMMA
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.state import choose, control

TITLES = {"temperature": "T", "radius": "radius", "mask": "β, γ"}
HELP = {
    "temperature": "Low: a picture goes wholly to its nearest prototype. High: it is shared out.",
    "beta": "Where the mask cuts off: pictures further away lose most of their weight.",
    "gamma": "How sharply the mask falls at the threshold.",
    "radius": "How widely the extra cluster, which soaks up junk, is spread.",
}
TEMPERATURE_FACTORS = 2 ** np.linspace(-5, 5, 41)  # times the fitted one


def sliders(stage: Stage) -> None:
    settings, trace = stage.choices.settings, stage.outcome.trace
    fitted = stage.run(temperature=None, steps=0).trace.temperature.item()
    temperatures = [float(f"{fitted * factor:.3g}") for factor in TEMPERATURE_FACTORS]
    shown = min(temperatures, key=lambda each: abs(each - trace.temperature.item()))
    control(
        st.select_slider,
        "Temperature T",
        "temperature",
        shown=shown,
        options=temperatures,
        help=HELP["temperature"],
    )
    details = trace.steps[-1].details if trace.steps else {}
    if "beta" in details:
        means = (round(details["beta"].mean().item(), 2), round(details["gamma"].mean().item(), 1))
        beta, gamma = settings.mask or means
        _slider("Threshold β", "beta", beta, MAX_BETA, lambda new: choose(mask=(new, gamma)))
        _slider("Slope γ", "gamma", gamma, 2 * MAX_GAMMA, lambda new: choose(mask=(beta, new)))
    if "radius" in details:
        radius = round(details["radius"].item(), 2)
        _slider("Distractor radius r", "radius", radius, 5.0, lambda new: choose(radius=new))
    reset_button(stage)


def reset_button(stage: Stage) -> None:
    settings = stage.choices.settings
    if taken := [title for name, title in TITLES.items() if getattr(settings, name) is not None]:
        st.button(
            f"Reset {', '.join(taken)} to fitted",
            icon=":material/restart_alt:",
            type="tertiary",
            on_click=lambda: choose(**dict.fromkeys(TITLES)),
        )


def _slider(
    label: str, name: str, value: float, most: float, on_change: Callable[[float], None]
) -> None:
    limits = {"min_value": 0.01, "max_value": max(most, value), "step": 0.01}
    control(
        st.slider,
        label,
        name,
        shown=max(value, 0.01),
        on_change=on_change,
        help=HELP[name],
        **limits,
    )
