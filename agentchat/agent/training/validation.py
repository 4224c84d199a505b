"""How a model in training does on the designs that are held out."""

from collections.abc import Sequence

from agentchat.agent.model import Agent
from agentchat.agent.tasks import Sample
from agentchat.agent.training.card import Scores
from agentchat.design.conditions import STANDARD, with_conditions
from agentchat.design.grammar import world_name
from agentchat.design.sources import Labelled
from agentchat.worlds import world_named
from agentchat.worlds.aircraftverse.accuracy import accuracy

MOST_VALIDATED = {"compact": 2000, "text on a GPU": 400, "text": 16}  # in each world


def validated(agent: Agent, held: Sequence[Sample], is_on_cpu: bool) -> Scores:
    kind = "compact" if agent.is_compact else "text" if is_on_cpu else "text on a GPU"
    scores = {}
    for world in map(world_named, agent.info.schooling.worlds):
        samples = [sample for sample in held if world_name(sample.design) == world.name]
        cases = [(sample, STANDARD.updated(sample.conditions)) for sample in samples]
        records = [
            Labelled(with_conditions(sample.design, conditions), sample.figures, {})
            for sample, conditions in cases
            if agent.knows(world, conditions)
        ][: MOST_VALIDATED[kind]]
        if records:
            results = agent.evaluate(world, [record.design for record in records])
            scores[world.name] = accuracy(results, records)
    return scores
