"""No trained network, result or text leaves the workspace without a prompt or the user's edit.

This looks into the saved states for itself, and does not ask the tabs what their work is.
"""

import re

import msgspec
from PySide6.QtWidgets import QLineEdit

from app.shell.lessons import find_control
from engine.experiments.document import ExperimentSpec
from engine.experiments.examples import OPENING
from engine.files.workspaces import fingerprint

# Actions whose very purpose is to change or remove one kind of work.
OWN_EDITS = {
    "network": r"Undo|Redo",
    "parser": r"Undo|Redo|Remove",
    "decoder": r"Undo|Redo| map: |Mutant|[Cc]limb|Resolution",
    "experiment": r"Undo|Redo",
    "task": r"Use|Remove",
    "text": r"Undo|Redo|Cut|Paste|Clear|Use$|Remove setting|Varied setting|Paper's grid",
}


class WorkWatcher:
    """Call `check` after each of the user's actions."""

    def __init__(self, window, user):
        self._window, self._user = window, user
        self._texts = {}  # By the tab's title and the name of the box that each was typed in.
        self._held = self._holdings()
        self._ever_held = set(self._held)
        self._in_file = set(self._held)
        self._prompts = user.prompts
        self._opened_or_saved = False
        window.workspace.succeeded.connect(self._note_file)

    def check(self):
        action = self._user.log[-1] if self._user.log else ""
        box = action.partition(" [")[0]
        self._texts.pop(box, None)  # Anything done in a box is an edit of its text.
        if (typed := self._user.typed) and typed.strip():
            # One box answers for a text, since a state does not say which box each came from.
            self._forget({each for each in self._texts.items() if each[1] == typed})
            self._texts[box] = typed
        before, self._held = self._held, self._holdings()
        self._texts = dict(what for _, kind, what in self._held if kind == "text")
        prompted, self._prompts = self._user.prompts > self._prompts, self._user.prompts
        for title, kind, what in before - self._held - self._in_file:
            edited = re.search(OWN_EDITS[kind], action)
            edited = edited or (kind == "text" and what[0] == box)
            edited = edited or self._can_undo(title, kind, what)
            assert prompted or edited, f"A {kind} of {title} left the workspace: {what}."
        if self._opened_or_saved:
            self._in_file, self._opened_or_saved = set(self._held), False
        elif new := self._held - self._ever_held:
            unsaved = self._window.workspace.unsaved.titles()
            for title, kind, what in new:
                if not (kind == "text" and self._is_held_already(what[1])):
                    assert title in unsaved, f"A new {kind} of {title} is not marked: {what}."
        self._ever_held |= self._held
        if prompted or re.search(OWN_EDITS["text"], action):
            # A text that was given up may linger as a copy in another box.
            self._forget({each for each in self._texts.items() if not self._is_in_its_box(*each)})

    def _note_file(self):
        self._opened_or_saved = True

    def _forget(self, texts):
        self._held = {each for each in self._held if each[2] not in texts}
        self._texts = dict(self._texts.items() - texts)

    def _is_in_its_box(self, box, text):
        title, _, name = box.partition(": ")
        field = find_control(self._window.tabs.tab(title), name)
        return field and text in (field.property("text"), field.property("plainText"))

    def _can_undo(self, title, kind, what):
        tab = self._window.tabs.tab(title)
        if kind == "experiment":  # New results take its place some time after the press.
            return tab.undo_stack.canUndo()
        field = find_control(tab, what[0].partition(": ")[2]) if kind == "text" else None
        return isinstance(field, QLineEdit) and field.isUndoAvailable()

    def _is_held_already(self, text):
        return any(kind == "text" and what[1] == text for _, kind, what in self._ever_held)

    def _holdings(self):
        held = set()
        for title, state in self._window.tabs.states().items():
            held |= {(title, *holding) for holding in TRAINED.get(title, lambda _: ())(state)}
            held |= {(title, "task", task.title) for task in getattr(state, "own_tasks", ())}
            if texts := [each for each in self._texts.items() if each[0].startswith(title)]:
                saved = set(_strings(state))
                held |= {(title, "text", each) for each in texts if each[1] in saved}
        return held


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, msgspec.Struct):
        yield from _strings(msgspec.structs.astuple(value))
    elif isinstance(value, dict):
        yield from _strings(tuple(value.values()))
    elif isinstance(value, tuple):  # Lists hold only weights.
        for each in value:
            yield from _strings(each)


def _networks(state):
    """A run goes on changing its weights, so it is known by what it started from."""
    for run in (state.history, *state.earlier):
        if run.is_work and any(end.step for end in run.timeline.ends()):
            yield "network", (fingerprint(run.task).hex()[:6], run.seed, run.index)


def _parsers(state):
    """They are counted, since a run changes its weights as it goes and its title at the end."""
    return [("parser", number) for number in range(len(state.own))]


def _decoders(state):
    own = (saved for saved in (state, *state.earlier) if saved.changes)
    return [("decoder", (saved.title, saved.changes[0])) for saved in own]


def _results(state):
    if state.results and state.results.spec != ExperimentSpec.of(OPENING.experiment()):
        yield "experiment", fingerprint(state.results.spec).hex()[:6]


TRAINED = {"Dynamics": _networks, "Parse": _parsers, "Decoder": _decoders, "Experiments": _results}
