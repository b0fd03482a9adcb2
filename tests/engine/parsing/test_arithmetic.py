"""The lexer, the spellings and the hold-out rule, against Python's own parser."""

import ast
import zlib
from collections import Counter
from random import Random

import pytest

from engine.errors import InputError
from engine.iraam.trees import read_tree
from engine.parsing.data import arithmetic, random_trees
from engine.parsing.data.arithmetic_dataset import ARITHMETIC_DATASETS, as_typed, held_out_trees
from engine.parsing.data.formulas import formula_example, formula_spellings, formulas
from engine.parsing.data.random_trees import GENERAL, LITERAL
from engine.parsing.evaluation import first_mistake
from engine.parsing.notation.formula_tokens import formula_tokens
from engine.parsing.notation.leaves import expanded, with_formula_spellings
from engine.parsing.notation.reference import arithmetic_reference

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
MANNERS = random_trees.uniform_tree, random_trees.sum_of_products, random_trees.nested_tree


def python_tree(text):
    source = text.replace("^", "**")

    def tree(node):
        match node:
            case ast.BinOp():
                return OPERATORS[type(node.op)], tree(node.left), tree(node.right)
            case ast.UnaryOp():
                return "-", tree(node.operand)
            case ast.Call():
                return node.func.id, tree(*node.args)
        return source[node.col_offset : node.end_col_offset]

    return tree(ast.parse(source, mode="eval").body)


def shortest_by_python(text):
    return ast.unparse(ast.parse(text.replace("^", "**"))).replace(" ", "").replace("**", "^")


def is_held_out(shortest):
    return sum(map(shortest.count, "abcx")) >= 4 and zlib.crc32(shortest.encode()) % 4 == 0


@pytest.mark.parametrize("manner", MANNERS)
@pytest.mark.parametrize("ingredients", [LITERAL, GENERAL._replace(signs=0.15, calls=0.1)])
def test_spellings_and_references_agree_with_python(manner, ingredients):
    rng = Random(0)
    for size in [*range(1, 13)] * 5:
        tree = manner(size, ingredients, rng)
        shortest, loose = (
            arithmetic.spelling(tree),
            arithmetic.loose_spelling(tree, rng, *[0.3] * 3),
        )
        assert (
            python_tree(shortest) == python_tree(loose) == arithmetic_reference(loose).tree == tree
        )
        assert arithmetic.operand_count(loose) == size
        assert "^-" in shortest or shortest == shortest_by_python(loose)
        typed = as_typed(loose, rng)
        assert formula_example(typed).tree == python_tree(typed)


def test_the_two_hundred_formulas_have_pythons_trees():
    assert len(set(formulas())) == 200
    assert all(formula_example(text).tree == python_tree(text) for text in formulas())


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("a×b·c÷d − e", "a*b*c/d-e"),
        ("x**-2", "x^-2"),
        ("2.5e3*1E-9+.5", "2.5e3*1E-9+.5"),
        ("b²-4ac", "b^2-4*a*c"),
        ("x⁻¹+2(y+1)", "x^-1+2*(y+1)"),
        ("3sin (θ)", "3*sin(θ)"),
        ("2e", "2*e"),
    ],
)
def test_other_ways_to_write_a_formula_read_as_the_plain_one(typed, plain):
    assert "".join(token.text for token in formula_tokens(typed)) == plain
    assert formula_example(typed).tree == formula_example(plain).tree


def test_a_name_that_is_also_an_operand_is_no_function():
    assert "".join(token.symbol for token in formula_tokens("x(x+1)-g(y)")) == "x(x+x)+f(x)"


@pytest.mark.parametrize(
    ("text", "words"), [("max(a,b)", "one argument"), ("|x|", "abs"), ("√2", "brackets")]
)
def test_what_a_formula_cannot_have_is_explained(text, words):
    with pytest.raises(InputError, match=words):
        list(formula_tokens(text))


def test_spelling_the_leaves_does_not_mend_a_wrong_shape():
    tokens = list(formula_tokens("p-q/sin(r)"))
    for shape, tree in {
        "(∘ x (∘ x (∘ x x)))": "(- p (/ q (sin r)))",
        "(∘ x (∘ (∘ x x) x))": "(- p (sin (/ q ∅) r))",
        "(∘ (∘ x x) (∘ x (∘ x x)))": "(/ (- p q) (sin (? r ?)))",
    }.items():
        assert expanded(with_formula_spellings(read_tree(shape), tokens))[0] == read_tree(tree)


def test_every_shape_is_equally_likely():
    rng, plain = Random(0), random_trees.Ingredients("x", "+")
    counts = Counter(random_trees.uniform_tree(5, plain, rng) for _ in range(2800))
    assert len(counts) == 14
    assert 150 < min(counts.values()) < max(counts.values()) < 250


@pytest.mark.parametrize("name", ARITHMETIC_DATASETS)
def test_no_spelling_of_a_held_out_expression_or_a_test_formula_is_drawn(name):
    dataset, rng = ARITHMETIC_DATASETS[name], Random(0)
    pairs = [dataset.sampler(rng, step / 1500) for step in range(1500)]
    for text, target, legal in pairs:
        so_far = text.rstrip("(+*^-f")
        tree = python_tree(so_far + ")" * (so_far.count("(") - so_far.count(")")))
        assert target == (arithmetic.shape_of(tree) if "x" in text else tree)
        assert not is_held_out(shortest := arithmetic.spelling(tree))
        assert shortest not in formula_spellings()
        assert first_mistake(text) is None
        assert legal[-1, -1] == (text.count("(") == text.count(")") and text == so_far)
    assert max(arithmetic.operand_count(pair.tokens) for pair in pairs) == dataset.longest


def test_the_legal_tokens_are_those_that_the_conventional_parser_can_go_on_with():
    text = "-f((x+x)^-x)*x"
    for place, row in enumerate(arithmetic.legal_tokens(text)):
        goes_on = [any(arithmetic_reference(text[:place] + token)) for token in arithmetic.TOKENS]
        assert row.tolist() == [*goes_on, arithmetic_reference(text[:place]).tree is not None]


def test_a_held_out_sample_has_no_repeats_and_stops_when_there_are_no_more():
    trees = list(held_out_trees(4, 2000, LITERAL))
    assert len(trees) == len(set(trees)) == 833
    assert all(is_held_out(arithmetic.spelling(tree)) for tree in trees)
    assert len(set(held_out_trees(10, 50, GENERAL))) == 50
