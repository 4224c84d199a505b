"""The model card: how a model was trained, and how it scored."""

from collections.abc import Mapping
from typing import Any

from agentchat.agent.storage import Schooling
from agentchat.agent.training.recipes import Recipe
from agentchat.agent.training.run_folder import Job
from agentchat.design.conditions import CONDITIONS
from agentchat.design.figures import FLIGHT_FIGURES

Scores = Mapping[str, Mapping[str, Any]]  # by world

CARD = """# AGENT model

A model of {parameters:,} parameters that generates, evaluates and fills design trees.
Use it with `agentchat --model DIR`. Its figures are estimates, not flight tests.

- **Worlds:** {worlds}. **Conditions:** {conditions}.
- **Command:** `{command}`
- **Training:** {recipe.steps:,} steps of {recipe.batch_size} examples,
  at a peak rate of {recipe.learning_rate:g}.
- **Data:** {designs:,} designs. Any beyond those of `--data` were made up,
  and labelled by agentchat's flight models.
- **Scores:** {scores}

The tree format, and the `aircraftverse` world's parts and labels, come from AircraftVerse
(Cobb et al., NeurIPS 2023, doi:10.5281/zenodo.6525446, CC BY 4.0).
"""


def model_card(
    job: Job, recipe: Recipe, parameters: int, designs: int, schooling: Schooling, scores: Scores
) -> str:
    return CARD.format(
        parameters=parameters,
        worlds=", ".join(schooling.worlds),
        conditions=", ".join(CONDITIONS[name].word for name in schooling.conditions) or "only the defaults",
        command=job.command(),
        recipe=recipe,
        designs=designs,
        scores="\n  ".join(scores_lines(scores)) or "not validated.",
    )


def scores_lines(scores: Scores) -> list[str]:
    def three(world: str, key: str) -> str:
        values = (scores[world][name][key] for name in FLIGHT_FIGURES)
        return " / ".join("n/a" if value is None else f"{value:.3f}" for value in values)

    return [
        f"Validation on {scores[world]['designs']:,} {world} designs, for hover / speed / distance: "
        f"harmonic mean {three(world, 'harmonic_mean')}, R² {three(world, 'r2')}."
        for world in scores
    ]
