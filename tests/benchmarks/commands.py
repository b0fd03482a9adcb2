"""Commands from start to exit, once compiled, at the usual size and at about ten times it."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.inputs import formulas_file, parity_file, trees_file

MAIN = Path(__file__).parents[2] / "main.py"
COMMANDS = [
    ["--help"],
    ["parse", "a*(b+c)"],
    ["parse", "+".join(["a*(b+c)"] * 10)],
    ["train", "anbncn", "--out", "{}/abc"],
    ["train", "anbncn", "--count", "10", "--out", "{}/ten"],
    ["train", "anbncn", "--recipe", "reliable", "--count", "512", "--out", "{}/many"],
    ["train", "tomita4", "--out", "{}/t4"],
    ["train", "tomita4", "--up-to", "80", "--out", "{}/t80"],
    ["train", "a^n b^2n", "--out", "{}/double"],
    ["train", "a^n b^2n", "--up-to", "50", "--out", "{}/long"],
    ["analyse", "{}/abc/network-0000.json"],
    ["automaton", "{}/t4/network-0000.json"],
    ["evaluate", "{}/t4/network-0000.json"],
    ["evaluate", "{}/t4/network-0000.json", "--up-to", "8000"],
    ["figure", "{}/abc/network-0000.json", "--out", "{}/space.pdf"],
    ["train", "{}/parity-1000.csv", "--out", "{}/parity"],
    ["train", "{}/parity-10000.csv", "--out", "{}/more-parity"],
    ["parse", "--file", "{}/formulas-200.txt"],
    ["parse", "--file", "{}/formulas-2000.txt"],
    ["train-parser", "{}/trees-300.csv", "--out", "{}/few.json"],
    ["train-parser", "{}/trees-3000.csv", "--out", "{}/many.json"],
    ["score-parser", "--file", "{}/trees-300.csv"],
    ["score-parser", "--file", "{}/trees-3000.csv"],
]


def main():
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        for folder in (Path(first), Path(second)):
            for times in (1, 10):
                parity_file(folder, 1000 * times)
                formulas_file(folder, 200 * times)
                trees_file(folder, 300 * times)
        for command in COMMANDS:
            for folder in (first, second):  # The first run compiles whatever is missing.
                arguments = [argument.format(folder) for argument in command]
                began = time.perf_counter()
                done = subprocess.run([sys.executable, MAIN, *arguments], capture_output=True)
            said = (done.stdout or done.stderr).decode().splitlines()[:2][-1]
            print(f"{time.perf_counter() - began:5.2f} s  {' '.join(command)[:50]}: {said[:90]}")
