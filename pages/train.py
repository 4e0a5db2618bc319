"""Train: where the embedding comes from. Watch a network learn one, then use it."""

import streamlit as st

from protolab.ui.train.controls import plan_controls
from protolab.ui.train.shelf import encoder_shelf
from protolab.ui.train.state import set_bench
from protolab.ui.train.watch import show_main, show_status

bench = set_bench()
side, main = st.columns([260, 965], gap="small")
with side, st.container(key="train_controls", gap="xsmall"):
    with st.container(gap="xsmall"):
        plan_controls(bench)
    with st.container(key="train_status"):
        show_status(bench)
    encoder_shelf(bench)
with main:
    show_main(bench)
