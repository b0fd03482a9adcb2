"""The named recipes, as they apply to each task."""

from engine.bptt.recipe import PAPER, RELIABLE, Recipe
from engine.errors import InputError
from engine.languages.task import Task

PRESETS = {recipe.name: recipe for recipe in (RELIABLE, PAPER)}


def preset(name: str, task: Task) -> Recipe:
    if name not in PRESETS:
        raise InputError(f"There is no recipe {name!r}; choose from {', '.join(PRESETS)}.")
    return PRESETS[name]
