"""The workspace: whose projects there are, and reading them."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from protolab.data.pictures import Picture, PictureError
from protolab.errors import InputError
from protolab.workspace.cards import Card
from protolab.workspace.contents import Content
from protolab.workspace.database import Database
from protolab.workspace.editor import Editor
from protolab.workspace.project import Project, Removal, SavedPicture, TaughtClass

REMEMBERED_PROJECTS = 256


class Workspace:
    """Every way to a project asks for its owner, so nobody reaches another's work by its id."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        self._snapshots: LRUCache[int, tuple[int, Project]] = LRUCache(REMEMBERED_PROJECTS)
        self.transaction = self._database.transaction

    def projects(self, owner: str) -> dict[int, str]:
        """Names by id, newest first."""
        query = "SELECT id, name FROM projects WHERE owner = ? ORDER BY id DESC"
        return dict(self._database.run(query, owner))

    def create(self, owner: str, name: str) -> int:
        statement = "INSERT INTO projects (owner, name) VALUES (?, ?) RETURNING id"
        return self._database.value(statement, owner, name)

    def read(self, owner: str, project: int) -> Project:
        with self.transaction():
            revision, known = self._revision(owner, project), self._snapshots.get(project)
            if known is None or known[0] != revision:
                known = self._snapshots[project] = revision, self._read_snapshot(project)
            return known[1]

    def edit(self, owner: str, project: int) -> Editor:
        self._revision(owner, project)
        return Editor(self._database, project)

    def delete(self, owner: str, project: int) -> None:
        """For good, with every picture that no other project holds."""
        with self.transaction():
            self._revision(owner, project)
            self._database.run("DELETE FROM projects WHERE id = ?", project)
            self._database.run(
                "DELETE FROM contents WHERE key NOT IN (SELECT content FROM pictures)"
            )

    def _revision(self, owner: str, project: int) -> int:
        query = "SELECT revision FROM projects WHERE id = ? AND owner = ?"
        revision = self._database.value(query, project, owner)
        if revision is None:
            raise InputError("That project is no longer here.")
        return revision

    def _read_snapshot(self, project: int) -> Project:
        run, present = self._database.run, "WHERE project = ? AND removal IS NULL ORDER BY id"
        pictures = defaultdict(list)
        for picture, place, name, key, generated in run(
            f"SELECT id, class, name, content, generated FROM pictures {present}", project
        ):
            card = Card(key, partial(self._load, name, key))
            pictures[place].append(SavedPicture(picture, name, card, bool(generated)))
        classes = tuple(
            TaughtClass(place, name, slot, tuple(pictures[place]))
            for place, name, slot in run(f"SELECT id, name, slot FROM classes {present}", project)
        )
        removals = run(
            "SELECT id, description FROM removals WHERE project = ? ORDER BY id DESC LIMIT 1",
            project,
        )
        name = self._database.value("SELECT name FROM projects WHERE id = ?", project)
        last_removal = Removal(*removals[0]) if removals else None
        return Project(project, name, classes, tuple(pictures[None]), last_removal)

    def _load(self, name: str, key: str) -> Picture:
        rows = self._database.run("SELECT format, data FROM contents WHERE key = ?", key)
        if not rows:
            raise PictureError(f"{name}: its project was deleted.")
        return Content(name, *rows[0]).unpack()
