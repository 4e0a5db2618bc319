"""The project that this tab has open."""

import threading
from dataclasses import dataclass
from functools import cache

import streamlit as st

from protolab.errors import InputError
from protolab.paths import home_folder
from protolab.ui.access import visitor_id
from protolab.ui.theme import plain
from protolab.ui.uploads import sweep_uploads
from protolab.workspace.choice import usable_encoder, wanted_encoder
from protolab.workspace.project import Project
from protolab.workspace.starter import last_project
from protolab.workspace.store import Workspace

_open_workspace, _opening = cache(Workspace), threading.Lock()


@dataclass
class Seat:
    """A tab's place in the workspace. Unlike Streamlit's state, other threads may use it."""

    workspace: Workspace
    owner: str
    project: int | None = None

    def read(self) -> Project:
        with self.workspace.transaction():
            if self.project is None or self.project not in self.workspace.projects(self.owner):
                self.project = last_project(self.workspace, self.owner)
            return self.workspace.read(self.owner, self.project)

    def open(self, project: int) -> None:
        self.workspace.mark_opened(self.owner, project)
        self.project = project


def shared_workspace() -> Workspace:
    with _opening:
        return _open_workspace(home_folder() / "workspace.sqlite")


def current_seat() -> Seat:
    if "seat" not in st.session_state:
        try:
            st.session_state["seat"] = Seat(shared_workspace(), visitor_id())
        except InputError as error:
            st.error(plain(str(error)))
            st.stop()
        sweep_uploads()
    seat: Seat = st.session_state["seat"]
    seat.owner = visitor_id()
    return seat


def current_project() -> Project:
    """As last saved, by any tab. Cheap enough to call on every rerun."""
    return current_seat().read()


def project_encoder_name(project: Project) -> str:
    """The encoder really in use. It never needs a download."""
    return usable_encoder(wanted_encoder(project))
