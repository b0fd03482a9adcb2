"""Spellings and the hold-out rule, against Python's own parser."""

import ast
import zlib
from random import Random

import pytest

from engine.files.parsers import shipped_parser
from engine.iraam.trees import leaves
from engine.parsing import arithmetic
from engine.parsing.courses import ARITHMETIC_PRESETS, arithmetic_course
from engine.parsing.evaluation import first_mistake
from engine.parsing.reference import reference_of


def python_tree(text):
    def tree(node):
        if isinstance(node, ast.Name):
            return node.id
        return {ast.Add: "+", ast.Mult: "*"}[type(node.op)], tree(node.left), tree(node.right)

    return tree(ast.parse(text, mode="eval").body)


def held_out_by_python(text):
    shortest = ast.unparse(ast.parse(text)).replace(" ", "")
    return sum(map(str.isalpha, text)) >= 4 and zlib.crc32(shortest.encode()) % 4 == 0


def test_numbering_reaches_every_expression_once():
    trees = {arithmetic.nth_tree(4, number) for number in range(arithmetic.expressions(4))}
    assert len(trees) == 3**4 * 2**3 * 5
    assert {len(leaves(tree)) for tree in trees} == {7}


def test_spellings_and_references_agree_with_python():
    rng, parser = Random(0), shipped_parser("arithmetic")
    for size in list(range(1, 11)) * 20:
        tree = arithmetic.random_tree(size, rng)
        loose = arithmetic.loose_spelling(tree, rng, 0.3, 0.3)
        assert python_tree(loose) == reference_of(parser, loose).tree == tree
        assert arithmetic.spelling(tree) == ast.unparse(ast.parse(loose)).replace(" ", "")
        assert arithmetic.is_held_out(tree) == held_out_by_python(loose)


@pytest.mark.parametrize("preset", ARITHMETIC_PRESETS)
def test_no_spelling_of_a_held_out_expression_is_drawn_for_training(preset):
    course, rng = arithmetic_course(preset), Random(0)
    pairs = [course.draw(rng, step / 1500) for step in range(1500)]
    for text, tree, whole in pairs:
        so_far = text.rstrip("(+*")
        closed = so_far + ")" * (so_far.count("(") - so_far.count(")"))
        assert python_tree(closed) == tree
        assert not held_out_by_python(closed)
        assert first_mistake(text) is None
        assert closed == text or not whole
    assert max(arithmetic.operand_count(pair.tokens) for pair in pairs) == course.longest


def test_a_held_out_sample_has_no_repeats_and_stops_when_there_are_no_more():
    trees = list(arithmetic.held_out_trees(4, 2000))
    everything = (arithmetic.nth_tree(4, number) for number in range(arithmetic.expressions(4)))
    assert len(trees) == len(set(trees))
    assert set(trees) == {
        each for each in everything if held_out_by_python(arithmetic.spelling(each))
    }
    assert len(set(arithmetic.held_out_trees(10, 50))) == 50
