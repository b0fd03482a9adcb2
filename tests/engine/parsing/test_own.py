"""Parsers for a user's grammar or table."""

from dataclasses import replace

import nltk
import numpy as np
import pytest

from engine.errors import InputError
from engine.iraam.trees import read_tree, s_expression
from engine.parsing.learner import Plan
from engine.parsing.own import course_from_text, is_course
from engine.parsing.pairs import read_pairs, tokens_of
from engine.parsing.parse import parse
from engine.parsing.reference import grammar_reference
from engine.parsing.training import train

SENTENCES = """
S -> NP VP
NP -> 'the' N | 'the' A N
VP -> 'sleeps' | 'sees' NP
A -> 'old' | 'red'
N -> 'owl' | 'fox' | 'hen'
"""
CLEAN = "a,a\na+b,(+ a b)\n(a+b)*a,(* (+ a b) a)\n"


def trained(course, steps, seed=0):
    return list(train(replace(course, plan=Plan(48, 48, 32, steps, 0.01, 0.4, noise=0.1)), seed))


def test_a_grammar_trains_a_parser_that_is_right_on_sentences_that_it_never_saw():
    snapshots = trained(course_from_text("owls", SENTENCES), steps=700)
    last = snapshots[-1]
    assert [each.progress for each in snapshots] == sorted(each.progress for each in snapshots)
    assert last.progress == 1
    assert last.held_out_accuracy >= 0.9
    assert sum(score.count for score in last.parser.scores) == len(last.parser.held_out) == 22
    assert not set(last.parser.held_out) & set(last.parser.examples)
    assert parse(last.parser, last.samples[0].text).standing == "held-out"
    assert parse(last.parser, "the fox the").suspect == 2
    chart = nltk.ChartParser(nltk.CFG.fromstring(SENTENCES))
    for text, tree in last.parser.held_out:
        assert s_expression(tree) == next(chart.parse(text.split())).pformat(margin=999)


def test_the_seed_decides_the_weights_and_the_held_out_strings_do_not():
    course = course_from_text("owls", SENTENCES)
    first, untested, other = (
        trained(each, steps=8, seed=seed)[-1].parser.network.V
        for each, seed in [(course, 1), (replace(course, held_out=tuple), 1), (course, 2)]
    )
    assert np.array_equal(first, untested)
    assert not np.array_equal(first, other)


def test_a_short_table_is_learned_whole():
    last = trained(course_from_text("sums", CLEAN), steps=150)[-1]
    assert last.held_out_accuracy is None
    assert [parse(last.parser, text).right for text in ("a", "a + b", "b")] == [True, True, None]


def test_brackets_left_recursion_and_empty_rules_give_trees_that_read_back():
    course = course_from_text("dyck", "S -> S '(' S ')' | ''", longest=4)
    trees = {"".join(pair.tokens): pair.tree for pair in course.listed()}
    assert trees.keys() == {"()", "()()", "(())"}
    assert trees["()"] == read_tree("(S (S ε) -LRB- (S ε) -RRB-)")


def test_a_jflap_grammar_is_recognised():
    rules = "".join(
        f"<production><left>S</left><right>{right}</right></production>" for right in ("aSb", "ab")
    )
    course = course_from_text("jflap", f"<structure><type>grammar</type>{rules}</structure>")
    assert next(iter(course.listed())).tree == ("S", "a", "b")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " ; ").replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", " -> "),
        "My sums\n\nString,Tree\n" + CLEAN + ",\n" + CLEAN,
        "# A comment\nsum,its structure\n" + CLEAN,
        'id,TREE,input\n1,a,a\n2,"(+ a b)",a+b\n3,(* (+ a b) a),"(a+b)*a"',
        "a|a\n(+ a b)|a+b\n(* (+ a b) a)|(a+b)*a",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(text):
    assert read_pairs(text) == read_pairs(CLEAN)
    assert len(list(course_from_text("sums", text).listed())) == 3


def test_a_list_of_inputs_is_told_from_a_course():
    assert all(map(is_course, [SENTENCES, CLEAN, CLEAN + "a,(", "<structure>"]))
    assert not is_course("(a + b) * c\na+b\n")


def test_the_reference_parser_tells_an_early_end_from_a_mistake():
    reference = grammar_reference(SENTENCES)
    assert reference(["the", "owl"]) == (None, True)
    assert reference(["the", "the"]) == (None, False)


def test_strings_with_spaces_are_split_into_words():
    assert tokens_of(read_pairs("ab\t(a b)")) == [("a", "b")]
    assert tokens_of(read_pairs("go home!\t(go home)")) == [("go", "home", "!")]
    assert tokens_of(read_pairs("cafe\u0301 खुला\t(a b)")) == [("café", "खुला")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "No row has a string and a tree"),
        (CLEAN + "b+b,(+ b b", "Line 4: An opening bracket is never closed"),
        ("b+b,+ b b)\n" + CLEAN, "Line 1: There is more than one tree"),
        (CLEAN + "b+b", "Line 4: A row needs"),
        (CLEAN + "a + b,(+ b a)", "Line 4: An earlier row"),
        ("1,ab,(a b)", "more than two columns"),
        ("ab,(a …)", "reserved"),
        ("a" * 201 + ",(a a)", "at most 200 tokens"),
        ("a,(a a a a a a a a a)", "9 children"),
        ("a," + "(a a a a a a a " * 50 + "a" + ")" * 50, "too large to decode"),
        ("S -> 'a' S", "never ends"),
        ("S -> " + "'a' " * 50, "no string of 1 to 40 tokens"),
    ],
)
def test_what_cannot_be_learned_is_refused_by_name(text, words):
    with pytest.raises(InputError, match=words):
        course_from_text("mine", text)
