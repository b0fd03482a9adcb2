"""The built-in tasks, and the types that a saved task can have."""

from engine.errors import InputError
from engine.languages.counting import CountingTask
from engine.languages.task import Task

SavedTask = CountingTask

BUILT_IN: dict[str, Task] = {
    task.name: task for task in (CountingTask(tuple(symbols)) for symbols in ("ab", "abc", "abcd"))
}


def built_in(name: str) -> Task:
    if name not in BUILT_IN:
        raise InputError(f"There is no built-in task {name!r}; choose from {', '.join(BUILT_IN)}.")
    return BUILT_IN[name]
