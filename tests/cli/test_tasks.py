import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli import main
from engine.files.networks import open_network
from engine.languages.catalog import BUILT_IN
from engine.scn.running import passes


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_it_lists_each_built_in_with_its_explanation():
    lines = run("tasks").stdout.splitlines()
    assert [line.split(maxsplit=1) for line in lines] == [
        [name, task.description] for name, task in BUILT_IN.items()
    ]


def test_it_previews_a_definition_with_the_choices_given():
    seen = json.loads(run("tasks", "a^n b^2n", "--ask", "accept", "--up-to", 3, "--json").stdout)
    assert seen["accepted"] == ["abb", "aabbbb", "aaabbbbbb"]
    assert seen["rejected"]
    assert "aabbbb" in run("tasks", "a^n b^2n").stdout


@pytest.mark.parametrize(
    ("name", "text", "examples"),
    [
        ("mine.txt", "# Twice as many\na^n b^2n\n", None),
        ("mine.regex", "(a|b)*abb\r\n", None),
        ("mine.txt", "S -> S 'and' S | N 'sat'\nN -> 'dogs' | 'cats'", None),
        ("mine.csv", "\n".join(f"{n % 32:b},{n % 2}" for n in range(40)), 40),
    ],
)
def test_a_network_trained_on_a_file_reopens_without_it(tmp_path, name, text, examples):
    (file := tmp_path / name).write_text(text)
    summary = json.loads(run("train", file, "--out", tmp_path / "out", "--json").stdout)
    file.unlink()
    trained = open_network(Path(summary["networks"][0]["file"]))
    assert summary["task"]["examples"] == examples
    assert passes(trained.network, trained.task.solution_tape(strict=True))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.cfg", b"S -> 'a' T\nT -> 'b", "a.cfg, line 2: This quotation mark"),
        ("a.cfg", b"S -> 'a' S", "never ends"),
        ("a.txt", b"# No rules yet\n", "grammar is empty"),
        ("a.jff", b"<structure><type>fa</type></structure>", "finite automaton"),
        ("a.jff", b"ab\nba", "not a JFLAP file"),
        ("a.dot", b"digraph g {\ns0 -> s1;\n}", "Graphviz automaton"),
        ("a.json", b'{"format": "cascade-lab/network"}', "JSON"),
        ("a.png", b"\x89PNG\r\n", "not UTF-8"),
        ("a.bin", b"ab\0\0\nab", "binary"),
        ("a.md", b"\n".join(b"word%d and then" % n for n in range(60)), "prose"),
    ],
)
def test_a_file_of_the_wrong_kind_gets_one_sentence(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    result = run("tasks", tmp_path / name)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr


def test_an_unknown_name_gets_the_list_of_names():
    assert "neither a file nor one of anbn, " in run("tasks", "tomita8").stderr
