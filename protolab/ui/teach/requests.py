"""What the shelf can ask for.

The browser numbers its requests and sends each again until it sees a receipt for it
(assets/web/outbox.js). The receipt is saved with the change, so neither a rerun nor a restart
can repeat one.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from protolab.errors import InputError

Id = Annotated[int, Field(ge=0, lt=2**40)]


class Request(BaseModel):
    number: Id
    project: Id  # the one on show when this was asked
    do: Literal[
        "add_class",
        "rename_class",
        "remove_class",
        "add_picture",
        "move_picture",
        "remove_picture",
        "start_empty",
        "undo",
        "add_files",  # to one place, whatever folders they are in
        "add_folder",  # with a sub-folder for each class; or a project file
        "label_files",
        "choose_encoder",
        "download_encoder",
        "new_project",
        "switch_project",
        "rename_project",
        "delete_project",
        "open_project_file",
    ]
    place: Id | None = None
    id: Id = 0
    name: Annotated[str, Field(max_length=1000)] = ""
    picture: Any = None
    files: list[Any] = []


class Outbox(BaseModel):
    sender: Annotated[str, Field(max_length=64)] = ""
    requests: list[Request] = []
    stopped: Id = 0  # files in requests up to this number are no longer wanted


def read_outbox(sent: Any) -> Outbox:
    try:
        return Outbox.model_validate(sent or {})
    except ValidationError as error:
        raise InputError("The last change arrived damaged. Please reload the page.") from error
