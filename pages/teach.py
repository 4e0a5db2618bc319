"""Teach: give a few examples of each class, then see what a new picture is, and why."""

import streamlit as st

from protolab.data.pictures import PictureError
from protolab.ui.pad import drawing_pad
from protolab.ui.teach.answer import answer_panel
from protolab.ui.teach.attempt import try_picture
from protolab.ui.teach.desk import current_desk
from protolab.ui.teach.labels import labels_dialog
from protolab.ui.teach.memory import remembered
from protolab.ui.teach.overview import overview
from protolab.ui.teach.shelf import class_shelf
from protolab.ui.teach.wording import pad_hint

PAD = "teach_pad"
HEIGHT = "clamp(340px, 100vh - 288px, 52vw)"  # leaves room for one row of classes

desk = current_desk()
pad_column, answer_column, map_column = st.columns([400, 290, 515])

# The shelf is drawn below but runs first, because it changes the project.
lesson = class_shelf(PAD, desk)
model = lesson.model

attempt, problem = None, ""
with pad_column:
    try:
        if picture := drawing_pad(PAD, pad_hint(model.project), HEIGHT, uploads=True):
            attempt = remembered(try_picture, model, picture)
    except PictureError as error:
        problem = str(error)
with answer_column:
    answer_panel(lesson, attempt, problem, HEIGHT)
with map_column, st.container(key="teach_overview"):
    overview(model, attempt, f"calc({HEIGHT} - 48px)")
labels_dialog(desk.clerk)
