from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.files.parsers import save_parser, shipped_parser
from engine.iraam.trees import CUT_OFF, leaves

PAPERS_TREE = ("*", "a", ("+", "b", "c"))


def open_variant(user, tmp_path, parser):
    save_parser(tmp_path / "variant.json", parser)
    user.tab.open_file(tmp_path / "variant.json", "parser")
    user.until(lambda: user.page.projections)


def test_it_opens_on_our_extension_with_the_papers_expression(user):
    assert "our extension" in user.reach("Parser").currentText()
    assert user.trees == (PAPERS_TREE, PAPERS_TREE)
    assert user.message == "The two trees agree."
    assert user.page.meter.score > 0.5


def test_the_held_out_score_of_each_size_is_a_bar_with_its_figure_in_the_tip(user):
    bars, last = user.find("Held-out accuracy"), user.page.projections.parser.scores[-1]
    assert f"20 operands: {last.right / last.count:.1%} of 1,000" in bars.toolTip()
    image, full = bars.grab().toImage(), 2 * bars.fontMetrics().height()
    filled = [image.pixel(bars.width() - 5, y) == image.pixel(2, y) for y in range(full)]
    assert sum(filled) == pytest.approx(full * last.right / last.count, abs=1)


def test_the_tree_follows_each_key_with_no_wait(user):
    user.enter("a+b")
    assert user.trees[0] == ("+", "a", "b")
    QTest.keyClicks(user.page.field, "*c")
    assert user.trees[0] == ("+", "a", ("*", "b", "c"))


def test_half_typed_input_is_unfinished_and_not_wrong(user):
    for title in ("Arithmetic", "Levy's arithmetic"):
        user.choose(title)
        user.enter("a*(b+")
        assert user.message.startswith("Unfinished")
        assert user.page.field.marked is None
        assert user.page.meter.score is None
        assert not user.page.trees.decoded.emphasis.doubtful


def test_ill_formed_input_gets_a_dashed_tree_and_a_marked_token(user):
    user.enter("a + * b")
    assert user.message.startswith("Ill-formed")
    assert user.page.field.marked == range(4, 5)
    assert user.page.meter.score < 0.5
    assert user.trees[0] is not None
    assert user.trees[1] is None
    assert user.page.trees.decoded.emphasis.doubtful


def test_an_unknown_character_is_pointed_at_and_no_stale_tree_stays(user):
    user.enter("a+b%c")
    assert user.page.field.marked == range(3, 4)
    assert "'%'" in user.message
    assert user.trees == (None, None)
    assert user.page.meter.score is None
    QTest.keyClick(user.page.field, Qt.Key.Key_Backspace)
    QTest.keyClick(user.page.field, Qt.Key.Key_Backspace)
    assert user.page.field.marked is None
    assert user.trees[0] == ("+", "a", "b")


def test_other_operands_are_renamed_visibly_and_back(user):
    user.enter("x+12*rate")
    assert user.trees[0] == ("+", "x", ("*", "12", "rate"))
    assert user.page.notes.texts[-1].startswith("Reads ")
    assert "rate as " in user.page.notes.texts[-1]


def test_a_missing_operator_is_put_in_with_one_press(user):
    user.enter("(a+b)(a+c)")
    assert user.message.startswith("Ill-formed")
    user.press("Put in ∗")
    assert user.page.field.text() == "(a+b)*(a+c)"
    assert user.message == "The two trees agree."


def test_what_is_typed_is_unsaved_work_and_what_is_chosen_is_not(user):
    before = user.work()
    user.choose("Levy's aⁿbⁿ")
    assert user.work() == before
    user.enter("aabb")
    assert user.work() != before


def test_a_long_input_says_so(user):
    user.enter("+".join("a" * 24))
    assert user.page.notes.texts[0].startswith("Longer than trained: 24 operands")


def test_a_runaway_decoding_is_cut_off_visibly(user, tmp_path):
    parser = shipped_parser("arithmetic")
    open_variant(user, tmp_path, replace(parser, decoder=replace(parser.decoder, radius=1e-12)))
    assert CUT_OFF in leaves(user.trees[0])
    assert "Runaway decoding, cut off" in user.page.notes.texts


def test_the_tree_comes_from_the_weights_and_its_differences_are_marked(user, tmp_path):
    parser = shipped_parser("arithmetic")
    swapped = replace(parser.decoder, maps=parser.decoder.maps[[0, 2, 1]])
    open_variant(user, tmp_path, replace(parser, decoder=swapped))
    user.enter("a+b")
    assert user.trees == (("+", "b", "a"), ("+", "a", "b"))
    assert user.page.trees.decoded.emphasis.marked
    assert not user.page.trees.reference.emphasis.marked
    assert "wrong where marked" in user.message


def test_each_training_string_of_levys_is_one_click_away(user):
    user.choose("Levy's aⁿbⁿ")
    strings = user.reach("Strings")
    for n in range(1, 9):
        index = strings.model().index(n - 1)
        strings.scrollTo(index)
        user.click(strings, strings.visualRect(index).center())
        assert user.page.field.text() == "a" * n + "b" * n
        assert user.message == "The two trees agree."
        assert user.page.notes.texts == ["Training string"]
    user.enter("a^9 b^9")
    assert user.page.notes.texts == [
        "Longer than trained: 18 tokens against 16",
        "Not among the training strings",
    ]


def test_a_memorising_parser_says_when_the_input_is_new_and_shows_its_point(user):
    user.choose("Levy's arithmetic")
    user.enter("b+a")
    assert "Not among the training strings" in user.page.notes.texts
    assert not user.page.meter.isVisible()
    assert user.page.space.map.isVisible()
    point = user.page.space.orbit.decoding.nodes[0].vector
    wanted = shipped_parser("levy-arithmetic").read("b+a").vectors[-1]
    assert np.abs(point - wanted).max() <= 1 / user.page.projections.parser.decoder.resolution


def test_an_input_stays_for_a_parser_that_can_read_it_and_undo_brings_back_any_other(user):
    user.enter("a+a*b")
    user.choose("Levy's arithmetic")
    assert user.page.field.text() == "a+a*b"
    user.choose("Levy's aⁿbⁿ")
    assert user.page.field.text() == "aaabbb"
    QTest.keyClick(user.page.field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.page.field.text() == "a+a*b"


def test_a_tree_copies_as_an_s_expression(user):
    user.press("Copy tree")
    assert QApplication.clipboard().text() == "(* a (+ b c))"


def test_a_file_that_lists_no_strings_still_draws(user, tmp_path):
    bare = replace(shipped_parser("levy-anbn"), examples=(), notation="table", longest=None)
    open_variant(user, tmp_path, bare)
    user.enter("ab")
    assert user.trees == (("a", "b"), None)
    assert "no tree to compare" in user.message
    assert not user.tab.grab().isNull()
