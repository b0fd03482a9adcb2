"""Minimising the cross-entropy of a few parameters by Levenberg and Marquardt's method.

Sharpening's margins are narrow beside its states, so the loss has long thin valleys, in which
BFGS needs hundreds of steps and this method needs ten.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, logistic
from engine.scn.loss import cross_entropy

MAX_STEPS = 40
_NUDGE = 1e-6
_DAMPINGS = np.array([1e-9, 1e-6, 1e-4, 1e-2, 1, 100])


def fit(
    margins_of: Callable[[Floats], Floats], start: Floats, anchor: Floats, stiffness: Floats
) -> Floats:
    """The parameters with the least loss, each held to its `anchor` by a spring of `stiffness`.

    `margins_of` turns `[candidates, parameters]` into `[candidates, margins]`.
    """

    def cost(candidates: Floats, margins: Floats) -> Floats:
        return cross_entropy(margins) + (candidates - anchor) ** 2 @ stiffness / 2

    best = start
    for _ in range(MAX_STEPS):
        margins = margins_of(np.vstack([best, best + _NUDGE * np.eye(len(best))]))
        slopes, doubt = (margins[1:] - margins[0]) / _NUDGE, logistic(-margins[0])
        gradient = stiffness * (best - anchor) - slopes @ doubt
        curvature = (slopes * doubt * (1 - doubt)) @ slopes.T + np.diag(stiffness)
        damped = curvature + _DAMPINGS[:, None, None] * np.diag(curvature.diagonal())
        candidates = best - np.linalg.solve(damped, gradient)
        before, costs = cost(best, margins[0]), cost(candidates, margins_of(candidates))
        if costs.min() < before:
            best = candidates[costs.argmin()]
        if not costs.min() < 0.999 * before:
            break
    return best
