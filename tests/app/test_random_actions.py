"""A short run. For a long one, see random_actions.py."""

import pytest

from tests.app.lost_work import WorkWatcher
from tests.app.random_actions import RandomRun
from tests.app.random_user import RandomUser


def test_anything_can_be_pressed_in_any_order(show, tmp_path):
    run = RandomRun(150, 0, tmp_path)
    run.run()
    assert not run.faults, "\n".join(run.faults.values())


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("DecoderModel.keep_shown", "left the workspace"), ("DecoderTab.work_in", "not marked")],
)
def test_the_run_would_notice_lost_work(window, use, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(f"app.decoder.tab.{fault}", lambda *_: {})
    user = use(window.tabs.bring("Decoder"))
    watcher = WorkWatcher(window, RandomUser(0, tmp_path))

    def edit_and_move_on():
        user.type("Left map: new x, bias", "2", enter=True)
        watcher.check()
        user.set("Gallery", "Dragon")
        watcher.check()

    with pytest.raises(AssertionError, match=cause):
        edit_and_move_on()


def test_a_text_given_up_at_a_prompt_is_not_missed_when_its_copy_goes(window, use, tmp_path):
    user, actor = use(window.tabs.bring("Parse")), RandomUser(0, tmp_path)
    watcher = WorkWatcher(window, actor)

    def note(action, typed=None):
        actor.log.append(f"Parse: {action}")
        actor.typed = typed
        watcher.check()

    user.set("List of inputs", "0.1, 0.5")
    note("List of inputs", "0.1, 0.5")
    user.tab.list.table.input_chosen.emit("0.1, 0.5")
    note("Results")
    user.tab.list.take("a+b")
    actor.prompts += 1
    note("Fill with samples")
    user.set("Parser", "Levy's arithmetic")
    assert user.find("Expression").text() != "0.1, 0.5"
    note("Parser")
