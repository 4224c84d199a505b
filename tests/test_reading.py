"""What code makes of labelled words: values, calls and questions. No model runs here."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentchat.calls import Call
from agentchat.reader import Question
from agentchat.reader.calls import make_plan
from agentchat.reader.doubts import question_about
from agentchat.reader.labels import PLAIN, STEP_LABELS
from agentchat.reader.notation import parse_steps
from agentchat.reader.spelling import Speller
from agentchat.reader.steps import Mark, Step
from agentchat.reader.training.material import plan_of, written_lines
from agentchat.reader.training.variations import Variations
from agentchat.reader.words import spans_of_words


def question(labelled):
    message, steps = parse_steps(labelled)
    return question_about(message, steps, make_plan(message, steps))


@pytest.mark.parametrize(
    ("labelled", "arguments"),
    [
        ("<generate> a [600 g|payload] camera and [two|each] [0,2 kg|payload] lamps", [{"payload_kg": 1.0}]),
        ("<evaluate> in a [force 5|wind]", [{"wind_mps": 9.3}]),
        ("<generate> sub [250|mass max]", [{"require": {"mass_kg": {"max": 0.25}}}]),
        ("<generate> [20m|time min] hover", [{"require": {"hover_time_s": {"min": 1200}}}]),
        ("<generate> a [dodecacoptr|rotors]", [{"require": {"propellers": {"target": 12}}}]),
        ("<generate> a [Y6|rotors]", [{"require": {"propellers": {"target": 6}}, "layout": "coaxial"}]),
        ("<generate> no [KDE|motor not] or [MAD|motor not]", [{"exclude": {"motor": "KDE or MAD"}}]),
        (
            "<evaluate> using [70%|reserve used], at [10 degrees|temperature] below zero",
            [{"reserve": 0.3, "temperature_c": -10}],
        ),
        (
            "<refine> design [2|design] [500 g|mass down] lighter",
            [{"change": {"mass_kg": -0.5}, "design": 2}],
        ),
        (
            "<refine> 90 mph is slow, make it [120|speed]",
            [{"require": {"max_speed_mps": {"target": 53.6448}}}],
        ),
        ("<refine> [lighter|mass down]: under [2 kg|mass max]", [{"require": {"mass_kg": {"max": 2}}}]),
        (
            "<refine> [lighter|mass down], [cheaper|cost down]",
            [{"minimize": "mass_kg"}, {"minimize": "cost_usd"}],
        ),
        ("<refine> only the [pack|battery only]", [{"keep": ["motor", "propeller", "frame"]}]),
        (
            "<check> [F450|wheelbase], [4|rotors]x[2212|motor]",
            [{"wheelbase_mm": 450, "propellers": 4, "parts": {"motor": "2212"}}],
        ),
        ('<check> [14" carbon|prop], pitch [4.8 in|prop pitch]', [{"parts": {"propeller": "14x4.8"}}]),
        (
            "<edit> give #[1|design] [1045s|prop] and [shorter|arm down] arms",
            [{"field": "propeller", "value": "1045", "design": 1}, {"field": "arm_length", "factor": 0.8}],
        ),
        ("<compare> [2 to 4|design between]", [{"designs": [2, 3, 4]}]),
        ("<save> as [STL|stl] and [CSV|csv]", [{"format": "stl"}, {"format": "csv"}]),
        ('<save> as "my [drone.json|path]"', [{"path": "my drone.json"}]),
        ("<save> [before|later] saving, <undo> undo", [{}, {}]),
    ],
)
def test_labels_become_arguments(labelled, arguments):
    assert [call.arguments for call in plan_of(f"D {labelled}").calls] == arguments


@pytest.mark.parametrize(
    ("answer", "arguments"),
    [
        ("the payload", {"payload_kg": 3}),
        ("yes", {"payload_kg": 3}),
        ("3 kg is the load", {"payload_kg": 3}),
        ("total", {"require": {"mass_kg": {"target": 3}}}),
        ("it's the all-up weight", {"require": {"mass_kg": {"target": 3}}}),
        ("the second", {"require": {"mass_kg": {"target": 3}}}),
        ("not the payload", {"require": {"mass_kg": {"target": 3}}}),
        ("undo", None),
        ("a quad with a 5 kg payload", None),
    ],
)
def test_a_short_answer_picks_a_reading_also_after_storage(answer, arguments):
    asked = question("<generate> a drone for [3 kg|payload/mass]")
    assert asked.text == "Is “3 kg” the payload or the total mass?"
    choice = Question.from_json(json.loads(json.dumps(asked.to_json()))).choice_for(answer)
    assert (choice and choice.calls) == (arguments and [Call("generate_design", arguments)])


def test_a_file_is_not_written_under_half_of_its_name():
    asked = question("<save> save it as my [drone.json|path]")
    assert asked.choice_for("my drone.json").calls == [Call("save_design", {"path": "my drone.json"})]
    assert asked.choice_for("drone.json").calls == [Call("save_design", {"path": "drone.json"})]
    assert question("<save> save it to the file [drone.json|path]") is None


def test_two_values_for_one_argument_and_a_value_of_the_wrong_kind_are_asked_about():
    assert "“1.2 kg” or “900 g”" in question("<check> it weighs [1.2 kg|mass] or [900 g|mass]").text
    assert "600 W" in question("<generate> hovering at [600 W|payload]").text


def test_slips_are_mended_and_real_words_are_not():
    speller = Speller(
        ["range", "suffer", "flyable", "number", "hover", "stiffen"], {"stiff", "hove"}.__contains__
    )
    assert [speller.mend(word) for word in ("rnage", "hovr", "rangge")] == ["range", "hover", "range"]
    real = ["stiffer", "foldable", "nimbler", "hove"]
    assert [speller.mend(word) for word in real] == real


def test_the_material_makes_valid_calls_and_holds_no_measuring_message(shared):
    lines = written_lines()
    for line in Random(0).sample(lines, 400):
        assert plan_of(line)
    variations = Variations(lines, seed=0)
    assert all(variations.draw()[0].steps for _ in range(300))
    written = {parse_steps(line[2:])[0].lower() for line in lines}
    for name in ("requests.jsonl", "conversation.jsonl"):
        measuring = {json.loads(line)["message"].lower() for line in (shared / name).read_text().splitlines()}
        # Nobody can avoid "undo" or "make it lighter".
        assert [message for message in measuring & written if len(message.split()) > 6] == []


PIECES = [
    "2",
    "1e999",
    "½",
    "kg",
    "%",
    "x",
    "-",
    ",",
    "(",
    '"',
    "half",
    "quad",
    "a.json",
    "\n",
    "9" * 12,
    "0",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1), st.randoms())
def test_any_labels_on_any_words_give_calls_or_a_question(pieces, random):
    message = " ".join(pieces)
    kind = random.choice(list(STEP_LABELS))
    labels = sorted(STEP_LABELS[kind] - {PLAIN})
    steps = [Step(kind, 0, [Mark(*span, *random.sample(labels, 2)) for span in spans_of_words(message)])]
    plan = make_plan(message, steps)
    assert question_about(message, steps, plan) or plan.calls
