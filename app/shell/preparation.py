"""The progress of the first launch, which compiles."""

from PySide6.QtWidgets import QProgressBar, QWidget

from app.shell.controls import describe, label
from app.shell.layout import row
from app.shell.runner import Runner
from engine.compiling import machine_code_ready
from engine.warmup import Compiling, prepare

_TIP = "The first launch compiles the engine for this computer. Later launches start at once."


class Preparation(QWidget):
    """Sits in the status bar, and shows only while there is compiling to do."""

    def __init__(self) -> None:
        super().__init__()
        self.words = label(tone="muted")
        self._bar = describe(QProgressBar(textVisible=False), "Preparing for first use", _TIP)
        self._bar.setFixedWidth(110)
        self.setToolTip(self._bar.toolTip())
        self.setLayout(row(self.words, self._bar))
        self.runner = Runner(self)
        self.runner.snapshot.connect(self._show)
        self.runner.done.connect(self.hide)
        self.runner.failed.connect(self.hide)
        self.hide()

    def begin(self) -> None:
        self.runner.begin(prepare(), needs_machine_code=False)

    def _show(self, compiling: Compiling | None) -> None:
        if compiling is not None:
            note = "" if machine_code_ready.is_set() else " (Train will wait for it)"
            self.words.setText(f"First launch: compiling {compiling.words}{note}")
            self._bar.setValue(round(5 + 95 * compiling.fraction))
            self.show()
