"""The decoder on show, and what a workspace keeps of the tab."""

from dataclasses import dataclass, replace

import msgspec
from PySide6.QtCore import QObject, Signal

from engine.files.decoders import DecoderDocument
from engine.iraam.decoder import PixelDecoder
from engine.iraam.gallery import GALLERY


@dataclass(frozen=True, eq=False)
class Specimen:
    """A decoder, and an honest account of where it came from."""

    decoder: PixelDecoder
    title: str
    description: str = ""
    changes: tuple[str, ...] = ()  # What the user has done to it, such as "bred"

    @classmethod
    def from_gallery(cls, name: str) -> "Specimen":
        exhibit = GALLERY[name]
        return cls(exhibit.decoder, exhibit.title, exhibit.description)

    @property
    def caption(self) -> str:
        return ", ".join((self.title, *self.changes))

    def changed(self, decoder: PixelDecoder, how: str) -> "Specimen":
        return Specimen(decoder, self.title, "", tuple(dict.fromkeys((*self.changes, how))))

    def at_resolution(self, resolution: int) -> "Specimen":
        return replace(self, decoder=replace(self.decoder, resolution=resolution))


@dataclass(eq=False)
class Step:
    name: str
    before: Specimen
    after: Specimen


class DecoderModel(QObject):
    """A drag or a climb shows many drafts and then commits one, all as one step of undo.

    The step begins with the first draft, so that undo in mid-climb takes back the climb alone.
    """

    changed = Signal()
    step_begun = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.specimen = Specimen.from_gallery("spiral")
        self._step: Step | None = None

    @property
    def decoder(self) -> PixelDecoder:
        return self.specimen.decoder

    @property
    def drafting(self) -> bool:
        return self._step is not None

    def draft(self, name: str, specimen: Specimen) -> None:
        self._step = self._extend_step(name, specimen)
        self.specimen = specimen
        self.changed.emit()

    def commit(self, name: str, specimen: Specimen) -> None:
        self._extend_step(name, specimen)
        self.put(specimen)

    def put(self, specimen: Specimen) -> None:
        """Show a specimen without recording a step, as undo does."""
        self._step, self.specimen = None, specimen
        self.changed.emit()

    def _extend_step(self, name: str, specimen: Specimen) -> Step:
        step = self._step or Step(name, self.specimen, specimen)
        step.after = specimen
        if step is not self._step:
            self.step_begun.emit(step)
        return step


class DecoderState(msgspec.Struct, frozen=True, kw_only=True):
    decoder: DecoderDocument
    title: str
    description: str
    changes: tuple[str, ...]
    grey: bool
    point: tuple[float, float] | None
    panel: int
    sought: str
    mutation: int
    litter: int
    targets: str
    climb_seed: int
