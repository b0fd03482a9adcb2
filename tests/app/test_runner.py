import threading

import pytest
from PySide6.QtWidgets import QWidget

from app.runner import Runner
from engine.compiling import machine_code_ready
from engine.errors import InputError


@pytest.fixture
def runner(show):
    runner = Runner(show(QWidget(), (50, 50)))
    runner.heard = []
    runner.snapshot.connect(runner.heard.append)
    runner.done.connect(lambda last: runner.heard.append(("done", last)))
    runner.failed.connect(lambda message: runner.heard.append(("failed", message)))
    yield runner
    runner.shutdown()


def test_a_busy_window_gets_only_the_newest_snapshot(runner, until):
    runner.begin(range(10_000))
    runner.wait()
    until(lambda: not runner.busy)
    assert runner.heard == [9_999, ("done", 9_999)]


def test_the_job_runs_off_the_gui_thread_and_reports_on_it(runner, until):
    listeners = []
    runner.done.connect(lambda _: listeners.append(threading.get_ident()))
    runner.call(threading.get_ident)
    until(lambda: not runner.busy)
    assert listeners == [threading.get_ident()] != runner.heard[:1]


def test_a_replaced_job_is_closed_and_never_heard_from(runner, until):
    entered, released, closed = threading.Event(), threading.Event(), threading.Event()

    def stuck():
        try:
            yield "stale"
            entered.set()
            released.wait()
            yield "staler"
        finally:
            closed.set()

    runner.begin(stuck())
    entered.wait()
    runner.cancel()  # If either of these waited for the job, they would wait for ever.
    runner.begin(["fresh"])
    released.set()
    until(lambda: not runner.busy)
    assert runner.heard == ["fresh", ("done", "fresh")]
    assert closed.is_set()


def test_cancelling_from_a_snapshot_suppresses_the_ending(runner, until):
    runner.snapshot.connect(runner.cancel)
    runner.begin([1])
    runner.wait()
    until(lambda: not runner.busy)
    assert runner.heard == [1]


def test_a_paused_job_stays_where_it_is_until_it_is_resumed(runner, until):
    runner.interval = 3600
    runner.begin(range(100))
    until(lambda: runner.heard)
    runner.pause()
    runner.interval = 0
    assert not runner.wait(120)
    assert (runner.paused, runner.heard) == (True, [0])
    runner.resume()
    until(lambda: not runner.busy)
    assert runner.heard[-1] == ("done", 99)


def test_a_long_interval_holds_the_job_until_it_is_shortened(runner, until):
    runner.interval = 3600
    runner.begin(range(3))
    until(lambda: runner.heard)
    assert runner.heard == [0]
    runner.interval = 0
    until(lambda: not runner.busy)


def test_a_job_waits_for_machine_code_unless_it_needs_none(runner, until):
    machine_code_ready.clear()
    try:
        runner.call(machine_code_ready.is_set, needs_machine_code=False)
        until(lambda: not runner.busy)
        runner.call(machine_code_ready.is_set)
        assert not runner.wait(20)
    finally:
        machine_code_ready.set()
    until(lambda: not runner.busy)
    assert runner.heard == [False, ("done", False), True, ("done", True)]


def test_bad_input_becomes_a_message_after_what_was_done(runner, until):
    def refusing():
        yield 1
        raise InputError("No such thing.")

    runner.begin(refusing())
    until(lambda: not runner.busy)
    assert runner.heard == [1, ("failed", "No such thing.")]


def test_any_other_error_reaches_the_exception_hook(runner, until, qtbot):
    with qtbot.captureExceptions() as raised:
        runner.call(lambda: 1 / 0)
        until(lambda: not runner.busy)
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]
    assert runner.heard[0][0] == "failed"


def test_nothing_begins_after_a_shutdown(runner):
    runner.shutdown()
    runner.begin(range(3))
    assert not runner.busy


def test_jobs_give_way_until_they_are_told_to_go_on(runner, until):
    steps = []
    Runner.give_way(60)
    runner.call(lambda: steps.append("done"))
    assert not runner.wait(60)
    assert not steps
    Runner.give_way(0)
    until(lambda: steps)
