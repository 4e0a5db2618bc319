"""The project that a newcomer finds: three classes of generated doodles."""

from protolab.data.doodles import doodle
from protolab.workspace.contents import pack
from protolab.workspace.store import Workspace

CLASSES = ("cat", "house", "fish")
EXAMPLES_EACH = 4
SLOPPINESS = 0.4


def last_project(workspace: Workspace, owner: str) -> int:
    """The project that the owner last opened; on a first visit, a new one that already works."""
    with workspace.transaction():  # two tabs that open together get the same project
        if projects := workspace.projects(owner):
            return next(iter(projects))
        project = workspace.create(owner, "My project")
        editor = workspace.edit(owner, project)
        for name in CLASSES:
            place = editor.add_class(name)
            for seed in range(EXAMPLES_EACH):
                editor.add_picture(place, pack(doodle(name, seed, SLOPPINESS)), generated=True)
        return project
