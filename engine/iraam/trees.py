"""Trees: a leaf is a terminal's symbol, a node is the tuple of its children."""

from typing import TypeAlias

Tree: TypeAlias = "str | tuple[Tree, ...]"

# The leaf that stands where a runaway decoding was cut off.
CUT_OFF = "…"


def s_expression(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(s_expression, tree))})"
