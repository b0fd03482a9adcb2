"""Numba, set up so that nobody waits for it twice and a window need not wait at all."""

import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from platformdirs import user_cache_path

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# While this is clear, compiled functions run as plain Python. The window clears it at start-up
# so that it can draw its first network while the machine code is built or loaded.
machine_code_ready = threading.Event()
machine_code_ready.set()

# The thread of this name loads the machine code, so it never falls back on plain Python.
LOADER_THREAD = "machine-code-loader"

_building = threading.RLock()


class Compiled(Generic[Arguments, Result]):
    """A function that Numba compiles at first use, and that runs without the GIL."""

    def __init__(self, function: Callable[Arguments, Result], **options: bool) -> None:
        update_wrapper(self, function)
        self._function = function
        self._options = options
        self._dispatcher: Any = None

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if machine_code_ready.is_set() or threading.current_thread().name == LOADER_THREAD:
            return self.dispatcher(*args, **kwargs)
        with np.errstate(all="ignore"):  # Machine code overflows in silence too.
            return self._function(*args, **kwargs)

    @property
    def dispatcher(self) -> Any:
        if self._dispatcher is None:
            with _building:
                self._dispatcher = self._dispatcher or self._build()
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """Numba looks for this attribute when one compiled function calls another."""
        return self.dispatcher._numba_type_

    def _build(self) -> Any:
        import numba

        # Numba notices a change only in a function's own file, not in the functions it calls,
        # so the folder is named after all the sources that go into the machine code.
        sources = _compiled_sources(self._function.__module__)
        numba.config.CACHE_DIR = str(cache_folder() / digest(sorted(sources)))
        options = {"nogil": True, "error_model": "numpy", **self._options}
        try:
            return numba.njit(**options)(self._function)
        except RuntimeError:  # There is nowhere to write a cache, so every launch compiles.
            return numba.njit(**options | {"cache": False})(self._function)


def compiled(function: Callable[Arguments, Result]) -> Compiled[Arguments, Result]:
    """Compile `function`. If Python calls it, a step of `engine.warmup` must call it too."""
    return Compiled(function, cache=True, _nrt=True)


def uncounted(function: Callable[Arguments, Result]) -> Compiled[Arguments, Result]:
    """Like `compiled`, with no counting of references in it or in what it inlines.

    Numba counts atomically, for every array in a tuple. The price is that no array can be made.
    """
    return Compiled(function, cache=True, _nrt=False)


def inlined(function: Callable[Arguments, Result]) -> Compiled[Arguments, Result]:
    """Compile `function` into each compiled function that calls it."""
    return Compiled(function, forceinline=True)


def cache_folder() -> Path:
    """Where machine code is kept: not beside the source, which may be read-only."""
    return user_cache_path("cascade-lab", appauthor=False)


def digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@cache
def _compiled_sources(module_name: str) -> frozenset[Path]:
    """A module's file, and those of the engine's compiled functions that it imports."""
    module = sys.modules[module_name]
    imported = {
        value.__module__
        for value in vars(module).values()
        if isinstance(value, Compiled) or type(value).__module__.startswith("numba.")
    }
    others = [name for name in imported - {module_name} if name.startswith("engine.")]
    return frozenset({Path(str(module.__file__))}).union(*map(_compiled_sources, others))
