"""The shelf: every class with its examples, and the unlabeled pool."""

from collections import deque
from dataclasses import asdict
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from protolab.encoders import Encoder
from protolab.errors import InputError
from protolab.ui.components import web_component
from protolab.ui.pad import LARGEST_FILE
from protolab.ui.project import current_project, project_editor
from protolab.ui.teach.memory import remembered
from protolab.ui.teach.requests import Outbox, carry_out, read_outbox
from protolab.ui.theme import class_look, plain
from protolab.ui.thumbnails import thumbnail_url
from protolab.workspace.editor import LONGEST_NAME
from protolab.workspace.project import Project, SavedPicture

KEY = "teach_shelf"
REFUSALS_KEPT = 200

_mount = web_component("teach/shelf")


def class_shelf(pad_key: str, encoder: Encoder) -> Project:
    """Carries out the visitor's changes, draws the shelf, and returns the project as it now is."""
    editor, outbox = project_editor(), _outbox()
    refusals = st.session_state.setdefault("teach_refusals", deque(maxlen=REFUSALS_KEPT))
    carry_out(outbox, editor, current_project, encoder, refusals)
    receipt = editor.last_receipt(outbox.sender)
    project = current_project()  # after the receipt, so that it holds all that was signed for
    data = remembered(_describe, project, encoder.prepare.kind) | {
        "pad": pad_key,
        "receipt": {"sender": outbox.sender, "number": receipt},
        "refusals": list(refusals),
    }
    _mount(key=KEY, data=data, on_outbox_change=lambda: None)
    if _outbox().waiting(editor):  # after a restart, the browser's state is known only now
        st.rerun()
    return project


def _outbox() -> Outbox:
    try:
        return read_outbox(st.session_state.get(KEY, {}).get("outbox"))
    except InputError as error:
        st.error(plain(str(error)))
        return Outbox()


def _describe(project: Project, kind: str) -> dict[str, Any]:
    describe = partial(_describe_picture, kind=kind)
    return {
        "version": uuid4().hex,  # the browser redraws the shelf only when this is new
        "kind": kind,
        "classes": [
            asdict(class_look(taught.name, taught.slot))
            | {"id": taught.id, "pictures": list(map(describe, taught.examples))}
            for taught in project.classes
        ],
        "pool": list(map(describe, project.pool)),
        "undo": project.last_removal and project.last_removal.description,
        "largestFile": LARGEST_FILE,
        "longestName": LONGEST_NAME,
    }


def _describe_picture(picture: SavedPicture, kind: str) -> dict[str, Any]:
    url = thumbnail_url(picture.card, kind)
    return {"id": picture.id, "name": picture.name, "url": url, "generated": picture.generated}
