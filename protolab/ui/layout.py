"""Choosing the map that a page draws on, and keeping it still."""

import logging
from collections.abc import Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property, lru_cache

import streamlit as st

from protolab.encoders import Encoder
from protolab.projection.maps import FEWEST_FOR_UMAP, Projection, fit_pca, fit_umap
from protolab.projection.umap_worker import UMAP_WORKER
from protolab.workspace.cards import Card, embed_cards

PROJECTIONS = ("UMAP", "PCA")
MOST_FITTED = 1_000  # UMAP gets a table of all distances; further pictures are placed into it
PATIENCE = 0.4  # seconds that a page waits for a warm UMAP, to spare a flash of PCA

_fitting = ThreadPoolExecutor(max_workers=1, thread_name_prefix="layout")


@dataclass(frozen=True)
class Layout:
    projection: Projection
    note: str  # names the projection really used, and why if another was asked for


class _Fit:
    """The maps of one set of pictures. Visitors who look at the same set share them."""

    def __init__(self, encoder: Encoder, cards: tuple[Card, ...]) -> None:
        self.encoder, self.cards = encoder, frozenset(cards)
        self.vectors = embed_cards(encoder, cards[:: len(cards) // MOST_FITTED + 1])

    @cached_property
    def pca(self) -> Projection:
        return fit_pca(self.vectors)

    @cached_property
    def umap(self) -> Future[Projection]:
        return _fitting.submit(fit_umap, self.vectors)

    def still_serves(self, cards: Sequence[Card], groups: Sequence[Hashable]) -> bool:
        known = [card in self.cards for card in cards]
        mapped = {group for group, is_known in zip(groups, known, strict=False) if is_known}
        mostly_known = 2 * sum(known) >= max(len(cards), len(self.cards))
        return mostly_known and mapped == set(groups) and len(self.cards) >= FEWEST_FOR_UMAP


_shared_fit = lru_cache(maxsize=32)(_Fit)


def still_layout(
    key: str, encoder: Encoder, cards: Sequence[Card], kind: str, groups: Sequence[Hashable] = ()
) -> Layout:
    """A map of `cards` (every picture that the page can show), of a kind from PROJECTIONS.

    As cards come and go it stays as it was, until half are different or one of the `groups`
    (each card's class) is new to it. PCA stands in while UMAP works; the page then reruns.
    """
    fit: _Fit | None = st.session_state.get(f"{key}_fit")
    if not (fit and fit.encoder is encoder and fit.still_serves(cards, groups)):
        fit = st.session_state[f"{key}_fit"] = _shared_fit(encoder, tuple(cards))
    unseen = st.container(key=f"unseen_{key}")  # always there, so that nothing after it shifts
    if kind == "PCA":
        return Layout(fit.pca, "PCA")
    if len(fit.vectors) >= FEWEST_FOR_UMAP:
        first_look = "umap" not in vars(fit)
        wait([fit.umap], timeout=PATIENCE if first_look and UMAP_WORKER.is_warm else 0)
        if not fit.umap.done():
            with unseen:
                _rerun_when_done(fit.umap)
            return Layout(fit.pca, "PCA, while UMAP gets ready")
        if error := fit.umap.exception():
            logging.getLogger(__name__).warning("UMAP failed: %r", error)
            return Layout(fit.pca, "PCA, because UMAP failed")
        if fit.umap.result().name == "UMAP":
            return Layout(fit.umap.result(), "UMAP")
    return Layout(fit.pca, f"PCA: UMAP needs {FEWEST_FOR_UMAP} different pictures")


def forget_layout(key: str) -> None:
    """Fit the map afresh on the next run."""
    st.session_state.pop(f"{key}_fit", None)


@st.fragment(run_every=1)
def _rerun_when_done(work: Future[Projection]) -> None:
    if work.done():
        st.rerun()
