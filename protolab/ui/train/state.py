"""What the Train page shows: the visitor's plan, its pictures, and the run if there is one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st

from protolab.data.downloads import DOWNLOADS
from protolab.errors import InputError
from protolab.scenes.train.material import Material, Preparation
from protolab.scenes.train.plan import FINE_TUNE, FOLDER, OWN, Plan
from protolab.scenes.train.run import Run, Runs, explain
from protolab.scenes.train.snapshots import Film, opening_film
from protolab.ui.access import is_owner, visitor_id
from protolab.ui.encoders import shared_encoder
from protolab.ui.project import current_project, project_encoder_name
from protolab.ui.widgets import tied

RUNS = Runs()
TUNING_SECONDS = 10

_preparation = lru_cache(maxsize=8)(Preparation)
_own_preparation = lru_cache(maxsize=64)(Preparation)  # small, and one for each visitor
_opening_film = lru_cache(maxsize=16)(opening_film)


@dataclass(frozen=True)
class Bench:
    plan: Plan
    run: Run | None = None  # if it is under way, or is this plan's
    film: Film | None = None
    preparation: Preparation | None = None
    material: Material | None = None  # once it is ready to train on
    problem: str = ""  # why it can't be
    is_missing: bool = False  # the data set has to be downloaded first
    is_running: bool = False
    is_waiting: bool = False  # for someone else's run to end


def current_plan() -> Plan:
    """A tab that is new or reloaded takes up the visitor's last run."""
    run = RUNS.of(visitor_id())
    if "train" not in st.session_state or (run and not run.is_over):
        st.session_state["train"] = run.plan if run else Plan()
    plan: Plan = st.session_state["train"]
    return plan


def choose(**changes: Any) -> None:
    plan = current_plan()
    if changes.get("data") == OWN:
        changes |= {"recipe": FINE_TUNE, "seconds": TUNING_SECONDS}
    elif "data" in changes and plan.recipe == FINE_TUNE:
        changes |= {"recipe": Plan.recipe, "seconds": Plan.seconds}
    st.session_state["train"] = replace(plan, **changes)


def control(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    """A widget tied to one field of the plan. The option `default` shows while that is None."""
    value, default = getattr(current_plan(), name), options.pop("default", None)
    shown = default if value is None else value
    tied(widget, label, f"train_{name}", shown, lambda new: choose(**{name: new}), **options)


def set_bench() -> Bench:
    plan, run = current_plan(), RUNS.of(visitor_id())
    if run and not run.is_over:
        opening = st.session_state.get("train_opening")
        return Bench(run.plan, run, run.film or opening, is_running=True)
    try:
        bench = _prepared_bench(plan)
    except Exception as error:
        bench = Bench(plan, problem=explain(error))
    bench = replace(bench, is_waiting=RUNS.is_busy)
    st.session_state["train_opening"] = bench.film
    if run and replace(run.plan, seconds=plan.seconds) == plan:
        return replace(bench, run=run, film=run.film or bench.film)
    return bench


def start_run(bench: Bench) -> None:
    assert bench.material
    st.session_state["train_second"] = None
    try:
        RUNS.start(visitor_id(), current_plan(), bench.material)
    except InputError as error:
        st.toast(str(error))


def prepare_again() -> None:
    _preparation.cache_clear()


def _prepared_bench(plan: Plan) -> Bench:
    if plan.data in DOWNLOADS and not _is_there(plan.data):
        return Bench(plan, is_missing=True)
    if plan.data == OWN:
        project, is_tuning = current_project(), plan.recipe == FINE_TUNE
        start = shared_encoder(project_encoder_name(project)) if is_tuning else None
        preparation = _own_preparation(project, plan.recipe, start)
    elif plan.data == FOLDER:
        preparation = _preparation(_folder(plan), plan.recipe, None)
    else:
        preparation = _preparation(plan.data, plan.recipe, None)
    if preparation.job.ends_within(0):
        preparation.job.result()
    if not (material := preparation.material):
        return Bench(plan, preparation=preparation)
    film = _opening_film(plan, material)
    if not material.is_whole:
        return Bench(plan, film=film, preparation=preparation)
    return Bench(plan, film=film, material=material)


def _is_there(data: str) -> bool:
    """Part of Quick, Draw! is enough to train on."""
    entry = DOWNLOADS[data]
    return any(part.is_in(entry.folder) for part in entry.parts)


def _folder(plan: Plan) -> Path:
    if not is_owner():
        raise InputError("Only this machine’s owner can train on its folders.")
    if not plan.folder.strip():
        raise InputError("Type the path of a folder or zip that has one sub-folder for each class.")
    try:
        return Path(plan.folder.strip()).expanduser().resolve(strict=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"There is no folder {plan.folder}.") from error
