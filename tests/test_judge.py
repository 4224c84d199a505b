"""AGENT's judge: what its guesses may and may not depend on."""

from random import Random

import numpy as np
import pytest
import torch

from agentchat.agent import storage
from agentchat.agent.judge.drawings import Cases, drawn, grouped
from agentchat.agent.judge.inputs import Inputs, inputs_of
from agentchat.agent.judge.network import forward
from agentchat.agent.model import Agent
from agentchat.agent.training.judge_learner import JudgeLearner
from agentchat.design.conditions import STANDARD, Conditions
from agentchat.design.sampling import sample_tree
from agentchat.design.tree import counts, parts_used, replaced, slots
from agentchat.flight.world import World
from agentchat.worlds import world_named

SIMULATOR, REAL = world_named("aircraftverse"), world_named("real")
TREES = [sample_tree(Random(seed)) for seed in range(60)]


@pytest.fixture(scope="module")
def agent():
    return Agent.load()


def drawings_of(trees):
    return drawn((tree, SIMULATOR.assemble(tree), STANDARD) for tree in trees)


@torch.no_grad()
def test_numpy_answers_as_the_torch_network_that_is_trained(agent):
    drawings = drawings_of(TREES)
    learner = JudgeLearner(Cases(drawings, np.zeros(0)), storage.judge_weights(storage.SHIPPED, agent.info))
    for group in grouped(drawings):
        inputs = inputs_of(group)
        theirs = forward(learner, Inputs(*map(torch.from_numpy, inputs)))
        np.testing.assert_allclose(
            np.hstack(forward(agent.judge.layers, inputs)), np.hstack(theirs), atol=2e-3
        )


def test_a_guess_does_not_depend_on_the_designs_beside_it(agent):
    together = agent.judge.guesses(SIMULATOR, TREES, [STANDARD] * len(TREES))
    for tree, guess in zip(TREES, together, strict=True):
        [alone] = agent.judge.guesses(SIMULATOR, [tree], [STANDARD])
        assert alone.figures == pytest.approx(guess.figures, rel=1e-3)
        assert alone.chances == pytest.approx(guess.chances, abs=1e-3)


def test_a_guess_does_not_depend_on_the_order_of_the_rotors(agent):
    for tree in TREES[:20]:
        drawings = drawings_of([tree])
        turned = drawings._replace(rotors=drawings.rotors[::-1], wings=drawings.wings[::-1])
        first, second = (forward(agent.judge.layers, inputs_of(*grouped(d))) for d in (drawings, turned))
        np.testing.assert_allclose(np.hstack(first), np.hstack(second), atol=5e-3)


def test_it_never_flies_a_design(agent, hexacopter, monkeypatch):
    monkeypatch.delattr(World, "fly")
    [guess] = agent.evaluate(SIMULATOR, [hexacopter])
    assert guess.flies


@pytest.mark.filterwarnings("error")
def test_odd_designs_and_conditions_get_finite_guesses(agent):
    wing = next(
        s.value for tree in TREES for s in slots(tree) if isinstance(s.value, dict) and "wing" in s.value
    )
    glider = replaced(TREES[0], [(("hub",), {"node_type": "ConnectedHub2_Sym_Wide", "mainSegment": wing})])
    arm = next(s.value for s in slots(TREES[0]) if isinstance(s.value, dict) and "prop" in s.value)
    for _ in range(4):
        arm = {"node_type": "CrossSegment", "armLength": 500.0, "sideSegment": arm, "centerSegment": arm}
    swarm = replaced(glider, [(("hub", "mainSegment"), arm)])
    assert counts(glider)["propellers"] == 0 and counts(swarm)["propellers"] > 100
    harsh = Conditions(payload_kg=200, altitude_m=9000, temperature_c=-40, wind_mps=40, reserve=0.9)
    for conditions in (STANDARD, harsh):
        results = agent.evaluate(SIMULATOR, [glider, swarm, *TREES], conditions)
        assert all(np.isfinite([result.p_flies, *result.scores.values()]).all() for result in results)
        assert not results[0].flies
    assert not any(result.flies for result in results)


def test_a_propeller_under_a_new_name_is_judged_by_its_data_sheet(agent):
    [tree] = agent.generate(REAL, {"propellers": 6, "hover_time_s": 1200}, STANDARD, 1, seed=0)
    [name] = parts_used(tree, "propeller")
    world = REAL.with_parts([REAL.catalogue_for(tree).propellers[name]._replace(name="Mine")])
    renamed = replaced(tree, [(slot.path, "Mine") for slot in slots(tree) if slot.value == name])
    known, new = (guess.scores["hover_time_s"] for guess in agent.evaluate(world, [tree, renamed]))
    assert new == pytest.approx(known, rel=0.06)
