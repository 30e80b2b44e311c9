"""Tool calls of local models, in the formats that chat templates write."""

import json

import numpy as np
import pytest
import torch
import transformers
from tiny_models import byte_tokenizer

import tsreason
from tsreason.io.store.columns import make_dataset
from tsreason.llm.local.calls import learn_format
from tsreason.llm.local.text import Codec
from tsreason.llm.protocol import Reply, Request
from tsreason.options.evaluation import Tools
from tsreason.records import Channel, Item, Prompt, Series
from tsreason.records.targets.choice import Choice
from tsreason.runs.entrants.language.code_tool import code_of, declaration
from tsreason.runs.folder import load_run

TEMPLATE = (
    "{% if tools %}[tools]{{ tools[0].function.description[:15] }}{% endif %}"
    "{% for m in messages %}[{{ m.role }}]{{ m.content[-40:] }}"
    "{% for call in m.tool_calls or [] %}{% set f = call.function %}CALL{% endfor %}{{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}[assistant]{% endif %}"
)
EACH = "{% for name, value in f.arguments.items() %}BODY{% endfor %}"
CALLS = {
    "hermes": '<tool_call>\n{"name": "{{ f.name }}", "arguments": {{ f.arguments | tojson }}}\n</tool_call>',
    "llama": '{"name": "{{ f.name }}", "parameters": {{ f.arguments | tojson }}}',
    "mistral": "[TOOL_CALLS]{{ f.name }}[ARGS]{{ f.arguments | tojson }}",
    "xml": "<tool_call>\n<function={{ f.name }}>\n"
    + EACH.replace("BODY", "<parameter={{ name }}>\n{{ value }}\n</parameter>\n")
    + "</function>\n</tool_call>",
    "gemma": "<|tool_call>call:{{ f.name }}{{ '{' }}"
    + EACH.replace("BODY", '{{ name }}:<|"|>{{ value }}<|"|>')
    + "}<tool_call|>",
}
CODE = 'if data["a"].max() > 1:\n    print("high\\n", {1: 2})'
REQUEST = Request(Prompt.of("Look."), tools=(declaration(Tools()),))


def tokenizer_with(template):
    tokenizer = byte_tokenizer()
    tokenizer.chat_template = template
    return tokenizer


def format_of(call):
    return learn_format(Codec(tokenizer_with(TEMPLATE.replace("CALL", call)), None, False, None))


def written(call, code):
    function = {"name": "python", "arguments": {"code": code}}
    template = "{% set f = messages[0].function %}" + call
    return tokenizer_with(template).apply_chat_template([{"function": function}], tokenize=False)


@pytest.mark.parametrize("family", CALLS)
def test_a_call_is_read_back_in_the_format_of_the_models_template(family):
    calls = written(CALLS[family], CODE) + written(CALLS[family], "print(2)")
    reply = format_of(CALLS[family]).with_calls(Reply("ok", f"<think>Hm.</think>Let me look.\n{calls}"), REQUEST)
    assert (reply.text, list(map(code_of, reply.tool_calls))) == ("<think>Hm.</think>Let me look.", [CODE, "print(2)"])


@pytest.mark.parametrize("family", CALLS)
def test_an_answer_is_no_call_nor_is_a_call_that_was_only_thought_of(family):
    thought = f"<think>{written(CALLS[family], CODE)}</think>"
    for text in ("Answer: B", 'My python code: <code>x</code> gave {"answer": "B"}', thought + "B"):
        assert format_of(CALLS[family]).with_calls(Reply("ok", text), REQUEST) == Reply("ok", text)


def test_json_may_be_spaced_and_ordered_otherwise_and_a_garbled_call_is_still_a_call():
    hermes = format_of(CALLS["hermes"])
    loose = '<tool_call>{"arguments":{"code" :"a = 1\nprint(a)"},"name":"python"}</tool_call>'
    assert list(map(code_of, hermes.with_calls(Reply("ok", loose), REQUEST).tool_calls)) == ["a = 1\nprint(a)"]
    assert list(map(code_of, hermes.with_calls(Reply("ok", "<tool_call>print(1)"), REQUEST).tool_calls)) == [None]


def test_a_template_that_drops_tools_calls_or_results_has_no_tools():
    whole = TEMPLATE.replace("CALL", CALLS["hermes"])
    without_results = whole.replace("m in messages", "m in messages if m.role != 'tool'")
    for template in (TEMPLATE, whole.replace("{% if tools %}", "{% if false %}"), without_results):
        assert learn_format(Codec(tokenizer_with(template), None, False, None)) is None


def test_a_local_model_calls_the_tool_and_reads_its_result(tmp_path):
    """The model is taught two conversations that differ only in the tool's result."""
    tokenizer = tokenizer_with(TEMPLATE.replace("CALL", CALLS["mistral"]))
    ask = {"role": "user", "content": "Question: The first reading of the series?\nA. 3\nB. 7\nAnswer:"}
    call = {"function": {"name": "python", "arguments": {"code": "print(int(data.iloc[0, 0]))"}}}
    said, tools = {"role": "assistant", "content": "", "tool_calls": [call]}, [{"function": declaration(Tools())}]
    lessons = [
        [ask, said, {"role": "tool", "content": result}, {"role": "assistant", "content": letter}]
        for result, letter in (("3", "A"), ("7", "B"))
    ]
    texts = tokenizer.apply_chat_template(lessons, tools=tools, tokenize=False)
    tokens = torch.tensor(tokenizer(texts, add_special_tokens=False).input_ids)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), eos_token_id=tokenizer.eos_token_id, **sizes)
    network = transformers.LlamaForCausalLM(config)
    optimiser = torch.optim.Adam(network.parameters(), 5e-3)
    for _ in range(150):
        output = network(tokens, labels=tokens)
        optimiser.zero_grad()
        (output.loss + 0.1 * torch.nn.functional.cross_entropy(output.logits[:, -3], tokens[:, -2])).backward()
        optimiser.step()
    network.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    series = [Series(str(first), (Channel(np.array([first, 5.0])),)) for first in (3, 7)]
    items = [
        Item(one.id, "qa", "k", "s", (one.id,), Choice(("3", "7"), at), question="The first reading of the series?")
        for at, one in enumerate(series)
    ]
    data, options = make_dataset("two", series, items), {"conditions": ["series"], "max_tokens": 99}
    tsreason.evaluate(f"hf:{tmp_path / 'model'}", data, tmp_path / "run", tools="python", **options)
    answers = load_run(tmp_path / "run").answers
    assert [(one.turns[0].results, one.reply) for one in answers] == [(("3",), "A"), (("7",), "B")]
    assert json.loads(answers[0].turns[0].calls[0].arguments) == call["function"]["arguments"]
