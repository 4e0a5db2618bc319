"""From the visitor's choices to the scene on stage."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import streamlit as st

from protolab.encoders import Encoder
from protolab.errors import InputError
from protolab.paths import data_folder
from protolab.projection.maps import fit_prototype_plane
from protolab.projection.umap_worker import Points
from protolab.scenes.deal import Deal, most_distractors, most_examples, most_unlabeled
from protolab.scenes.junk_sweep import pool_size, with_junk_share
from protolab.scenes.outcome import Outcome
from protolab.scenes.scene import Scene
from protolab.scenes.stock import Stock, dataset_stock, project_stock
from protolab.ui.encoders import shared_encoder
from protolab.ui.layout import Layout, still_layout
from protolab.ui.project import current_project
from protolab.ui.refine.state import Choices, choices
from protolab.ui.theme import Look, class_look, plain
from protolab.workspace.cards import embed_cards

OWN = "own"
PLANE = "Plane"
BUILT_IN = {"doodles": "Generated doodles", "digits": "Handwritten digits"}
DOWNLOADED = {"quickdraw": "Quick, Draw!", "omniglot": "Omniglot characters"}


def sources() -> dict[str, str]:
    present = {name: title for name, title in DOWNLOADED.items() if (data_folder() / name).is_dir()}
    return {OWN: "My pictures"} | BUILT_IN | present


@dataclass(frozen=True)
class Stage:
    choices: Choices
    source: str
    stock: Stock
    encoder: Encoder

    @cached_property
    def deal(self) -> Deal:
        """The chosen deal, cut down to what this stock can fill."""
        deal = replace(self.choices.deal, way=None) if self.source == OWN else self.choices.deal
        deal = replace(
            deal,
            shot=min(deal.shot, most_examples(self.stock)),
            unlabeled=min(deal.unlabeled, most_unlabeled(self.stock, deal)),
            distractors=min(deal.distractors, most_distractors(self.stock, deal)),
        )
        if self.choices.view != "Compare":
            return deal
        share = deal.distractors / (deal.unlabeled + deal.distractors or 1)
        return with_junk_share(deal, pool_size(self.stock, deal), share)

    @cached_property
    def scene(self) -> Scene:
        dealt = Scene.dealt(self.stock, self.deal)
        return reduce(lambda scene, edit: edit.apply(scene), self.choices.edits, dealt)

    @cached_property
    def outcome(self) -> Outcome:
        """The run that the view is about: up to Inspect's step, or Compare's first."""
        now = self.choices
        if now.view == "Compare":
            return self.run(method=now.rivals[0])
        return (
            self.run(steps=min(now.step, now.settings.steps))
            if now.view == "Inspect"
            else self.run()
        )

    def run(self, **changes: Any) -> Outcome:
        return Outcome(self.scene, self.encoder, replace(self.choices.settings, **changes))

    @cached_property
    def looks(self) -> list[Look]:
        return [class_look(group.name, group.slot) for group in self.scene.classes]

    @cached_property
    def layout(self) -> Layout:
        key, kind = f"refine_{self.source}_{self.choices.cast}", self.choices.projection
        if kind == PLANE:
            vectors = embed_cards(self.encoder, self.stock.cards)
            plane = fit_prototype_plane(self.outcome.trace.prototypes[-1], vectors)
            return Layout(
                plane, f"Plane {'through' if len(self.looks) <= 3 else 'nearest'} the prototypes"
            )
        groups = [group.name for group in self.stock.classes for _ in group.items]
        return still_layout(key, self.encoder, self.stock.cards, kind, groups)

    @cached_property
    def places(self) -> Points:
        """Where each of the scene's members is drawn."""
        return self.layout.projection.place(self.outcome.vectors)


def set_stage() -> Stage:
    """If the chosen pictures can't make a scene, say why and show the doodles."""
    now, project, judge = choices(), current_project(), shared_encoder("drawings")
    has_own_pool = any(not picture.generated for picture in project.pool)
    source = now.source or (OWN if has_own_pool else "doodles")
    try:
        own = source == OWN
        stock = project_stock(project, judge) if own else dataset_stock(source, now.cast, judge)
    except InputError as error:
        st.warning(f"{plain(str(error))} Here are generated doodles instead.")
        source, stock = "doodles", dataset_stock("doodles", now.cast, judge)
    return Stage(now, source, stock, shared_encoder(now.encoder))
