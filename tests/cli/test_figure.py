import json

import pytest
from click.testing import CliRunner
from PIL import Image

import resources
from app.cli import main

NETWORK = resources.FOLDER / "networks" / "anbncn.json"
PARSER = resources.FOLDER / "models" / "levy-arithmetic.json"


@pytest.fixture
def figure(show):
    return lambda *arguments: CliRunner().invoke(main, ["figure", *map(str, arguments)])


def test_the_state_space_of_the_string_is_drawn(figure, tmp_path):
    result = figure(NETWORK, "--string", "a^5 b^5 c^5", "--out", tmp_path / "f.svg", "--json")
    assert json.loads(result.stdout)["figure"] == "State space"
    assert "b₅" in (tmp_path / "f.svg").read_text(encoding="utf-8")


def test_any_figure_can_be_had_at_any_size(figure, tmp_path):
    size = "--width", 400, "--height", 250
    figure(NETWORK, "--figure", "counting plot", *size, "--out", tmp_path / "f.PNG")
    with Image.open(tmp_path / "f.PNG") as image:
        assert image.size == (3 * 416, 3 * 266)
        assert len(image.getcolors(10**6)) > 100


def test_a_parser_gives_its_tree(figure, tmp_path):
    assert figure(PARSER, "--string", "a+a*b", "--out", tmp_path / "f.svg").exit_code == 0
    svg = (tmp_path / "f.svg").read_text(encoding="utf-8")
    assert (svg.count(">a</text>"), svg.count(">b</text>")) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "out", "cause"),
    [
        ([NETWORK, "--string", "abx"], "f.png", "'x' is not in the alphabet"),
        ([NETWORK, "--figure", "pie"], "f.png", "choose from State space"),
        ([NETWORK], "f.jpg", ".png, .svg or .pdf"),
        ([__file__], "f.png", "not a network"),
    ],
)
def test_bad_input_is_one_sentence_and_no_file(figure, tmp_path, arguments, out, cause):
    result = figure(*arguments, "--out", tmp_path / out)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())
