"""Showing the labels of a whole folder."""

from collections import Counter

import streamlit as st

from protolab.errors import counted
from protolab.ui.teach.clerk import Clerk
from protolab.ui.theme import plain
from protolab.workspace.labels import Labels, labels_csv

COUNTS_LISTED = 8


def labels_dialog(clerk: Clerk) -> None:
    def forget() -> None:
        clerk.labels = None

    if labels := clerk.labels:
        title = f"Labeled {len(labels.answers):,} of {counted(labels.total, 'file')}"
        st.dialog(title, width="medium", on_dismiss=forget)(_show)(labels)


def _show(labels: Labels) -> None:
    answers = labels.answers
    counts = Counter(answer["label"] for answer in answers).most_common(COUNTS_LISTED)
    tally = " · ".join(f"**{count:,}** {plain(name)}" for name, count in counts)
    st.markdown(f"{tally}  \nNone of them was added to the project.")
    table = {
        "File": [answer["file"] for answer in answers],
        "Label": [answer["label"] for answer in answers],
        "Probability": [max(answer["probabilities"].values()) for answer in answers],
    }
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    st.dataframe(table, height=300, column_config={"Probability": bar})
    if labels.unusable:
        with st.expander(f"{counted(len(labels.unusable), 'file')} could not be used"):
            st.text("\n".join(labels.unusable))
    st.download_button(
        "Download CSV",
        lambda: labels_csv(labels.class_names, answers),
        "labels.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
