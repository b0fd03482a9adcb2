"""The wide trainer's mathematics, against one string and one node at a time."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from engine.iraam.decoding import unfold
from engine.parsing.data.arithmetic_dataset import ARITHMETIC_DATASETS
from engine.parsing.parser import BLANK, Parser
from engine.parsing.wide import loss as wide
from engine.parsing.wide.batches import Batch, Pair, Vocabulary
from engine.parsing.wide.export import centred_weights, decoder_of, network_of
from engine.parsing.wide.soap import Soap
from engine.parsing.wide.trainer import WideTrainer

VOCABULARY = Vocabulary(tuple("abc+*()"), (*"abc+*", BLANK), branches=3)
STATES, UNITS = 7, 6


@pytest.fixture(scope="module", params=["what follows", "what is legal"])
def pairs(request):
    rng, draw = Random(0), ARITHMETIC_DATASETS["arithmetic-small"].sampler
    drawn = [draw(rng, 1) for _ in range(6)]
    if request.param == "what is legal":
        return [*drawn, drawn[0]]
    return [*(Pair(*pair[:2]) for pair in [*drawn, drawn[0]]), Pair("ab", ("a", ("b",)))]


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    start = wide.initial_weights(VOCABULARY, STATES, UNITS, rng)
    weights = wide.Weights(*(stack + rng.normal(0, 0.3, stack.shape) for stack in start))
    corners = wide.terminal_corners(len(VOCABULARY.terminals), UNITS, rng).astype(float)
    return weights, corners, corners + rng.normal(0, 0.3, (2, *corners.shape))


def net(matrix, vector):
    return np.append(vector, 1) @ matrix


def plain_states(weights, tokens):
    states = [np.zeros(STATES)]
    for token in tokens:
        states.append(np.tanh(net(weights.reader[VOCABULARY.tokens.index(token)], states[-1])))
    return states


def plain_tree_loss(weights, corners, vector, tree):
    squared = ((vector - corners) ** 2).sum(axis=1) / UNITS
    logits = np.append(wide.SHARPNESS * (wide.SQUARED_RADIUS - squared), 0)
    label = VOCABULARY.terminals.index(tree) if isinstance(tree, str) else -1
    loss = np.log(np.exp(logits).sum()) - logits[label]
    if isinstance(tree, str):
        return loss
    return loss + sum(
        plain_tree_loss(weights, corners, np.tanh(net(matrix, vector)), child)
        for matrix, child in zip(weights.decoder, (*tree, BLANK, BLANK), strict=False)
    )


def plain_loss(weights, corners, nearby, pairs, near_misses=False):
    total, prefixes = 0, set()
    for tokens, tree, legal in pairs:
        states = plain_states(weights, tokens)
        root = np.tanh(net(weights.writer[0], states[-1]))
        tree_loss = plain_tree_loss(weights, corners, root, tree)
        total += 3 * np.log(1 + tree_loss) if near_misses else tree_loss
        for place, (state, follower) in enumerate(zip(states, [*tokens, "end"], strict=True)):
            chances = 1 / (1 + np.exp(-net(weights.predictor[0], state)))
            came = np.array([*VOCABULARY.tokens, "end"]) == follower
            if legal is not None:  # Each prefix counts once, however many strings have it.
                if tokens[:place] in prefixes:
                    continue
                came = legal[place]
                prefixes.add(tokens[:place])
            total -= wide.PREDICTION_WEIGHT * np.log(np.where(came, chances, 1 - chances)).sum()
    pull = sum(
        -np.log((1 + corner * np.tanh(net(matrix, point))) / 2).sum()
        for points in nearby
        for point, corner in zip(points, corners, strict=True)
        for matrix in weights.decoder
    )
    return total / len(pairs) + wide.ATTRACTOR_WEIGHT * pull / nearby.size


def assessed(model, pairs, near_misses=False):
    weights, corners, nearby = model
    batch = Batch.of(list(map(VOCABULARY.encode, pairs)), VOCABULARY)
    return wide.assess(weights, corners, batch, nearby, near_misses=near_misses)


def test_the_loss_is_that_of_the_plain_model(model, pairs):
    assert assessed(model, pairs).loss == pytest.approx(plain_loss(*model, pairs), rel=1e-9)


@pytest.mark.parametrize("near_misses", [False, True])
@pytest.mark.parametrize("part", wide.Weights._fields)
def test_the_gradient_is_the_complex_step_derivative_of_the_plain_model(
    model, pairs, part, near_misses
):
    weights, corners, nearby = model
    stack, gradient = (
        getattr(weights, part),
        getattr(assessed(model, pairs, near_misses).gradient, part),
    )
    for matrix in range(len(stack)):
        direction = np.zeros_like(stack)
        direction[matrix] = np.random.default_rng(matrix).normal(size=stack.shape[1:])
        nudged = weights._replace(**{part: stack + 1e-20j * direction})
        derivative = plain_loss(nudged, corners, nearby, pairs, near_misses).imag / 1e-20
        assert np.vdot(gradient, direction) == pytest.approx(derivative, rel=1e-7)


def test_finishing_weighs_the_attractor_more(model, pairs, monkeypatch):
    weights, corners, nearby = model
    batch = Batch.of(list(map(VOCABULARY.encode, pairs)), VOCABULARY)
    finishing = wide.assess(weights, corners, batch, nearby, finishing=True).gradient
    monkeypatch.setattr(wide, "ATTRACTOR_WEIGHT", wide.ATTRACTOR_WEIGHT * wide.FINISHING_GAIN)
    assert finishing.decoder == pytest.approx(assessed(model, pairs).gradient.decoder)


def test_two_shards_give_the_trees_losses_and_gradient_that_one_gives(monkeypatch):
    monkeypatch.setattr(wide, "ATTRACTOR_WEIGHT", 0)
    gradients = []
    monkeypatch.setattr(WideTrainer, "_update", lambda _, gradient, __: gradients.append(gradient))
    small = ARITHMETIC_DATASETS["arithmetic-small"]
    settings = replace(small.settings, prediction_weight=0)
    whole, halves = (
        WideTrainer(small.vocabulary, small.sampler, replace(settings, shards=count), 0)
        for count in (1, 2)
    )
    assert whole.learn() == pytest.approx(halves.learn())
    for one, two in zip(*gradients, strict=True):
        assert 2 * one == pytest.approx(two, abs=1e-3)


def test_a_run_on_two_threads_goes_on_from_its_state_to_the_same_weights():
    small = ARITHMETIC_DATASETS["arithmetic-small"]
    settings = replace(small.settings, batch=16, shards=2)
    first, second = (WideTrainer(small.vocabulary, small.sampler, settings, 0) for _ in range(2))
    for _ in range(3):
        first.learn()
    second.restore(first.state())
    for trainer in (first, second) * 3:
        trainer.learn()
    assert all(map(np.array_equal, first.weights, second.weights))


def test_strings_that_begin_alike_share_their_states():
    batch = Batch.of([VOCABULARY.encode(Pair(text, "a")) for text in ("a+b", "a+c")], VOCABULARY)
    assert len(batch.followers) == len(["", "a", "a+", "a+b", "a+c"])


def test_the_logistic_networks_compute_what_the_centred_ones_do(model):
    weights, corners, _ = model
    network, decoder = network_of(weights, VOCABULARY), decoder_of(weights, corners, VOCABULARY)
    reading = Parser("test", network, decoder, least_chance=0.01).read("a*(b+c)")
    states = plain_states(weights, "a*(b+c)")
    root = np.tanh(net(weights.writer[0], states[-1]))
    children = [np.tanh(net(matrix, root)) for matrix in weights.decoder]
    end_chance = 1 / (1 + np.exp(-net(weights.predictor[0], states[-1])[-1]))
    assert 2 * reading.states - 1 == pytest.approx(np.array(states), abs=0.01)
    assert 2 * reading.vectors[-1] - 1 == pytest.approx(root, abs=0.01)
    assert 2 * decoder.children(reading.vectors[-1:])[0] - 1 == pytest.approx(
        np.array(children), abs=0.01
    )
    assert reading.chances[-1] == pytest.approx(end_chance, abs=0.01)
    assert unfold(decoder, (corners[1] + 1) / 2).tree == "b"


def test_exported_weights_come_back_to_be_trained_on(model):
    weights, corners, _ = model
    network, decoder = network_of(weights, VOCABULARY), decoder_of(weights, corners, VOCABULARY)
    again, corners_again = centred_weights(network, decoder)
    assert np.array_equal(corners_again, corners)
    for stack, stack_again in zip(weights, again, strict=True):
        assert stack_again == pytest.approx(stack, abs=0.001)


def test_soap_solves_a_badly_conditioned_rotated_least_squares_problem():
    rng = np.random.default_rng(0)
    inputs = np.logspace(0, -1, 8)[:, None] * np.linalg.qr(rng.normal(size=(8, 8))).Q
    target, matrix = rng.normal(size=(8, 5)), np.zeros((8, 5))
    optimiser = Soap(matrix.shape, phase=0)
    for step in range(400):
        gradient = inputs.T @ inputs @ (matrix - target)
        matrix -= (
            0.2 * (1 - step / 400) * optimiser.direction(gradient.astype(np.float32), step + 1)
        )
    assert matrix == pytest.approx(target, abs=1e-6)  # With fixed bases it is 4e-5 away.
