"""One tab's work in the background, so that the pad answers while pictures come in."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from protolab.errors import InputError
from protolab.ui.encoders import shared_encoder
from protolab.ui.project import Seat, current_seat
from protolab.ui.teach.clerk import Clerk
from protolab.ui.teach.requests import Outbox
from protolab.ui.teach.wording import mixture
from protolab.workspace.choice import ALWAYS_READY, usable_encoder, wanted_encoder
from protolab.workspace.jobs import Job, Progress
from protolab.workspace.model import ProjectModel
from protolab.workspace.project import Project

PATIENCE = 0.5  # seconds that a page waits for new work, to spare a flash of progress
FIRST_PATIENCE = 3.0  # the same when there is nothing to show meanwhile


@dataclass(frozen=True, eq=False)
class Lesson:
    """What was learned from a project."""

    model: ProjectModel
    wanted: str  # the encoder that suits it, or that the user chose
    in_use: str
    note: str = ""  # on what the encoder can't do justice to
    is_ready: bool = True  # False for the blank that stands in while the first is learned

    @property
    def is_lacking(self) -> bool:
        return self.is_ready and self.model.classifier is None


class Desk:
    def __init__(self, seat: Seat) -> None:
        self.seat, self.clerk = seat, Clerk(seat)
        self.problem = ""  # why the last download failed
        self._changes: Job[None] | None = None
        self._stopped = 0
        self._learning: Job[Lesson] | None = None
        self._source: Project | None = None  # what is being learned, or was last
        self._lesson: Lesson | None = None

    @property
    def progress(self) -> Progress | None:
        jobs = self._changes, self.clerk.download, self._learning
        return next((job.progress for job in jobs if job), None)

    def take(self, outbox: Outbox) -> None:
        """Sees to it that the waiting requests get done. Quick ones are, when this returns."""
        if self._changes and outbox.stopped > self._stopped:
            self._changes.progress.stopped = True
        self._stopped = outbox.stopped
        self._collect_changes()
        if not self._changes and self.clerk.waiting(outbox):
            self._changes = Job(partial(self.clerk.carry_out, outbox))
            self._collect_changes(PATIENCE)

    def lesson(self, project: Project) -> Lesson:
        """The latest that is ready. An older one answers while the project is learned again."""
        self._collect_download()
        if self._lesson and self._lesson.model.project.id != project.id:
            self._lesson = self._source = None
        patience = 0.0
        if project is not self._source and not (self._changes and self._source):
            if self._learning:
                self._learning.progress.stopped = True  # what it has embedded is kept
            self._source, self._learning = project, Job(partial(_learn, project))
            patience = PATIENCE if self._lesson else FIRST_PATIENCE
        if self._learning and self._learning.ends_within(patience):
            finished, self._learning = self._learning, None
            self._lesson = finished.result()
        elif self._learning and self._lesson and self._lesson.is_lacking:
            self._lesson = None  # it would go on asking for examples that have come
        self._lesson = self._lesson or _blank_lesson(project)
        return self._lesson

    def _collect_changes(self, patience: float = 0) -> None:
        if self._changes and self._changes.ends_within(patience):
            finished, self._changes = self._changes, None
            finished.result()

    def _collect_download(self) -> None:
        if download := self.clerk.download:
            self.problem = ""
            if download.ends_within():
                self.clerk.download = self._source = None
                try:
                    download.result()
                except InputError as error:
                    self.problem = str(error)


def current_desk() -> Desk:
    seat = current_seat()
    if "teach_desk" not in st.session_state:
        st.session_state["teach_desk"] = Desk(seat)
    return st.session_state["teach_desk"]


def _learn(project: Project, progress: Progress) -> Lesson:
    progress.title = "Learning"
    wanted = project.encoder or ALWAYS_READY
    try:
        wanted = wanted_encoder(project)
        in_use = usable_encoder(wanted)
        model = ProjectModel(project, shared_encoder(in_use), progress)
        note = mixture(model, is_stand_in=in_use != wanted)
        return Lesson(model, wanted, in_use, note)
    except InputError as error:  # damaged weights
        return replace(_blank_lesson(project), wanted=wanted, note=str(error), is_ready=True)


def _blank_lesson(project: Project) -> Lesson:
    model = ProjectModel(replace(project, classes=(), pool=()), shared_encoder(ALWAYS_READY))
    return Lesson(model, ALWAYS_READY, ALWAYS_READY, is_ready=False)
