"""SOAP: Adam, run in the eigenvectors of each matrix's gradient covariances.

Vyas and others, "SOAP: Improving and Stabilizing Shampoo using Adam". It rescales each direction
of a matrix rather than each entry, so that directions of small variance are learned too.
"""

import numpy as np

from engine.arrays import Singles

MOMENTUM = 0.9
MEMORY = 0.99  # Of the squared gradients and the covariances.
STEPS_PER_BASIS = 20


class Soap:
    """The optimiser's memory for one matrix."""

    def __init__(self, shape: tuple[int, ...], phase: int) -> None:
        """Matrices of different `phase` renew their bases on different steps."""
        self._phase = phase
        self._steps = 0
        self._mean, self._square = np.zeros((2, *shape), np.float32)
        self._covariances = [np.zeros((size, size), np.float32) for size in shape]
        self._bases = [np.eye(size, dtype=np.float32) for size in shape]

    def direction(self, gradient: Singles) -> Singles:
        """What to subtract from the matrix, at a rate of one."""
        self._steps += 1
        for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
            covariance *= MEMORY
            covariance += side @ side.T
        left, right = self._bases
        turned = left.T @ gradient @ right
        self._mean += (1 - MOMENTUM) * (turned - self._mean)
        self._square += (1 - MEMORY) * (turned * turned - self._square)
        unbias = (1 - MEMORY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        direction = left @ (unbias * self._mean / (np.sqrt(self._square) + 1e-10)) @ right.T
        if self._steps == 1 or (self._steps + self._phase) % STEPS_PER_BASIS == 0:
            self._renew_bases()
        return direction

    def _renew_bases(self) -> None:
        """One step of orthogonal iteration, with both moments carried over to the new bases."""
        turns = []
        for side, covariance in enumerate(self._covariances):
            old = self._bases[side]
            images = covariance @ old
            order = np.argsort(-(old * images).sum(axis=0))
            self._bases[side] = np.linalg.qr(images[:, order]).Q
            turns.append(old.T @ self._bases[side])
        left, right = turns
        self._mean = left.T @ self._mean @ right
        self._square = np.square(left.T) @ self._square @ np.square(right)
