"""The shelf: the project, every class with its examples, and the unlabeled pool."""

import sqlite3
from dataclasses import asdict
from typing import Any
from uuid import uuid4

import streamlit as st

from protolab.data import limits
from protolab.encoders.hub import CATALOG, LICENCE, PHOTO_ENCODERS, download_size, megabytes
from protolab.errors import InputError
from protolab.ui.components import web_component
from protolab.ui.teach.desk import Desk, Lesson
from protolab.ui.teach.memory import remembered
from protolab.ui.teach.requests import Outbox, read_outbox
from protolab.ui.teach.wording import self_check
from protolab.ui.theme import class_look, plain
from protolab.ui.thumbnails import thumbnail_url
from protolab.ui.uploads import LARGEST_UPLOADS
from protolab.workspace.choice import wanted_encoder
from protolab.workspace.library import own_encoders
from protolab.workspace.project import Project, SavedPicture

KEY = "teach_shelf"
QUICK_ENCODER = "photos-small"

_mount = web_component("teach/shelf")


def class_shelf(pad_key: str, desk: Desk) -> Lesson:
    """Passes the visitor's changes on, draws the shelf, and returns what the project teaches."""
    outbox, seat = _outbox(), desk.seat
    try:
        desk.take(outbox)
    except sqlite3.OperationalError as error:  # such as a full disk
        st.error(plain(f"The last change can’t be saved: {error}. Earlier work is safe."))
        st.stop()
    receipt = seat.workspace.last_receipt(outbox.sender)
    project = seat.read()  # after the receipt, so that it holds all that was signed for
    lesson = desk.lesson(project)
    data = remembered(_describe, project, lesson)
    catalog = data["encoder"]["catalog"] | _own_encoders(seat.owner)
    data = data | {
        "encoder": data["encoder"] | {"catalog": catalog},
        "pad": pad_key,
        "projects": sorted(seat.workspace.projects(seat.owner).items()),
        "receipt": {"sender": outbox.sender, "number": receipt},
        "refusals": list(desk.clerk.refusals),
        "progress": desk.progress and asdict(desk.progress),
        "downloading": desk.clerk.download is not None,
        "problem": desk.problem,
    }
    _mount(key=KEY, data=data, on_outbox_change=lambda: None, on_tick_change=lambda: None)
    # After a restart, the browser's state is known only now.
    if not desk.progress and desk.clerk.waiting(_outbox()):
        st.rerun()
    return lesson


def _outbox() -> Outbox:
    try:
        return read_outbox(st.session_state.get(KEY, {}).get("outbox"))
    except InputError as error:
        st.error(plain(str(error)))
        return Outbox()


def _describe(project: Project, lesson: Lesson) -> dict[str, Any]:
    # The lesson may be older than the project, and new photos must not be traced as ink meanwhile.
    is_photos = wanted_encoder(project) in PHOTO_ENCODERS
    kind = "photo" if is_photos else lesson.model.encoder.prepare.kind
    check = lesson.model.check
    suspects = check.suspects if check else {}

    def describe(picture: SavedPicture) -> dict[str, Any]:
        url, looks_like = thumbnail_url(picture.card, kind), suspects.get(picture.id)
        return {"id": picture.id, "name": picture.name, "url": url} | (
            {"generated": picture.generated, "looksLike": looks_like and looks_like.name}
        )

    return {
        "version": uuid4().hex,  # the browser redraws the shelf only when this is new
        "project": {"id": project.id, "name": project.name},
        "kind": kind,
        "classes": [
            asdict(class_look(taught.name, taught.slot))
            | {"id": taught.id, "pictures": list(map(describe, taught.examples))}
            for taught in project.classes
        ],
        "pool": list(map(describe, project.pool)),
        "undo": project.last_removal and project.last_removal.description,
        "check": check and self_check(check),
        "encoder": {
            "chosen": project.encoder,
            "wanted": lesson.wanted,
            "inUse": lesson.in_use if lesson.is_ready else None,
            "quick": QUICK_ENCODER,
            "licence": LICENCE,
            "catalog": {name: _describe_encoder(name) for name in CATALOG},
        },
        "largest": LARGEST_UPLOADS,
        "mostFiles": limits.MOST_FILES,
        "longestName": limits.LONGEST_NAME,
    }


def _own_encoders(owner: str) -> dict[str, dict[str, Any]]:
    return {
        name: {"title": title, "description": "Your own, from the Train page.", "download": None}
        for name, title in own_encoders(owner).items()
    }


def _describe_encoder(name: str) -> dict[str, Any]:
    listing, size = CATALOG[name], download_size(name)
    missing = megabytes(size) if size else None
    return {"title": listing.title, "description": listing.description, "download": missing}
