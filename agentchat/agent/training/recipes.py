"""How long and how hard each kind of model is trained."""

from dataclasses import dataclass, replace
from typing import Any

from agentchat.agent.tasks import Mix, Mixes
from agentchat.agent.training.run_folder import Job

COMPACT = "compact"


@dataclass(frozen=True)
class Recipe:
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    warm_up_share: float
    decay_share: float  # of the steps, at the end
    decays_linearly: bool  # to nothing; or else exponentially, to a hundredth
    mixes: Mixes
    checkpoint_every_s: float
    longest_design: int | None = None  # in tokens
    reads_numbers: bool = False  # through a perceptron; such a model also has a judge

    def rate_factor(self, step: int) -> float:
        decayed = max(step / self.steps - (1 - self.decay_share), 0) / self.decay_share
        warmed = min((step + 1) / (self.warm_up_share * self.steps + 1), 1)
        return warmed * (1 - decayed if self.decays_linearly else 0.01**decayed)


PAPER_RECIPE = Recipe(
    steps=50_000,
    batch_size=50,
    learning_rate=1e-4,
    weight_decay=0.1,
    warm_up_share=0.0,
    decay_share=0.2,
    decays_linearly=False,
    mixes=Mixes(failed=Mix(share=0.5), flying=Mix(share=0.4), exemplary=Mix(share=0.1)),
    checkpoint_every_s=1200,  # each is 2.7 GB for CodeT5+
    longest_design=512,
)
# Its judge evaluates, and it has no room to learn to write designs that fail, so it mostly writes sound ones.
COMPACT_RECIPE = Recipe(
    steps=10_000,
    batch_size=256,
    learning_rate=6e-3,
    weight_decay=0.03,
    warm_up_share=0.02,
    decay_share=0.6,
    decays_linearly=True,
    mixes=Mixes(
        failed=Mix(share=0.02, generate=1, evaluate=0, fill=0.5),
        flying=Mix(share=0.03, generate=0.5, evaluate=0, fill=1),
        exemplary=Mix(share=0.95, generate=10, evaluate=0, fill=1),
    ),
    checkpoint_every_s=30,
    reads_numbers=True,
)
MIXES_WITHOUT_JUDGE = Mixes(
    failed=Mix(share=0.45, generate=0.3, evaluate=9, fill=0.3),
    flying=Mix(share=0.4, generate=0.5, evaluate=9, fill=0.5),
    exemplary=Mix(share=0.15, generate=9, evaluate=3, fill=1),
)
# Below either, a new judge would know less than the decoder of a trained model that has none.
LEAST_FOR_A_JUDGE = {"designs": 20_000, "examples": 200_000}


def recipe_for(job: Job, is_compact: bool) -> Recipe:
    recipe = COMPACT_RECIPE if is_compact else PAPER_RECIPE
    if is_compact and job.base != COMPACT:  # at the full rate it would forget what it knows
        recipe = replace(recipe, learning_rate=recipe.learning_rate / 4)
    if is_compact and job.judge is False:
        recipe = _without_judge(recipe)
    given: dict[str, Any] = job.given()
    return replace(recipe, **{name: given[name] for name in given.keys() & vars(recipe).keys()})


def suited_to_no_judge(recipe: Recipe, designs: int) -> Recipe:
    """For a trained compact model that has no judge: only a large run gives it one."""
    examples = recipe.steps * recipe.batch_size
    if designs >= LEAST_FOR_A_JUDGE["designs"] and examples >= LEAST_FOR_A_JUDGE["examples"]:
        return recipe
    return _without_judge(recipe)


def _without_judge(recipe: Recipe) -> Recipe:
    return replace(recipe, reads_numbers=False, mixes=MIXES_WITHOUT_JUDGE)
