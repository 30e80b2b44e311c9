"""Every config of transformers is sized, and the awkward ones run from a folder. benchmarks/ tries them all."""

from contextlib import suppress

import architectures
import pytest
import transformers
from tiny_models import load, save_tiny

from tsreason.errors import InputError
from tsreason.llm.local import hardware


def test_every_causal_config_gets_a_size_for_its_batches():
    configs = []
    for kind in architectures.KINDS:
        with suppress(Exception):  # a few have no defaults that transformers itself accepts, or need timm
            configs.append(transformers.CONFIG_MAPPING[kind]())
    assert len(configs) > 0.9 * len(architectures.KINDS)
    for config in configs:
        assert 100 < hardware.cached_numbers(config) < 2**23, config.model_type


def test_layers_with_heads_of_different_sizes_are_each_counted():
    layers = ["sliding_attention"] * 3 + ["full_attention"]
    sizes = {"num_key_value_heads": 2, "head_dim": 10, "global_head_dim": 50}
    config = transformers.Gemma4Config(text_config={"num_hidden_layers": 4, "layer_types": layers, **sizes})
    assert hardware.cached_numbers(config) == 2 * 2 * (3 * 10 + 50)


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("gemma4", "forked"),
        ("gemma4_text", "forked"),
        ("video_llama_3", "packed"),  # returns the logits of every token, whichever are asked for
        ("prophetnet", "alone"),  # an encoder-decoder whose cache changes its logits
    ],
)
def test_an_awkward_architecture_answers_as_a_plain_forward_pass_does(kind, path, tmp_path):
    plain = save_tiny(kind, tmp_path)
    assert architectures.compare(tmp_path, plain) == (path, pytest.approx(0, abs=1e-4))
    assert next(load(str(tmp_path), device="cpu").ask(architectures.SCORED))[1].status == "ok"  # in default batches


@pytest.mark.parametrize("kind", ["kosmos-2", "pix2struct"])
def test_a_model_that_needs_more_than_text_gets_one_clear_line(kind, tmp_path):
    save_tiny(kind, tmp_path)
    with pytest.raises(InputError, match=rf"is a {kind} model, and transformers cannot run it on text alone: .*\Z"):
        list(load(str(tmp_path), device="cpu").ask(architectures.SCORED))
