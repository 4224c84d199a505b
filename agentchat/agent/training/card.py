"""The model card: how a model was trained, and how it scored."""

from collections.abc import Mapping
from typing import Any

from agentchat.agent.training.bases import Recipe
from agentchat.agent.training.run_folder import Job
from agentchat.design.figures import FLIGHT_FIGURES

CARD = """# AGENT model

A `T5ForConditionalGeneration` of {parameters:,} parameters that generates, evaluates and fills AircraftVerse
design trees. Use it with `agentchat --model DIR`. Its figures are estimates, not flight tests.

- **Command:** `{command}`
- **Training:** {recipe.steps:,} steps of {recipe.batch_size} examples,
  at a peak rate of {recipe.learning_rate:g}.
- **Data:** {designs:,} designs. Any beyond those of `--data` were made up,
  and labelled by agentchat's flight model.
- **Scores:** {scores}

The tree format, the part catalogue and the flight model's labels come from AircraftVerse
(Cobb et al., NeurIPS 2023, doi:10.5281/zenodo.6525446, CC BY 4.0).
"""


def model_card(job: Job, recipe: Recipe, model: Any, designs: int, scores: Mapping[str, Any] | None) -> str:
    return CARD.format(
        parameters=model.num_parameters(),
        command=job.command(),
        recipe=recipe,
        designs=designs,
        scores=scores_line(scores) if scores else "not validated.",
    )


def scores_line(scores: Mapping[str, Any]) -> str:
    def three(key: str) -> str:
        values = (scores[name][key] for name in FLIGHT_FIGURES)
        return " / ".join("n/a" if value is None else f"{value:.3f}" for value in values)

    return (
        f"Validation on {scores['designs']:,} designs, for hover / speed / distance: "
        f"harmonic mean {three('harmonic_mean')}, R² {three('r2')}."
    )
