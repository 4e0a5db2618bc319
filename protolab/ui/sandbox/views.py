"""The three ways to look at a board. Each shows its controls and returns what to draw."""

from dataclasses import replace

import streamlit as st

from protolab.scenes.sandbox.board import Board
from protolab.scenes.sandbox.clustering import clustering_film
from protolab.scenes.sandbox.frames import Film
from protolab.scenes.sandbox.mixture import mixture_film
from protolab.scenes.sandbox.refinement import refinement_film
from protolab.ui.sandbox import controls


def prototypes_view(board: Board) -> Film:
    controls.method_picker()
    controls.distance_picker()
    trace = board.fit(board.settings).trace_
    controls.sliders(trace)
    return refinement_film(board, trace)


def kmeans_view(board: Board) -> Film:
    controls.kmeans_controls()
    return clustering_film(board)


def mixture_view(board: Board) -> Film:
    controls.distance_picker()
    trace = board.fit(replace(board.settings, steps=0)).trace_
    controls.sliders(trace)
    st.caption(
        "exp(−d / T) never fades along a ray from the origin, so with cosine it is a density "
        "over directions only, not over the plane."
        if board.settings.distance == "cosine"
        else "Each class is a hill of density ∝ exp(−d / T) around the mean of its examples. "
        "A place belongs to the class whose hill is highest there."
    )
    return mixture_film(board, trace)


VIEWS = {"Prototypes": prototypes_view, "k-means": kmeans_view, "Mixture": mixture_view}
