"""Refine: what unlabeled pictures do to the prototypes, and what distractors do."""

import streamlit as st

from protolab.ui.map import Panel, picture_map
from protolab.ui.refine import controls
from protolab.ui.refine.drawing import dots, frames
from protolab.ui.refine.stage import set_stage
from protolab.ui.refine.state import choose
from protolab.ui.refine.story import moments

stage = set_stage()
side, main = st.columns([270, 950], gap="medium")
with side:
    controls.scene_picker(stage)
    controls.method_picker(stage)
    controls.pool_sliders(stage)
    controls.reveal_switch()
    controls.more_settings(stage)
with main:
    picture_map(
        "refine_map",
        stage.looks,
        dots(stage),
        [Panel(frames(stage, stage.outcome))],
        note=stage.layout.note,
        height="calc(100vh - 84px)",
        moments=moments(stage.outcome),
        selected=stage.choices.selected,
        on_select=lambda id: choose(selected=id),
    )
