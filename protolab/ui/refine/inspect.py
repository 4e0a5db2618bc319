"""Inspect: one step, held still, with its arithmetic."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from protolab.ui.map import Panel
from protolab.ui.refine import controls, overrides, what_if
from protolab.ui.refine.drawing import frames, show_map
from protolab.ui.refine.inspector import show_inspector
from protolab.ui.refine.lenses import show_masks, show_weights
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.state import control
from protolab.ui.refine.story import moments


def _show_map(stage: Stage) -> None:
    show_map(stage, [Panel(frames(stage, stage.outcome))], "calc(100vh - 200px)")


# Each main picture, and which moment's sentence goes under it.
LENSES = {"Map": (_show_map, -1), "Masks": (show_masks, -2), "Weights": (show_weights, -2)}


def show_inspect(stage: Stage, side: DeltaGenerator, main: DeltaGenerator) -> None:
    with main:
        middle, right = st.columns([610, 340], gap="small")
    with middle:
        # With no pool there is no step, and only the map has anything to show.
        lens = stage.choices.lens if stage.scene.pool else "Map"
        _pickers(stage, lens)
        show, moment = LENSES[lens]
        show(stage)
        st.text(moments(stage.outcome)[moment].caption)
    with right:
        member = show_inspector(stage)
        what_if.actions(stage, member)
    with side:
        controls.method_picker()
        overrides.sliders(stage)
        controls.footer(stage)


def _pickers(stage: Stage, lens: str) -> None:
    shared = {"required": True, "label_visibility": "collapsed", "disabled": not stage.scene.pool}
    with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False):
        control(st.segmented_control, "Picture", "lens", shown=lens, options=LENSES, **shared)
        control(
            st.segmented_control,
            "Step",
            "step",
            shown=stage.outcome.settings.steps,
            options=range(1, stage.choices.settings.steps + 1),
            format_func=lambda step: "Step 1" if step == 1 else str(step),
            **shared,
        )
