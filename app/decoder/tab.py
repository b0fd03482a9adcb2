"""The Decoder tab: a two-unit decoder's tree map, and the ways to question and change it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabWidget

from app.decoder.model import DecoderModel, LabelledDecoder, UndoStep, on_pixels
from app.decoder.saved import DecoderState, SavedDecoder
from app.decoder.views.breed_panel import BreedPanel
from app.decoder.views.climb_panel import ClimbPanel
from app.decoder.views.controls import DecoderControls
from app.decoder.views.find_panel import FindPanel
from app.decoder.views.orbit_panel import OrbitPanel
from app.plotting.tree_maps.map_maker import MapMaker
from app.plotting.tree_maps.map_view import TreeMapView
from app.plotting.tree_maps.shading import ShadedMap
from app.shell.tab import Tab
from app.widgets.controls import describe, tooltip
from app.widgets.dialogs import ask_open_path
from app.widgets.layout import Card, row
from app.widgets.phrases import counted
from engine.arrays import Floats
from engine.files.decoders import open_decoder, save_decoder

_FIRST_POINT = (0.9, 0.52)  # Its tree in the spiral is small enough to read.
_FINEST_DRAFT = 256  # While a weight is dragged, so that the map keeps up
_HINTS = (  # One for each panel.
    "Each pixel of the map holds a tree. Point at one to read it, or click to watch it unfold.",
    "Each small map is this decoder with its weights nudged. Click one to keep it and breed again.",
    "List the trees that you want, one a line, and press Climb to move the weights towards them.",
)


class DecoderTab(Tab):
    title = "Decoder"
    kinds = adds = ("decoder",)
    state_type = DecoderState

    decoder_sent = Signal(object)  # With a PixelDecoder

    def __init__(self) -> None:
        super().__init__()
        self.model = DecoderModel(self)
        self._maker = MapMaker(self)
        self.controls = self.settings.add(DecoderControls(self.model))
        self._build_body()
        self._connect()
        self.set_hint(_HINTS[0])
        self.orbit.pin(np.array(_FIRST_POINT))
        self.model.changed.emit()

    def _build_body(self) -> None:
        self.map_view = TreeMapView(
            "Tree map",
            "Each pixel's tree. Click one for its orbit; the arrow keys move it, Esc clears it.",
        )
        self.orbit = OrbitPanel(self.map_view)
        self.finder, self.breeder = FindPanel(), BreedPanel(self.model)
        self.climber = ClimbPanel(self.model)
        self.panels = QTabWidget()
        describe(self.panels.tabBar(), "Decoder tools", "Ways to question or change the decoder.")
        for panel, name, tip in (
            (self.finder, "Find a tree", "Go from a tree to the region that decodes to it."),
            (self.breeder, "Breed", "Choose among mutants of this decoder."),
            (self.climber, "Hill-climb", "Let the weights find their way to trees that you list."),
        ):
            panel.setContentsMargins(0, 6, 0, 2)
            self.panels.setTabToolTip(self.panels.addTab(panel, name), tooltip(tip))
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        side.addWidget(self.orbit)
        side.addWidget(Card(self.panels))
        side.setSizes([6000, 5000])  # Only the proportion counts.
        side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        side.setMinimumWidth(320)
        self.body.addLayout(row((Card(self.map_view), 4), (side, 3)))

    def _connect(self) -> None:
        self._maker.made.connect(self._show_map)
        self.model.changed.connect(self._request_map)
        self.model.step_begun.connect(self._record)
        self.panels.currentChanged.connect(self._inform_panel)
        self.panels.currentChanged.connect(lambda panel: self.set_hint(_HINTS[panel]))
        self.finder.found.connect(self._show_findings)
        self.climber.covered.connect(self._show_findings)
        self.finder.point_found.connect(self.orbit.pin)
        self.climber.point_found.connect(self.orbit.release)
        controls = self.controls
        controls.decoder_chosen.connect(self._choose_decoder)
        controls.resolution_chosen.connect(self._choose_resolution)
        controls.grey.toggled.connect(self.map_view.set_grey)
        controls.weights.dragged.connect(self._drag_weight)
        controls.weights.edited.connect(self._edit_weight)
        opening = self.add_file_action("Open decoder…", self._ask_and_open)
        saving = self.add_save_action("Save decoder…", "decoder.json", self._save)
        controls.open_wanted.connect(opening.trigger)
        controls.save_wanted.connect(saving.trigger)
        controls.send_wanted.connect(self._send)

    # Files and workspaces

    def open_file(self, path: Path, kind: str) -> None:
        self._choose_decoder(LabelledDecoder(on_pixels(open_decoder(path), path.name), path.name))

    def save_state(self) -> DecoderState:
        point = self.orbit.point
        return DecoderState(
            **msgspec.structs.asdict(SavedDecoder.of(self.model.shown)),
            grey=self.controls.grey.isChecked(),
            point=None if point is None else (float(point[0]), float(point[1])),
            panel=self.panels.currentIndex(),
            sought=self.finder.field.text(),
            mutation=self.breeder.mutation.value(),
            mutant_seed=self.breeder.seed,
            targets=self.climber.editor.toPlainText(),
            climb_seed=self.climber.seed.value(),
            earlier=tuple(map(SavedDecoder.of, self.model.earlier)),
        )

    def work_in(self, state: DecoderState) -> dict[str, Any]:
        """A decoder from the gallery or from a file is not work until it is changed."""
        own = [saved.decoder for saved in state.earlier]
        if state.changes and state.decoder not in own:
            own.append(state.decoder)
        return {"decoders": own, "sought": state.sought, "targets": state.targets}

    def restore_state(self, state: DecoderState) -> None:
        self.model.earlier = tuple(saved.labelled() for saved in state.earlier)
        shown = state.labelled()
        kept = zip(state.earlier, self.model.earlier, strict=True)
        self.model.put(next((own for saved, own in kept if saved == SavedDecoder.of(shown)), shown))
        self.controls.grey.setChecked(state.grey)
        self.orbit.pin(None if state.point is None else np.array(state.point))
        self.panels.setCurrentIndex(state.panel)
        self.finder.restore(state.sought)
        self.breeder.mutation.setValue(state.mutation)
        self.breeder.seed = state.mutant_seed
        self.climber.editor.setPlainText(state.targets)
        self.climber.seed.setValue(state.climb_seed)

    def _ask_and_open(self) -> None:
        if path := ask_open_path(self, "Open decoder", "Decoders (*.json);;All files (*)"):
            self.open_file(path, "decoder")

    def _save(self, path: Path) -> None:
        save_decoder(path, self.model.decoder)

    def _send(self) -> None:
        self.climber.stop()
        self.decoder_sent.emit(replace(self.model.decoder))

    # From the controls to the model. Each first keeps whatever a climb has found.

    def _choose_decoder(self, labelled: LabelledDecoder) -> None:
        self.climber.stop()
        self.model.keep_shown()
        self.model.commit("Choose decoder", labelled)
        self.map_view.fit()

    def _choose_resolution(self, resolution: int) -> None:
        self.climber.stop()
        self.model.commit("Change resolution", self.model.shown.at_resolution(resolution))

    def _drag_weight(self, maps: Floats) -> None:
        self.model.draft("Edit weight", self._edited(maps))

    def _edit_weight(self, maps: Floats) -> None:
        self.model.commit("Edit weight", self._edited(maps))

    def _edited(self, maps: Floats) -> LabelledDecoder:
        self.climber.stop()
        return self.model.shown.changed(replace(self.model.decoder, maps=maps), "edited")

    def _record(self, step: UndoStep) -> None:
        put = self.model.put
        self.record_change(step.name, lambda: put(step.before), lambda: put(step.after))

    # From the model to the views

    def _request_map(self) -> None:
        decoder, drafting = self.model.decoder, self.model.drafting
        size = min(decoder.resolution, _FINEST_DRAFT) if drafting else decoder.resolution
        # Always a copy: a decoder keeps its table of pixels, and undo keeps hundreds of decoders.
        self._maker.request(replace(decoder, resolution=size), interrupt=not drafting)
        if not drafting:
            self.finder.forget_map()
            self.set_status(f"Mapping {size} × {size} pixels…")

    def _show_map(self, shaded: ShadedMap) -> None:
        trees, size = shaded.trees, shaded.trees.decoder.resolution
        count = counted(trees.distinct_trees, "distinct tree")
        self.map_view.show_map(shaded)
        self.map_view.set_title(f"Tree map: {count}")
        attractor = counted(trees.attractor_pixels, "pixel")
        self.set_status(
            f"{self.model.shown.caption} · {count} at {size} × {size} · attractor of {attractor}"
            f" · deepest tree {trees.heights.max()} levels"
        )
        self.orbit.refresh(draft=self.model.drafting)
        self._inform_panel()

    def _inform_panel(self) -> None:
        """Only the panel in front follows the map."""
        self._show_findings()
        for panel in (self.finder, self.climber):
            if self.map_view.shaded and panel is self.panels.currentWidget():
                panel.show_map(self.map_view.shaded.trees)

    def _show_findings(self) -> None:
        front = self.panels.currentWidget()
        self.map_view.show_region(self.finder.result.region if front is self.finder else None)
        coverage = self.climber.coverage if front is self.climber else []
        places = {str(n): place.point for n, (_, place) in enumerate(coverage, 1) if place}
        self.map_view.show_points(np.array([*places.values()]), [*places], "target")
