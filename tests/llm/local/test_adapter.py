"""A LoRA adapter scores as it does through peft, and is known together with its base."""

import json
import shutil

import numpy as np
import peft
import pytest
import torch
import transformers
from architectures import SCORED, compare, plain_scores
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from tiny_models import byte_tokenizer, load, save_tiny

from tsreason.errors import InputError

TEMPLATE = "{% for message in messages %}<{{ message.role }}>{{ message.content }}{% endfor %}<assistant>"


def save_adapter(base, folder, rows=None, **settings):
    """Returns peft's own model. Its adapter is random, where an untrained one would change nothing."""
    network = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    torch.manual_seed(0)
    if rows:
        network.resize_token_embeddings(rows)
    settings = {"target_modules": ["q_proj", "v_proj", "up_proj"], "init_lora_weights": False} | settings
    adapted = peft.get_peft_model(network, peft.LoraConfig(task_type="CAUSAL_LM", r=4, **settings)).eval()
    adapted.save_pretrained(folder, save_embedding_layers=bool(rows))
    return adapted


@pytest.fixture
def base(tmp_path):
    save_tiny("llama", tmp_path / "base")
    return tmp_path / "base"


@pytest.fixture
def adapter(base, tmp_path):
    save_adapter(base, tmp_path / "adapter")
    return tmp_path / "adapter"


def scores(name, **options):
    return next(load(str(name), device="cpu", **options).ask(SCORED[:1]))[1].logprobs


def edit_settings(adapter, **changes):
    path = adapter / "adapter_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_an_adapter_changes_a_real_models_scores_to_those_of_peft(tmp_path):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    adapted, model = save_adapter(name, tmp_path, lora_alpha=1), load(str(tmp_path), device="cpu")
    ((_, reply),) = model.ask(SCORED[:1])
    assert reply.logprobs == pytest.approx(plain_scores(model, adapted, SCORED[0]), abs=1e-4)
    with adapted.disable_adapter():
        assert np.abs(np.subtract(reply.logprobs, plain_scores(model, adapted, SCORED[0]))).max() > 0.05
    assert model.engine.name == "packed"
    assert model.identity()["base_revision"] == load(name).identity()["revision"]


@pytest.mark.filterwarnings("ignore::UserWarning:peft")
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("llama", {"use_dora": True}),
        ("llama", {"rows": 336, "modules_to_save": ["embed_tokens", "lm_head"]}),  # with added tokens
        ("gemma2", {"target_modules": ["q_proj", "lm_head"]}),  # whose head is also its table of embeddings
        ("qwen3_5", {}),  # a vision model, trained as a text model
    ],
)
def test_each_sort_of_lora_answers_as_it_does_in_peft(kind, settings, tmp_path):
    save_tiny(kind, tmp_path / "base")
    adapted = save_adapter(tmp_path / "base", tmp_path / "adapter", **settings)
    assert compare(tmp_path / "adapter", adapted)[1] < 1e-4
    assert scores(tmp_path / "adapter", dtype="bfloat16") == pytest.approx(scores(tmp_path / "adapter"), abs=0.3)


def test_identity_changes_with_the_adapter_and_with_its_base(adapter, base):
    seen = [load(str(adapter)).identity()]
    for file in (adapter / "adapter_model.safetensors", base / "model.safetensors"):
        save_file({name: weight + 1 for name, weight in load_file(file).items()}, file)
        identity = load(str(adapter)).identity()
        assert identity not in seen
        seen.append(identity)


def test_an_adapters_own_template_and_tokenizer_come_before_its_bases(adapter):
    def text_and_length():
        codec = load(str(adapter)).codec
        return codec.text(SCORED[0]), len(codec.encode(SCORED[:1])[0][0])

    assert text_and_length()[0] == SCORED[0].prompt.text
    (adapter / "chat_template.jinja").write_text(TEMPLATE)
    text, length = text_and_length()
    assert text == f"<user>{SCORED[0].prompt.text}<assistant>"
    tokenizer = byte_tokenizer()
    tokenizer.add_tokens(["<user>"])
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(adapter)
    assert text_and_length() == (text, length - len("<user>") + 1)


def test_a_downloaded_adapter_runs_by_its_hub_id(adapter, tmp_path, monkeypatch):
    commit, downloaded = "a" * 40, tmp_path / "hub" / "models--lab--tuned"
    shutil.copytree(adapter, downloaded / "snapshots" / commit)
    (downloaded / "refs").mkdir()
    (downloaded / "refs" / "main").write_text(commit)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert load("lab/tuned").identity()["revision"] == commit
    assert scores("lab/tuned") == scores(adapter)


def rename_weights(adapter):
    file = adapter / "adapter_model.safetensors"
    save_file({name.replace("layers.1", "blocks.1"): weight for name, weight in load_file(file).items()}, file)


DAMAGE = {
    "not a JSON object": lambda adapter: (adapter / "adapter_config.json").write_text("{"),
    "no base_model_name_or_path": lambda adapter: edit_settings(adapter, base_model_name_or_path=None),
    "adapter for /moved/away.*no such folder": lambda at: edit_settings(at, base_model_name_or_path="/moved/away"),
    "is an adapter too": lambda adapter: edit_settings(adapter, base_model_name_or_path=str(adapter)),
    "kind PROMPT_TUNING": lambda adapter: edit_settings(adapter, peft_type="PROMPT_TUNING"),
    "kind activated LoRA": lambda adapter: edit_settings(adapter, alora_invocation_tokens=[5, 6]),
    "no adapter_model.safetensors": lambda adapter: (adapter / "adapter_model.safetensors").unlink(),
    "no place for weights": rename_weights,
    "lack weights": lambda adapter: edit_settings(adapter, target_modules=["q_proj", "k_proj", "v_proj", "up_proj"]),
    "size mismatch": lambda adapter: edit_settings(adapter, r=8),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_an_adapter_that_cannot_be_run_in_full_gets_one_clear_line(adapter, message):
    DAMAGE[message](adapter)
    with pytest.raises(InputError, match=message) as caught:
        scores(adapter)
    assert "\n" not in str(caught.value)
