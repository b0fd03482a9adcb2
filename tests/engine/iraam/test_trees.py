from random import Random

import pytest

from engine.errors import InputError
from engine.iraam.trees import (
    MAX_DEPTH,
    MAX_TYPED_NODES,
    differences,
    leaves,
    read_tree,
    s_expression,
    subtrees,
)


def random_tree(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["a", "+", "dog"])
    return tuple(random_tree(rng, depth - 1) for _ in range(rng.choice([1, 2, 2, 2, 3])))


@pytest.mark.parametrize("seed", range(20))
def test_trees_read_back_and_differ_only_where_marked(seed):
    rng = Random(seed)
    tree, other = random_tree(rng, 3), random_tree(rng, 3)
    assert not differences(tree, tree)
    assert read_tree(s_expression(tree)) == tree
    assert leaves(tree) == s_expression(tree).replace("(", "").replace(")", "").split()
    assert bool(differences(tree, other)) == (tree != other)
    for address in differences(tree, other):
        assert dict(subtrees(tree))[address] != dict(subtrees(other))[address]


def test_differences_are_the_highest_places_that_part():
    tree, other = read_tree("(+ a (* b c))"), read_tree("(+ (+ a b) (* b a))")
    assert differences(tree, other) == {(1,), (2, 2)}


def test_spacing_does_not_matter():
    assert read_tree(" (a(a\tb)\n) ") == ("a", ("a", "b"))


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("", "Write a tree", 0),
        ("(a (a b)", "never closed", 0),
        ("(a b))", "no opening", 5),
        ("(a ())", "hold something", 4),
        ("(a b) c", "more than one", 6),
        ("(" * 10**6, "nested", MAX_DEPTH),
        ("(" + "a " * 10**5, "at most", 2 * MAX_TYPED_NODES - 1),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_tree_is_refused_at_its_place(text, cause, position):
    with pytest.raises(InputError, match=cause) as refusal:
        read_tree(text)
    assert refusal.value.position == position


def test_a_tree_at_the_limit_of_nesting_is_read():
    text = "(a " * MAX_DEPTH + "b" + ")" * MAX_DEPTH
    assert s_expression(read_tree(text)) == text
