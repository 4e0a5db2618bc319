"""Tampering with the scene. The visitor's project is never changed."""

import uuid
from collections.abc import Callable

import streamlit as st

from protolab.data.pictures import PictureError
from protolab.scenes.scene import Edit, Member, Scene
from protolab.scenes.stock import Item
from protolab.ui.pad import drawing_pad
from protolab.ui.refine.stage import Stage
from protolab.ui.refine.state import choices, choose
from protolab.ui.theme import plain
from protolab.workspace.cards import Card


def actions(stage: Stage, member: Member | None) -> None:
    """What can be done to the selected picture, and drawing a new one."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if member in stage.scene.pool:
            id = member.item.id
            st.button("Drop it", on_click=_edit, args=("drop", lambda scene: scene.dropping(id)))
            _label_menu(stage, member, "Label it", "label")
        elif member in stage.scene.support:
            _label_menu(stage, member, "Mislabel it", "mislabel")
        if st.button("Draw junk"):
            _draw_junk(stage)


def undo_button(stage: Stage) -> None:
    if edits := stage.choices.edits:
        st.button(
            f"Undo {edits[-1].description}" + (f" ({len(edits)} changes)" if edits[1:] else ""),
            icon=":material/undo:",
            type="tertiary",
            on_click=lambda: choose(edits=choices().edits[:-1]),
        )


def _edit(description: str, change: Callable[[Scene], Scene]) -> None:
    choose(edits=(*choices().edits, Edit(description, change)))


def _label_menu(stage: Stage, member: Member, title: str, description: str) -> None:
    def label_it() -> None:
        label = st.session_state["refine_label"]
        _edit(description, lambda scene: scene.labeling(member.item.id, label))

    st.menu_button(
        title,
        [label for label in range(len(stage.looks)) if label != member.label],
        format_func=lambda label: f"{stage.looks[label].shape} {plain(stage.looks[label].name)}",
        key="refine_label",
        on_click=label_it,
    )


@st.dialog("Draw a distractor")
def _draw_junk(stage: Stage) -> None:
    id = st.session_state.setdefault("refine_drawing", f"drawn {uuid.uuid4().hex}")
    try:
        picture = drawing_pad(id.replace(" ", "_"), "Draw something that is in no class")
        if st.button("Add it to the pool", type="primary", disabled=picture is None) and picture:
            stage.encoder.prepare(picture)  # refuses a blank drawing
            item = Item(id, Card(id, lambda: picture), "your drawing")
            _edit("drawing", lambda scene: scene.adding_junk(item))
            choose(selected=st.session_state.pop("refine_drawing"))
            st.rerun()
    except PictureError as error:
        st.error(plain(str(error)))
