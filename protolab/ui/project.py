"""The project that this visitor has open."""

from functools import cache
from pathlib import Path

import streamlit as st

from protolab.errors import InputError
from protolab.paths import home_folder
from protolab.ui.access import visitor_id
from protolab.ui.theme import plain
from protolab.workspace.editor import Editor
from protolab.workspace.project import Project
from protolab.workspace.starter import newest_project
from protolab.workspace.store import Workspace

_open_workspace = cache(Workspace)


def workspace_path() -> Path:
    return home_folder() / "workspace.sqlite"


def current_project() -> Project:
    """As last saved, by any tab. Cheap enough to call on every rerun."""
    workspace, owner, project = _locate()
    return workspace.read(owner, project)


def project_editor() -> Editor:
    workspace, owner, project = _locate()
    return workspace.edit(owner, project)


def _locate() -> tuple[Workspace, str, int]:
    try:
        workspace = _open_workspace(workspace_path())
    except InputError as error:
        st.error(plain(str(error)))
        st.stop()
    owner = visitor_id()
    if st.session_state.get("project") not in workspace.projects(owner):
        st.session_state["project"] = newest_project(workspace, owner)
    return workspace, owner, st.session_state["project"]
