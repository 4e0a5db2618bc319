"""The controls that Refine's views share."""

import streamlit as st

from protolab.encoders import SHIPPED
from protolab.methods.method import method_class
from protolab.methods.settings import DISTANCES, METHODS
from protolab.scenes.deal import most_distractors, most_examples, most_unlabeled
from protolab.scenes.stock import CLASSES, JUNK_KINDS
from protolab.ui.layout import PROJECTIONS
from protolab.ui.refine.stage import OWN, Stage, sources
from protolab.ui.refine.state import choose, control

MOST_STEPS = 10


def method_title(name: str) -> str:
    return method_class(name).title


def scene_picker(stage: Stage) -> None:
    titles = sources()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        control(
            st.selectbox,
            "Scene",
            "source",
            shown=stage.source,
            options=titles,
            format_func=titles.get,
        )
        st.button(
            "Shuffle",
            help="Deal other pictures as the examples and the pool",
            on_click=lambda: choose(seed=stage.deal.seed + 1),
        )


def method_picker(stage: Stage) -> None:
    control(st.selectbox, "Method", "method", options=METHODS, format_func=method_title)
    st.caption(method_class(stage.choices.settings.method).summary)


def pool_sliders(stage: Stage) -> None:
    stock, deal = stage.stock, stage.deal
    count_slider("Unlabeled pictures", "unlabeled", deal.unlabeled, 0, most_unlabeled(stock, deal))
    most = most_distractors(stock, deal)
    count_slider("Distractors (junk in the pool)", "distractors", deal.distractors, 0, most)
    if not most_unlabeled(stock, deal):
        st.page_link("pages/teach.py", label="Add unlabeled pictures", icon=":material/draw:")


def count_slider(label: str, name: str, count: int, least: int, most: int) -> None:
    limits = {"min_value": least, "max_value": max(most, least + 1), "disabled": most <= least}
    control(st.slider, label, name, shown=count, **limits)  # type: ignore[arg-type]


def junk_kind_picker() -> None:
    options = {"options": JUNK_KINDS, "format_func": str.capitalize, "required": True}
    control(st.segmented_control, "Kind of junk", "junk", **options)  # type: ignore[arg-type]


def reveal_switch() -> None:
    control(st.toggle, "Reveal the distractors", "reveal")


def more_settings(stage: Stage) -> None:
    with st.popover("More", icon=":material/tune:", width="stretch"):
        scene, model = st.columns(2, gap="medium", width=560)
        with scene:
            most = most_examples(stage.stock)
            count_slider("Examples per class (shot)", "shot", stage.deal.shot, 1, most)
            if stage.source == OWN:
                st.caption("Your other examples serve as the test pictures.")
            else:
                count_slider("Classes (way)", "way", len(stage.looks), 2, CLASSES)
                st.button("Other classes", on_click=lambda: choose(cast=stage.choices.cast + 1))
            junk_kind_picker()
        with model:
            count_slider("Steps", "steps", stage.choices.settings.steps, 1, MOST_STEPS)
            control(st.selectbox, "Encoder", "encoder", options=SHIPPED, format_func=str.capitalize)
            distance = stage.choices.settings.distance or stage.encoder.spec.distance
            control(
                st.selectbox,
                "Distance",
                "distance",
                shown=distance,
                options=DISTANCES,
                format_func=str.capitalize,
            )
            control(st.segmented_control, "Map", "projection", options=PROJECTIONS, required=True)
