"""Carrying out what the shelf asks for, in order and exactly once.

The browser numbers its requests and sends each again until it sees a receipt for it
(assets/web/outbox.js). The receipt is saved with the change, so neither a rerun nor a restart
can repeat one.
"""

from collections.abc import Callable, MutableSequence
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from protolab.data.pictures import PictureError
from protolab.encoders import Encoder
from protolab.errors import InputError, counted
from protolab.ui.pad import read_sent_picture
from protolab.workspace.cards import embed_cards
from protolab.workspace.contents import Content, pack
from protolab.workspace.editor import Editor, Place
from protolab.workspace.project import Project

Id = Annotated[int, Field(ge=0, lt=2**53)]


class Request(BaseModel):
    number: Id
    do: Literal[
        "add_class",
        "rename_class",
        "remove_class",
        "add_picture",
        "move_picture",
        "remove_picture",
        "start_empty",
        "undo",
    ]
    place: Id | None = None
    id: Id = 0
    name: Annotated[str, Field(max_length=1000)] = ""
    picture: Any = None


class Outbox(BaseModel):
    sender: Annotated[str, Field(max_length=64)] = ""
    requests: list[Request] = []

    def waiting(self, editor: Editor) -> list[Request]:
        done = editor.last_receipt(self.sender)
        return [request for request in self.requests if request.number > done]


def read_outbox(sent: Any) -> Outbox:
    try:
        return Outbox.model_validate(sent or {})
    except ValidationError as error:
        raise InputError("The last change arrived damaged. Please reload the page.") from error


def carry_out(
    outbox: Outbox,
    editor: Editor,
    read_project: Callable[[], Project],
    encoder: Encoder,
    refusals: MutableSequence[tuple[int, str]],
) -> None:
    """Each refused request's number and reason go into `refusals` at once: a rerun may cut in."""
    for request in outbox.waiting(editor):
        try:
            change = _prepare(request, editor, read_project, encoder)
            with editor.change():
                if editor.sign_receipt(outbox.sender, request.number):
                    change()
        except InputError as error:
            with editor.change():
                if editor.sign_receipt(outbox.sender, request.number):
                    refusals.append((request.number, str(error)))


def _prepare(
    request: Request, editor: Editor, read_project: Callable[[], Project], encoder: Encoder
) -> Callable[[], object]:
    """Does the slow part, reading a picture, before the transaction makes others wait."""
    match request.do:
        case "add_picture":
            try:
                return partial(editor.add_picture, request.place, _usable(request.picture, encoder))
            except PictureError as error:
                outcome = _unchanged(read_project(), request.place)
                raise InputError(f"{error} {outcome}") from error
        case "move_picture":
            return partial(editor.move_picture, request.id, request.place)
        case "remove_picture":
            return partial(editor.remove_picture, request.id)
        case "add_class":
            return editor.add_class
        case "rename_class":
            return partial(editor.rename_class, request.id, request.name)
        case "remove_class":
            return partial(editor.remove_class, request.id)
        case "start_empty":
            return editor.start_empty
        case "undo":
            return editor.undo


def _usable(sent: Any, encoder: Encoder) -> Content:
    picture = read_sent_picture(sent)
    if picture is None:
        raise PictureError("The pad is blank: draw something first.")
    content = pack(picture)
    embed_cards(encoder, [content.card])  # refuses what the encoder can't use
    return content


def _unchanged(project: Project, place: Place) -> str:
    for taught in project.classes:
        if taught.id == place:
            size = counted(len(taught.examples), "example")
            return f"Not added to “{taught.name}”, which has {size}."
    return f"Not added to the pool, which has {counted(len(project.pool), 'picture')}."
