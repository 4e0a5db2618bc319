"""The left side: what to train on, how, and the button that starts it."""

import streamlit as st

from protolab.device import describe_device
from protolab.methods.method import method_class
from protolab.methods.settings import DISTANCES, METHODS
from protolab.paths import data_folder
from protolab.scenes.train.plan import DATA, FINE_TUNE, FOLDER, OWN
from protolab.scenes.train.run import BUSY
from protolab.ui.access import is_owner
from protolab.ui.train.state import Bench, choose, control, start_run

RECIPES = {FINE_TUNE: "Fine-tune", "fast": "Fast", "paper": "Paper"}
ABOUT = {
    FINE_TUNE: "Nudges a copy of the encoder that your project uses.",
    "fast": "Ours: bent pictures, and every pair in a batch compared.",
    "paper": "Snell et al.’s plain episodes. It needs far longer.",
}
SECONDS = (5, 10, 20, 30, 60, 120, 300, 600, 1800)
LONGEST_FOR_GUESTS = 120  # others may be waiting
NETWORKS = {"conv4": "Conv-4", "resnet": "Small ResNet"}
SETTINGS = ("way", "shot", "distance", "method", "architecture")


def plan_controls(bench: Bench) -> None:
    plan, locked = bench.plan, {"disabled": bench.is_running}
    data = [name for name in DATA if is_owner() or name not in _owner_only()]
    control(st.selectbox, "Data", "data", options=data, format_func=DATA.get, **locked)
    if plan.data == FOLDER:
        control(st.text_input, "Folder", "folder", placeholder="~/pictures", **locked)
    recipes = [name for name in RECIPES if name != FINE_TUNE or plan.data == OWN]
    options = {"options": recipes, "format_func": RECIPES.get, "required": True, **locked}
    control(st.segmented_control, "Recipe", "recipe", width="stretch", **options)
    st.caption(ABOUT[plan.recipe])
    times = [seconds for seconds in SECONDS if seconds <= LONGEST_FOR_GUESTS or is_owner()]
    control(st.select_slider, "Time", "seconds", options=times, format_func=_duration, **locked)
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        _train_button(bench)
        if plan.recipe != FINE_TUNE:
            _more_settings(bench)
    st.caption(f":material/memory: Runs on {describe_device()}")
    if bench.is_waiting:
        st.info(BUSY, icon=":material/hourglass_top:")


def _owner_only() -> list[str]:
    """Folders, and a data set whose absence only the owner can mend."""
    return [FOLDER] if (data_folder() / "miniimagenet").is_dir() else [FOLDER, "miniimagenet"]


def _duration(seconds: int) -> str:
    return f"{seconds} s" if seconds < 60 else f"{seconds // 60} min"


def _train_button(bench: Bench) -> None:
    if bench.run and bench.is_running:
        st.button(
            "Stop",
            icon=":material/stop:",
            width="stretch",
            on_click=bench.run.stop.set,
            disabled=bench.run.stop.is_set(),
        )
        return
    st.button(
        "Train",
        icon=":material/play_arrow:",
        type="primary",
        width="stretch",
        on_click=start_run,
        args=(bench,),
        disabled=not bench.material or bench.is_waiting,
    )


def _more_settings(bench: Bench) -> None:
    menu = st.popover("More", icon=":material/tune:", disabled=bench.is_running)
    recipe = bench.plan.full_recipe(bench.film.kind if bench.film else "ink")
    episode, model = menu.columns(2, gap="medium", width=520)
    with episode:
        way = {"min_value": 2, "max_value": 120, "default": recipe.way}
        control(st.slider, "Classes in an episode (way)", "way", **way)
        shot = {"min_value": 1, "max_value": 5, "default": recipe.shot}
        control(st.slider, "Examples per class (shot)", "shot", **shot)
        control(st.number_input, "Seed", "seed", min_value=0, max_value=2**31, step=1)
    with model:
        for label, name, names, title in (
            ("Network", "architecture", NETWORKS, NETWORKS.get),
            ("Distance", "distance", DISTANCES, str.capitalize),
            ("Train through", "method", METHODS, lambda name: method_class(name).title),
        ):
            options = {"options": names, "format_func": title, "default": getattr(recipe, name)}
            control(st.selectbox, label, name, **options)
    menu.button("Back to the recipe’s own", on_click=choose, kwargs=dict.fromkeys(SETTINGS))
