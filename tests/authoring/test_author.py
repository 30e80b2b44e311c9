import itertools
import json
import re
import sys
import threading

import numpy as np
import pytest
from chat_server import ChatServer, completion, prompt_of

import tsreason
from tsreason.authoring.drafts import read_draft
from tsreason.io.store.reading import read_dataset
from tsreason.sandbox.process import Rejected, run_isolated

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

NOISE = "rng.normal(size=64)"


def reply(topic, body, frequency="1 day", start="2021-03-01", label="{}:"):
    fields = {
        "Title": f"{topic} event with a long title",
        "Setting": f"the {topic}",
        "Unit": "units",
        "Start": start,
        "Frequency": frequency,
        "Summary": f"{topic} changes.",
        "Description": f"Something happens to the {topic}.\nIt shows.",
        "Characteristics": "noisy; eventful",
        "Known in advance": f"Nothing more is planned for the {topic}.",
    }
    text = "\n".join(f"{label.format(name)} {value}" for name, value in fields.items())
    return f"{text}\n\n```python\nimport numpy as np\ndef generate(rng):\n    t = np.arange(64)\n    {body}\n```\n"


GOOD = [
    reply("reservoir level", f"return 50 + 9 * (t > 30) + {NOISE}"),
    reply(
        "heart rate",
        f"return 70 + 30 * np.exp(-((t - 20) / 6) ** 2) + 3 * {NOISE}",
        "every 30 seconds",
        "2022-01-05 08:00",
    ),
    reply("bakery sales", "return rng.poisson(80 + 40 * (t % 7 == 5))", "Daily", label="**{}:**"),
    reply("share price", f"return 100 * np.exp(np.cumsum(0.02 * {NOISE}))", "weekly", label="- {}:"),
    reply("tide height", f"return 2 * np.sin(t / 2) + 0.4 * {NOISE}", "Hourly", "2020-06-01T00:00:00Z"),
    reply("glacier length", f"return 900 - 0.05 * t**2 + 20 * {NOISE}", "annual", "1950"),
    "<think>A plan.</think>Sure!\n" + reply("museum visits", f"return 300 - 90 * (t > 45) + 20 * {NOISE}", "1 month"),
    reply("kiln heat", "np.random.seed(0); return np.minimum(t, 20) + np.random.rand(64)", "15-minute"),
]
BAD = {
    "malformed": ["I cannot help with that.", reply("fog", "return t", frequency="now and then")],
    "error": [reply("moss", "return undefined"), reply("rain", "import pandas"), reply("hail", "return np.eye(64)")],
    "non-finite": [reply("snow", "return np.log(t)")],
    "constant": [reply("dew", "return np.ones(64)")],
    "oversized": [reply("wind", "return rng.random(100000)")],
    "wrong length": [reply("smog", "return rng.random(5)")],
    "unrepeatable": [reply("dust", "return np.random.default_rng().random(64)")],
    "near-duplicate": [
        reply("Reservoir level", f"return {NOISE}"),
        reply("oven", "return 5 * np.minimum(t, 20) + rng.random(64)"),
    ],
}


@pytest.fixture(scope="module")
def authored(tmp_path_factory):
    script, lock = itertools.chain(GOOD, *BAD.values()), threading.Lock()

    def respond(body):
        prompt = prompt_of(body)
        if "what-if variant" not in prompt:
            with lock:
                return completion(next(script))
        code = re.search(r"```python\n(.*?)```", prompt, re.DOTALL)[1]
        if "tide" not in prompt:  # that one is sent back unchanged
            code = (
                code.replace("return ", "return (1 + 0.3 * (t > rng.spawn(1)[0].integers(10, 50))) * (").rstrip()
                + ")\n"
            )
        return completion(f"Change: It grows later on.\n```python\n{code}```")

    out = tmp_path_factory.mktemp("authored") / "data"
    with ChatServer(respond) as server:
        made = tsreason.author("openai:writer", out, attempts=20, length=64, base_url=server.url)
        calls = len(server.bodies)
        assert tsreason.author("openai:writer", out, attempts=20, length=64, base_url=server.url) == made
        assert len(server.bodies) == calls == 28
        return made, [prompt_of(body) for body in server.bodies]


def test_each_rejection_is_counted_by_its_reason(authored):
    made, _ = authored
    assert made.accepted == len(GOOD)
    assert made.rejected == {reason: len(replies) for reason, replies in BAD.items()}
    assert made.rejected_variants == {"unchanged": 1}


def test_the_model_is_shown_twenty_earlier_scenarios_its_own_included(authored):
    prompts = [prompt for prompt in authored[1] if "taken already" in prompt]
    assert {len(re.findall("^- ", prompt, re.MULTILINE)) for prompt in prompts} == {20}
    assert "heart rate changes." in prompts[-1] and "heart rate changes." not in prompts[0]


def test_the_dataset_keeps_its_code_and_says_what_is_unchecked(authored):
    data = read_dataset(authored[0].path)
    assert {one.texts.caption_source for one in data.series.values()} == {"model-written"}
    checked = {(item.task, item.traits.checked) for item in data.items}
    assert checked == {("etiology", False), ("qa", True), ("whatif", True), ("forecast", False)}
    assert {one.freq for one in data.series.values()} == {"", "D", "30s", "W", "h", "YS", "MS", "15min"}
    one = next(iter(data.series.values()))
    recipe = json.loads(one.provenance.recipe)
    np.testing.assert_array_equal(run_isolated(recipe["code"], [recipe["seed"]])[0].round(one.decimals), one.values)


def test_it_runs_through_to_eval(authored, tmp_path):
    report = tsreason.evaluate(["solver", "naive"], data=authored[0].path, out=tmp_path, references=False)
    scores = report.scores.set_index(["model", "task", "condition", "metric"]).value
    assert scores["solver", "qa", "series", "accuracy"] == scores["solver", "whatif", "series", "accuracy"] == 1
    assert scores["naive", "forecast", "history", "mae"] > 0


@pytest.mark.parametrize("frequency", ["1.5 hours", "0 days", "sometimes"])
def test_a_frequency_is_never_guessed(frequency):
    with pytest.raises(Rejected, match="frequency"):
        read_draft(reply("fog", "return t", frequency))
