"""Keeping a stroke's rerun light: work whose inputs have not changed is not done again."""

import operator
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import streamlit as st

Inputs = TypeVarTuple("Inputs")
Result = TypeVar("Result")


def remembered(work: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
    """`work(*inputs)`. Each tab keeps only its latest result, so old states take no memory."""
    key = f"remembered {work.__module__}.{work.__qualname__}"
    last = st.session_state.get(key)
    if last is None or not all(map(operator.is_, last[0], inputs)):
        last = st.session_state[key] = inputs, work(*inputs)
    return last[1]
