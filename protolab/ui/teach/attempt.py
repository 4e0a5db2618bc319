"""The picture on the pad, made ready to classify and to show."""

import base64
from dataclasses import dataclass, replace

from protolab.data.kinds import looks_like_drawing
from protolab.data.pictures import PictureFile
from protolab.data.strokes import Sketch
from protolab.ui.teach.wording import mismatch
from protolab.ui.thumbnails import SIDE, thumbnail_url
from protolab.workspace.contents import pack
from protolab.workspace.model import Answer, ProjectModel

LARGEST_KEPT = 8_000  # bytes: most drawings are smaller


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    seen: str  # as the encoder sees it: a data URL, so that it appears with the answer
    thumbnail: str
    note: str


def try_picture(model: ProjectModel, picture: Sketch | PictureFile) -> Attempt:
    content, prepare = pack(picture), model.encoder.prepare
    answer = model.answer(content.card)
    # A file may be a photographed drawing, so only strokes are out of place among photos.
    is_ink = prepare.kind == "ink"
    note = mismatch(model, looks_like_drawing(picture) if is_ink else isinstance(picture, Sketch))
    seen = base64.b64encode(pack(prepare.preview(content.unpack())).data).decode()
    if len(content.data) > LARGEST_KEPT:  # a thumbnail's source stays in memory for a long time
        content = pack(replace(prepare, size=SIDE).preview(content.unpack()))
    return Attempt(
        answer, f"data:image/png;base64,{seen}", thumbnail_url(content.card, prepare.kind), note
    )
