"""Parsing a keystroke, starting the command, and training the wide parser beside JAX."""

import os
import subprocess
import sys
import time
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from engine.files.parsers import shipped_parser
from engine.parsing import arithmetic, wide
from engine.parsing.batches import Batch
from engine.parsing.courses import arithmetic_course
from engine.parsing.learner import Learner
from engine.parsing.lists import parse_each
from engine.parsing.training import REUSE, train


def seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def parsing():
    parser, rng = shipped_parser("arithmetic"), Random(0)
    for size in (8, 80):
        texts = [arithmetic.spelling(arithmetic.flat_tree(size, rng)) for _ in range(100)]
        times = [seconds(list, parse_each(parser, [text])) for text in texts]
        print(f"one parse, {size} operands: {np.percentile(times, 95) * 1000:.1f} ms (95th)")
    began = time.perf_counter()
    subprocess.run([sys.executable, "main.py", "parse", "a+b"], check=True, capture_output=True)
    print(f"the parse command, start to finish: {time.perf_counter() - began:.2f} s")


def against_jax():
    import jax

    from tests.benchmarks import jax_parser

    course, rng = arithmetic_course("arithmetic"), Random(0)
    plan, vocabulary = course.plan, course.vocabulary
    learner = Learner(vocabulary, plan, seed=0)
    learner.learn([course.draw(rng, 1) for _ in range(10 * plan.batch)])
    strings = [vocabulary.encode(course.draw(rng, 1)) for _ in range(plan.batch)]
    corners, nearby = learner.corners, 0.9 * learner.corners[None].repeat(8, axis=0)
    data = jax.device_put((corners, jax_parser.buckets_of(strings, vocabulary), nearby))
    state = [jax.device_put(learner.weights), *[jax.tree.map(np.zeros_like, learner.weights)] * 2]
    same = wide.assess(learner.weights, corners, Batch.of(strings, vocabulary), nearby).loss
    assert np.isclose(jax_parser.step(*state, *data)[0], same, rtol=1e-4), "Not the same model."

    def ours():
        learner.learn([course.draw(rng, 1) for _ in range(plan.batch // REUSE)])

    def theirs():
        _, *state[:] = jax.block_until_ready(jax_parser.step(*state, *data))

    times = [(seconds(ours), seconds(theirs)) for _ in range(20)]
    mine, peer = plan.batch / np.mean(times, axis=0)
    print(f"training, one core: {mine:,.0f} strings/s, JAX {peer:,.0f}: {mine / peer:.1f}×")
    print(f"so the shipped model takes about {plan.steps * plan.batch / mine / 60:.0f} min")


def main() -> None:
    if hasattr(os, "sched_setaffinity"):  # Before JAX starts its threads, which inherit it.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    threadpool_limits(1, "blas")
    parsing()
    small = train(arithmetic_course("arithmetic-small"), seed=0)
    print(f"the small preset: {seconds(lambda: [each.step for each in small]):.1f} s")
    against_jax()
