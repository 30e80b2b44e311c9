"""Loading from a folder, refusing what cannot be loaded, and surviving a shortage of memory."""

import hashlib
import json
import os
import shutil
import tomllib
from pathlib import Path

import pytest
import torch
import transformers
from huggingface_hub import constants
from packaging.requirements import Requirement
from safetensors.torch import load_file, save_file
from tiny_models import load

from tsreason.errors import InputError, RunError
from tsreason.llm.local import hardware
from tsreason.llm.protocol import Request
from tsreason.records import Prompt
from tsreason.runs import version1

REQUESTS = [
    Request(Prompt.of(f"Series {series}: " + "1, 2, 3, " * 10, question), **how)
    for series in "XYZ"
    for question in ("Peak?", "Trend?")
    for how in ({"labels": ("A", "B")}, {"max_tokens": 4, "temperature": 1.0})
]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A tiny random sliding-window model."""
    folder = tmp_path_factory.mktemp("model")
    tokenizer = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    tokenizer.train_new_from_iterator(["Series, Peak? Trend?"], 300).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_key_value_heads": 1}
    config = transformers.MistralConfig(
        vocab_size=300, num_hidden_layers=2, sliding_window=48, initializer_range=0.3, **sizes
    )
    transformers.MistralForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for place, reply in expected.items():
        assert (found[place].status, found[place].text) == (reply.status, reply.text)
        assert found[place].logprobs == pytest.approx(reply.logprobs, abs=1e-4)


def test_a_sliding_window_model_answers_alike_together_and_one_at_a_time(saved):
    model = load(f"hf:{saved}", device="cpu")
    alone = {place: next(model.ask([request]))[1] for place, request in enumerate(REQUESTS)}
    assert_same(dict(model.ask(REQUESTS)), alone)
    assert model.engine.name == "forked"


def test_identity_changes_with_the_weights_and_the_dtype(folder):
    before = load(str(folder)).identity()
    assert load(str(folder)).identity() == before != load(str(folder), dtype="fp16").identity()
    weights = load_file(folder / "model.safetensors")
    save_file({name: weight + 1 for name, weight in weights.items()}, folder / "model.safetensors")
    assert load(str(folder)).identity() != before


def test_a_folder_is_known_by_its_content_and_not_by_its_dates(folder):
    before, weights = load(str(folder)).identity(), folder / "model.safetensors"
    os.utime(weights, (0, 0))
    (folder / "README.md").write_text("Trained in May.")
    assert load(str(folder)).identity() == before
    content = weights.read_bytes()
    weights.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    os.utime(weights, (0, 0))
    assert load(str(folder)).identity() != before


def test_an_identity_of_sizes_and_dates_holds_while_the_folder_is_untouched(folder):
    today = load(str(folder)).identity()
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir())
    stored = today | {"revision": hashlib.sha256(repr(files).encode()).hexdigest()[:16]}
    assert version1.settings(stored) == today != stored
    edit_config(folder, sliding_window=9)
    assert version1.settings(stored) == stored


@pytest.mark.parametrize(
    ("window", "error"),
    [
        (48, torch.OutOfMemoryError("CUDA out of memory.")),
        (None, torch.OutOfMemoryError("CUDA out of memory.")),
        (None, RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`")),
        (48, RuntimeError("Invalid buffer size: 18.63 GB")),
    ],
)
def test_running_out_of_memory_shrinks_batches_and_fails_only_what_cannot_fit(folder, window, error):
    edit_config(folder, sliding_window=window)
    model = load(str(folder), device="cpu")
    expected = dict(model.ask(REQUESTS))
    huge = Request(Prompt.of("#" * 900, ""), ("A", "B"))
    mark = model.codec.tokenizer.convert_tokens_to_ids("#")
    refused = []

    def scarce(module, inputs):
        if inputs[0].numel() > 250 or mark in inputs[0]:
            refused.append(inputs[0].numel())
            raise error

    model.network.get_input_embeddings().register_forward_pre_hook(scarce)
    answers = list(model.ask([*REQUESTS, huge]))
    found = dict(answers)
    assert len(answers) == len(found)
    assert found.pop(len(REQUESTS)).status == "failed"
    assert_same(found, expected)
    assert len(refused) > 1


def test_another_error_of_the_device_is_not_taken_for_a_lack_of_memory(saved):
    model = load(str(saved), device="cpu")
    list(model.ask(REQUESTS[:1]))

    def broken(module, inputs):
        raise RuntimeError("CUDA error: CUBLAS_STATUS_EXECUTION_FAILED")

    model.network.get_input_embeddings().register_forward_pre_hook(broken)
    with pytest.raises(RuntimeError, match="EXECUTION_FAILED"):
        list(model.ask(REQUESTS[:1]))


@pytest.mark.parametrize("window", [48, None])
def test_letters_that_bfloat16_would_round_to_a_tie_are_told_apart(folder, window):
    """Every state is all ones, so A's logit is 16 and B's is 16 + 1/128."""
    edit_config(folder, sliding_window=window)
    letters = transformers.AutoTokenizer.from_pretrained(folder).convert_tokens_to_ids(["A", "B"])
    weights = {name: torch.zeros_like(weight) for name, weight in load_file(folder / "model.safetensors").items()}
    weights["model.embed_tokens.weight"][:] = weights["model.norm.weight"][:] = weights["lm_head.weight"][letters] = 1
    weights["lm_head.weight"][letters[1], 0] += 1 / 128
    save_file(weights, folder / "model.safetensors")
    ((_, reply),) = load(str(folder), device="cpu", dtype="bfloat16").ask(REQUESTS[:1])
    assert reply.logprobs[1] - reply.logprobs[0] == pytest.approx(1 / 128, abs=1e-5)


def test_output_that_is_not_finite_is_a_failure_and_no_answer(folder):
    weights = load_file(folder / "model.safetensors")
    weights["model.norm.weight"][0] = torch.nan
    save_file(weights, folder / "model.safetensors")
    assert {reply.status for _, reply in load(str(folder)).ask(REQUESTS[:2])} == {"failed"}


def test_a_models_own_code_runs_only_on_request(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path / "modules"))
    ran = tmp_path / "ran"
    (folder / "own.py").write_text(
        f"import pathlib, transformers\npathlib.Path({str(ran)!r}).touch()\n"
        "class Config(transformers.MistralConfig):\n    model_type = 'own'\n"
        "class Model(transformers.MistralForCausalLM):\n    config_class = Config\n"
    )
    edit_config(folder, model_type="own", auto_map={"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"})
    with pytest.raises(InputError, match="--trust-remote-code"):
        load(str(folder))
    assert not ran.exists()
    assert next(load(str(folder), trust_remote_code=True).ask(REQUESTS[:1]))[1].status == "ok"
    assert ran.exists()


def drop_a_weight(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["model.layers.1.mlp.up_proj.weight"]
    save_file(weights, folder / "model.safetensors")


DAMAGE = {
    "no config.json": lambda folder: (folder / "config.json").unlink(),
    "not a valid JSON": lambda folder: (folder / "config.json").write_text("{"),
    "does not write text": lambda folder: edit_config(folder, model_type="bert"),
    "a token at a time": lambda folder: (folder / "config.json").write_text('{"model_type": "diffusion_gemma"}'),
    "expected int": lambda folder: edit_config(folder, hidden_size="wide"),
    "does not recognize": lambda folder: edit_config(folder, model_type="tomorrow"),
    "tokenizer": lambda folder: [path.unlink() for path in folder.glob("tokenizer*")],
    "no file named model.safetensors": lambda folder: (folder / "model.safetensors").unlink(),
    "header": lambda folder: (folder / "model.safetensors").write_bytes(b"half a download"),
    "lack weights": drop_a_weight,
    "shapes": lambda folder: edit_config(folder, intermediate_size=24),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_model_gets_one_clear_line(folder, message):
    DAMAGE[message](folder)
    with pytest.raises(InputError, match=message) as caught:
        list(load(str(folder)).ask(REQUESTS[:1]))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"dtype": "int4"}, "Unknown dtype"), ({"device": "cuda:99"}, "no device"), ({"batch_tokens": 0}, "1 or more")],
)
def test_a_wrong_option_gets_one_clear_line(saved, options, message):
    with pytest.raises(InputError, match=message):
        load(str(saved), **options)


@pytest.mark.parametrize("name", ["./no/such/folder", "HuggingFaceTB/no-such-model"])
def test_an_unknown_model_gets_one_clear_line(name):
    with pytest.raises(InputError, match=f"Unknown model hf:{name}"):
        load(name)


def test_an_unreachable_hub_is_not_blamed_on_the_name(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(RunError, match="hub cannot be reached"):
        load("HuggingFaceTB/no-such-model")


def test_each_launched_process_takes_its_own_gpu_and_a_lone_one_takes_them_all(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    assert [hardware.choose_device(wanted) for wanted in (None, "cuda", "cuda:2")] == ["auto", "cuda:0", "cuda:2"]
    monkeypatch.setenv("WORLD_SIZE", "8")
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert [hardware.choose_device(wanted) for wanted in (None, "auto", "cpu")] == ["cuda:3", "cuda:3", "cpu"]


def test_no_torch_with_wrong_attention_on_apple_silicon_can_be_installed():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (allowed,) = [one.specifier for one in map(Requirement, project["dependencies"]) if one.name == "torch"]
    assert list(allowed.filter(["2.9.1", "2.11.0", "2.12.1", "2.13.0"])) == ["2.13.0"]
