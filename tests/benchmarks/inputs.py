"""Seeded files of any size, such as users bring."""

from random import Random

from engine.iraam.trees import s_expression
from engine.parsing.data.arithmetic import spelling
from engine.parsing.data.random_trees import GENERAL, LITERAL, uniform_tree


def parity_file(folder, count):
    rng = Random(0)
    strings = ("".join(rng.choices("ab", k=rng.randint(1, 30))) for _ in range(count))
    lines = (f"{string},{string.count('a') % 2}" for string in strings)
    return _written(folder / f"parity-{count}.csv", lines)


def formulas_file(folder, count):
    rng = Random(0)
    lines = (spelling(uniform_tree(8, GENERAL, rng)) for _ in range(count))
    return _written(folder / f"formulas-{count}.txt", lines)


def trees_file(folder, count):
    rng = Random(0)
    trees = (uniform_tree(rng.randint(2, 6), LITERAL, rng) for _ in range(count))
    lines = (f"{spelling(tree)},{s_expression(tree)}" for tree in trees)
    return _written(folder / f"trees-{count}.csv", lines)


def _written(path, lines):
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
