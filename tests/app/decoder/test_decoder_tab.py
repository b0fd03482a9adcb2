from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageQt
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from app.decoder.tab import DecoderTab
from app.plotting.export import save_figure
from app.widgets.theme import theme
from engine.files.decoders import open_decoder, save_decoder
from engine.iraam.decoder import RadiusDecoder
from engine.iraam.decoding import unfold
from engine.iraam.gallery import ANBN, GALLERY
from engine.iraam.tree_map import tree_map
from engine.iraam.trees import read_tree
from tests.app.user import User

LEFT = Qt.MouseButton.LeftButton
SPIRAL = GALLERY["spiral"].decoder


class DecoderUser(User):
    def pixel(self, x, y):
        return self.tab.map_view.view.mapViewToScene(QPointF(x, y)).toPoint()

    @property
    def mapped(self):
        return self.tab.map_view.shaded.trees.decoder


def move(widget, place, buttons=Qt.MouseButton.NoButton):
    places = QPointF(place), QPointF(widget.mapToGlobal(place))
    states = Qt.MouseButton.NoButton, buttons, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, *places, *states))


@pytest.fixture
def tab(show):
    return show(DecoderTab())


@pytest.fixture
def user(tab, use):
    user = use(tab, DecoderUser)
    user.wait()
    return user


def test_it_opens_on_the_spiral_with_its_count_and_a_tree(tab, user):
    assert f"{tree_map(SPIRAL).distinct_trees:,} distinct trees" in tab.map_view.legend.title
    assert tab.orbit.tree_view.tree == unfold(SPIRAL, tab.orbit.point).tree


def test_browsing_changes_the_map_and_can_be_undone_but_is_not_unsaved_work(tab, user):
    before = user.work()
    user.set("Gallery", "Dragon")
    user.set("Resolution", "100 × 100")
    assert user.work() == before
    assert tab.map_view.shaded.colours.shape == (100, 100)
    assert np.array_equal(user.mapped.maps, GALLERY["dragon"].decoder.maps)
    user.undo()
    user.undo()
    assert (tab.controls.gallery.currentText(), user.mapped.resolution) == ("Spiral", 256)


def test_the_map_is_drawn_the_right_way_up_in_colour_and_in_grey(tab, user):
    lower_right = np.array([[[0, 0, 1.4], [0, 0, -1.4]]] * 2)  # All falls on (0.8, 0.2).
    tab.model.put(tab.model.shown.changed(replace(ANBN, maps=lower_right, resolution=8), "set"))
    user.wait()
    tab.orbit.pin(None)
    image = tab.map_view.grab().toImage()
    assert image.pixelColor(user.pixel(0.8, 0.2)) == theme.colour("text")
    assert image.pixelColor(user.pixel(0.2, 0.8)).saturation() > 0
    tab.controls.grey.click()
    assert tab.map_view.grab().toImage().pixelColor(user.pixel(0.2, 0.8)).saturation() == 0


def test_hovering_shows_a_tree_and_leaving_returns_to_the_pinned_one(tab, user, until):
    user.set("Gallery", "Levy's arithmetic")
    pinned = tab.orbit.tree_view.tree

    def hovered():  # pyqtgraph drops moves that come too close together.
        move(tab.map_view.viewport(), user.pixel(0.64, 0.22))
        return tab.orbit.tree_view.tree != pinned

    until(hovered)
    assert tab.orbit.tree_view.tree == read_tree("(* (+ a b) b)")
    QApplication.sendEvent(tab.map_view, QEvent(QEvent.Type.Leave))
    assert tab.orbit.tree_view.tree == pinned


def test_a_click_releases_an_orbit_that_falls_on_the_attractor(tab, user, qtbot, until):
    user.set("Gallery", "Levy's arithmetic")
    qtbot.mouseClick(tab.map_view.viewport(), LEFT, pos=user.pixel(0.64, 0.78))
    orbit = tab.map_view.orbit
    assert orbit.progress.tolist() == [1, 0, 0, 0, 0, 0, 0]
    until(lambda: (orbit.progress == 1).all())
    assert orbit.decoding.tree == read_tree("(+ a (* a b))")
    user.press("Back in orbit")
    until(lambda: orbit.progress.tolist() == [1, 1, 1, 1, 0, 0, 0])


def test_the_keys_move_the_point_by_a_pixel_and_clear_it(tab, user, qtbot):
    start = SPIRAL.snap(tab.orbit.point)
    tab.map_view.setFocus()
    qtbot.keyClick(tab.map_view, Qt.Key.Key_Up)
    assert (tab.orbit.point - start).tolist() == [0, 1 / 256]
    qtbot.keyClick(tab.map_view, Qt.Key.Key_Escape)
    assert (tab.map_view.orbit.decoding, tab.orbit.tree_view.tree) == (None, None)


def test_the_map_follows_a_drag_which_is_one_step_of_undo(tab, user, qtbot):
    user.set("Resolution", "512 × 512")
    grip = user.find("Right map: new y, from x").lineEdit()
    qtbot.mousePress(grip, LEFT, pos=QPoint(10, 8))
    for distance in (25, 50):
        move(grip, QPoint(10 + distance, 8), LEFT)
        user.wait()
        assert user.mapped.maps[1, 1, 0] == pytest.approx(SPIRAL.maps[1, 1, 0] + distance / 50)
        assert user.mapped.resolution == 256
    qtbot.mouseRelease(grip, LEFT, pos=QPoint(60, 8))
    user.wait()
    assert (user.mapped.resolution, np.count_nonzero(user.mapped.maps - SPIRAL.maps)) == (512, 1)
    assert tab.status.startswith("Spiral, edited")
    user.undo()
    assert np.array_equal(user.mapped.maps, SPIRAL.maps)


def test_a_weight_can_be_typed(user, qtbot):
    user.type("Left map: new x, bias", "-20\r")
    assert user.mapped.maps[0, 0, 2] == -20
    assert user.find("Left map: new x, bias").text() == "-20"


def test_a_typed_tree_shows_its_region_or_why_it_has_none(tab, user):
    user.set("Gallery", "Levy's aⁿbⁿ")
    tree = read_tree("((a (a b)) b)")
    user.type("Tree to find", "((a (a b)) b)")
    assert np.array_equal(tab.map_view.region, tree_map(ANBN).region(tree))
    assert f"{tab.map_view.region.sum():,} pixels" in tab.finder.verdict.text()
    assert tab.orbit.tree_view.tree == tree
    user.type("Tree to find", "(b b)")
    assert tab.map_view.region is None
    assert tab.finder.verdict.text().startswith("No pixel")
    user.set("Gallery", "Dragon")
    assert tab.map_view.region.any()
    user.type("Tree to find", "(b a))")
    assert (tab.finder.field.marked, tab.map_view.region) == (range(5, 6), None)


def test_a_suggested_tree_is_found_and_undo_brings_back_what_was_typed(tab, user, qtbot):
    user.type("Tree to find", "(a")
    offered = user.find("Small trees")
    qtbot.mouseClick(offered.viewport(), LEFT, pos=offered.visualItemRect(offered.item(1)).center())
    user.wait()
    assert tab.orbit.tree_view.tree == read_tree(offered.item(1).text())
    qtbot.keyClick(user.find("Tree to find"), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.find("Tree to find").text() == "(a"


def test_breeding_keeps_the_mutant_that_is_clicked(tab, user):
    user.open_page("Breed")
    assert "breed" in tab.hint
    first = user.find("Mutant 3").mutant
    user.press("Other mutants")
    chosen = user.find("Mutant 3").mutant
    assert not np.array_equal(first.maps, chosen.maps)
    user.press("Mutant 3")
    assert np.array_equal(user.mapped.maps, chosen.maps)
    assert user.find("Mutant 3").mutant is not chosen
    user.undo()
    assert np.array_equal(user.mapped.maps, SPIRAL.maps)


def test_a_climb_covers_its_targets_in_one_step_of_undo(tab, user):
    user.set("Resolution", "64 × 64")
    user.open_page("Hill-climb")
    user.type("Target trees", "(+ x (* x y))")
    assert "0 of 1" in tab.climber.verdict.text()
    user.press("Climb")
    assert "1 of 1" in tab.climber.verdict.text()
    assert unfold(user.mapped, tab.map_view.points.points[0]).tree == read_tree("(+ x (* x y))")
    assert tab.status.startswith("New decoder, hill-climbed")
    user.undo()
    assert np.array_equal(user.mapped.maps, SPIRAL.maps)


@pytest.mark.parametrize("ending", ["cancel", "gallery", "undo"])
def test_an_interrupted_climb_keeps_its_best_within_reach(tab, user, until, ending):
    user.set("Resolution", "128 × 128")
    user.open_page("Hill-climb")
    user.type("Target trees", "(a " * 99 + "(b a)" + ")" * 99)  # It never ends in time.
    user.press("Climb", wait=False)
    until(lambda: tab.model.drafting)
    if ending == "cancel":
        user.press("Cancel climbing")
    elif ending == "gallery":
        user.set("Gallery", "Dragon")
        user.undo()
    else:
        user.undo()
        assert user.mapped.resolution == 128
        tab.undo_stack.redo()
    assert (tab.model.shown.changes, tab.climber.climbing) == (("hill-climbed",), False)


def test_bad_targets_are_explained_and_change_nothing(tab, user):
    user.open_page("Hill-climb")
    user.type("Target trees", "(a b")
    user.press("Climb")
    assert tab.climber.verdict.text().startswith("Line 1")
    assert tab.undo_stack.count() == 0


def test_a_decoder_is_saved_opened_and_sent(tab, user, answers, qtbot, tmp_path):
    user.type("Left map: new x, bias", "1.5\r")
    answers += [tmp_path / "mine.json"] * 2
    user.press("Save")
    assert open_decoder(tmp_path / "mine.json").maps[0, 0, 2] == 1.5
    user.set("Gallery", "Triangle")
    user.press("Open")
    with qtbot.waitSignal(tab.decoder_sent) as sent:
        user.press("Send to Parse")
    assert sent.args[0].maps[0, 0, 2] == user.mapped.maps[0, 0, 2] == 1.5


def test_a_decoder_with_a_radius_is_refused(tab, user, answers, qtbot, tmp_path):
    save_decoder(tmp_path / "r.json", RadiusDecoder(ANBN.maps, ANBN.symbols, ANBN.points, 0.1))
    answers.append(tmp_path / "r.json")
    with qtbot.waitSignal(tab.complained) as complaint:
        user.press("Open")
    assert "radius" in complaint.args[0]
    assert tab.model.decoder is SPIRAL


def test_the_state_is_restored_exactly(tab, user, show, use):
    user.type("Tree to find", "(a b)")
    user.open_page("Breed")
    user.press("Mutant 2")
    tab.controls.grey.click()
    again = DecoderTab()
    again.restore_state(tab.save_state())
    other = use(show(again))
    other.wait()
    assert again.save_state() == tab.save_state()
    assert (again.status, again.orbit.tree_view.tree) == (tab.status, tab.orbit.tree_view.tree)
    assert np.array_equal(other.find("Mutant 1").mutant.maps, user.find("Mutant 1").mutant.maps)


def test_a_decoder_of_ones_own_stays_in_the_gallery_and_the_workspace(tab, user, show, use):
    user.type("Left map: new x, bias", "1.5", enter=True)
    work = user.work()
    user.set("Gallery", "Dragon")
    assert user.work() == work
    again = DecoderTab()
    again.restore_state(tab.save_state())
    other = use(show(again), DecoderUser)
    other.set("Gallery", "1. Spiral, edited")
    assert (other.mapped.maps[0, 0, 2], other.work()) == (1.5, work)


def test_a_tree_that_is_typed_before_the_new_map_is_ready_is_found_in_it(tab, user):
    user.set("Gallery", "Levy's aⁿbⁿ", wait=False)
    user.set("Tree to find", "((a (a b)) b)")
    assert tab.orbit.tree_view.tree == read_tree("((a (a b)) b)")


def test_a_deep_orbit_leaves_most_of_the_attractor_in_sight(tab, user):
    def attractor_pixels(point):
        tab.orbit.pin(point)
        picture = np.asarray(ImageQt.fromqpixmap(tab.map_view.grab()).convert("RGB"))
        return (picture == theme.colour("text").getRgb()[:3]).all(axis=2).sum()

    assert attractor_pixels(np.array([0.1, 0.1])) > 0.8 * attractor_pixels(None)


def test_the_map_exports_with_its_image_and_its_text(tab, user, tmp_path):
    save_figure(tab.map_view, tmp_path / "map.svg")
    drawing = (tmp_path / "map.svg").read_text()
    assert "<image" in drawing
    assert "distinct trees</text>" in drawing
