"""The state-space figure of a network, for use with no tab around it."""

from app.dynamics.bench import Bench
from app.dynamics.scene import Outlook, compose
from app.dynamics.space_plot import SpacePlot
from engine.bptt.trained import TrainedNetwork


def state_space_figure(trained: TrainedNetwork, text: str | None = None) -> SpacePlot:
    """With the trajectory of `text`, or of the task's example. Bad text raises InputError."""
    outlook = Outlook(trained.task.example if text is None else text)
    scene = compose(Bench.opened(trained), outlook, judge=False)
    if scene.walk.error:
        raise scene.walk.error
    return SpacePlot(scene)
