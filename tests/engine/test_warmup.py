"""The steps here are stand-ins that note which process and thread ran them."""

import os
import subprocess

import pytest

from engine import warmup
from engine.compiling import LOADER_THREAD, machine_code_ready

STEPS = """
import os, pathlib, threading, time
def note():
    with pathlib.Path(__file__).with_suffix(".log").open("a") as log:
        print(os.getpid(), threading.current_thread().name, file=log)
def stall():
    time.sleep(600)
def fail():
    raise ZeroDivisionError
"""


@pytest.fixture
def use_step(tmp_path, monkeypatch):
    module = f"steps_{tmp_path.name}"
    (tmp_path / f"{module}.py").write_text(STEPS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(warmup, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(warmup, "LATER", ())

    def use(name):
        monkeypatch.setattr(warmup, "ESSENTIAL", (warmup.Step("this", f"{module}:{name}"),))
        machine_code_ready.clear()
        return tmp_path / f"{module}.log"

    yield use
    machine_code_ready.set()


def test_only_the_first_launch_needs_a_child_process(use_step):
    log = use_step("note")
    assert warmup.ESSENTIAL[0] in list(warmup.prepare())
    assert machine_code_ready.is_set()
    assert not any(warmup.prepare())
    child, *loads = log.read_text().splitlines()
    assert not child.startswith(f"{os.getpid()} ")
    assert loads == [f"{os.getpid()} {LOADER_THREAD}"] * 2


def test_giving_up_ends_the_child_and_starts_no_waiting_job(use_step, monkeypatch):
    children, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: children.append(start(*a, **k)) or children[-1]
    )
    use_step("stall")
    preparing = warmup.prepare()
    next(preparing)
    preparing.close()
    assert children[0].poll() is not None
    assert not machine_code_ready.is_set()


def test_a_step_that_fails_is_reported_and_keeps_nothing_waiting(use_step):
    use_step("fail")
    with pytest.raises(ZeroDivisionError):
        list(warmup.prepare())
    assert machine_code_ready.is_set()
