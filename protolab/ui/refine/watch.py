"""Watch: one method, played step by step."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from protolab.methods.method import method_class
from protolab.ui.map import Panel
from protolab.ui.refine import controls
from protolab.ui.refine.drawing import frames, show_map
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.story import moments


def show_watch(stage: Stage, side: DeltaGenerator, main: DeltaGenerator) -> None:
    with main:
        panel = Panel(frames(stage, stage.outcome))
        show_map(stage, [panel], "calc(100vh - 76px)", moments(stage.outcome))
    with side:
        controls.scene_picker(stage)
        controls.method_picker()
        st.caption(method_class(stage.choices.settings.method).summary)
        controls.pool_sliders(stage)
        controls.footer(stage)
