"""`parse`, `train-parser` and `score-parser`."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from app.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_has_the_promised_keys():
    result = run("parse", "a*(b+c)", "a+", "--json")
    good, unfinished = rows(result)
    assert result.exit_code == 0
    assert good["input"] == "a*(b+c)"
    assert good["tree"] == good["reference"] == "(* a (+ b c))"
    assert good["acceptability"] > 0.5 > unfinished["acceptability"]
    assert (unfinished["reference"], unfinished["verdict"]) == (None, "unfinished")


def test_an_unknown_token_spoils_only_its_own_line(tmp_path):
    file = tmp_path / "lines.txt"
    file.write_bytes(b"\xef\xbb\xbfa+b\r\n\r\na-b\r\n  \r\nb*c")
    result = run("parse", "--file", file, "--json")
    assert result.exit_code == 2
    assert [row.get("tree") for row in rows(result)] == ["(+ a b)", None, "(* b c)"]
    assert "subtraction" in rows(result)[1]["error"]


def test_text_shows_renaming_the_mistake_and_the_tally():
    first, second, pointer, tally = run("parse", "x+y", "a+*b").stdout.splitlines()
    assert "(+ x y)" in first
    assert "read x as a, y as b" in first
    assert "ill-formed" in second
    assert pointer == "  ^ went wrong here"
    assert tally == "1 of 1 trees right (100.0%); 1 with no reference tree."


def test_levys_models_have_no_acceptability():
    (row,) = rows(run("parse", "(a+b)*b", "--model", "levy-arithmetic", "--json"))
    assert (row["tree"], row["acceptability"]) == ("(* (+ a b) b)", None)


def test_parsing_loads_neither_a_compiler_nor_a_window():
    program = (
        "import sys; from app.cli import main; main(['parse', 'a'], standalone_mode=False);"
        "sys.exit(bool({'numba', 'PySide6', 'scipy', 'nltk'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_a_grammar_is_trained_used_and_scored(tmp_path):
    grammar, out = tmp_path / "nest.cfg", tmp_path / "new" / "nest.json"
    grammar.write_text("S -> 'a' S 'b' | 'c' S 'd' | 'x'")
    sizes = ["--states", 32, "--units", 32, "--steps", 200, "--longest", 9]
    (summary,) = rows(run("train-parser", grammar, "--out", out, *sizes, "--json"))
    (row,) = rows(run("parse", "axb", "--model", out, "--json"))
    (measured,) = rows(run("score-parser", "--model", out, "--count", 5, "--json"))
    assert row["tree"] == row["reference"] == "(S a (S x) b)"
    assert measured["held_out"] == summary["scores"] != []
    saved = out.read_bytes()
    assert "already exists" in run("train-parser", grammar, "--out", out).stderr
    assert out.read_bytes() == saved


def test_scores_of_the_shipped_parser_are_printed():
    text = run("score-parser", "--count", 4).stdout
    assert all(words in text for words in ("10 operands", "unbalanced", "No sequence of maps"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["parse"], "Give an expression"),
        (["parse", "a", "--model", "nothing"], "neither a file nor"),
        (["parse", "--file", "missing.txt"], "Cannot read"),
        (["train-parser", "nothing", "--out", "x.json"], "neither a file nor"),
        (["train-parser", "levy-anbn", "--out", "x.json", "--states", 9], "his sizes"),
        (["train-parser", "arithmetic", "--out", "x.json", "--longest", 9], "only to a grammar"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, words):
    result = run(*arguments)
    assert result.exit_code == 2
    assert words in result.stderr
    assert len(result.stderr.splitlines()) == 1
