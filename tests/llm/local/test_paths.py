"""Every kind of architecture, tiny and random, gives the logits of plain transformers on the path chosen for it."""

from dataclasses import dataclass, field, replace

import numpy as np
import pytest
import torch
import transformers

from tsreason.llm.local import forked, onednn, packed
from tsreason.llm.local.jobs import Images, Job
from tsreason.llm.local.paths import choose_engine

TINY = {
    "vocab_size": 96,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.2,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
WINDOW = {"sliding_window": 40, "head_dim": 8}  # wider than the trial, narrower than the prompts
LINEAR = {"linear_num_key_heads": 2, "linear_num_value_heads": 2, "linear_key_head_dim": 8, "linear_value_head_dim": 8}
LATENT = {"kv_lora_rank": 8, "q_lora_rank": 8, "qk_rope_head_dim": 4, "qk_nope_head_dim": 8, "v_head_dim": 6}
LONGROPE = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [3.0] * 4, "rope_theta": 1e4}
ARCHITECTURES = {
    "llama": ("packed", {}),
    "qwen3": ("packed", {"head_dim": 16}),
    "mixtral": ("packed", {"num_local_experts": 4}),
    "deepseek_v3": ("packed", LATENT | {"num_key_value_heads": 4, "first_k_dense_replace": 2}),
    "mistral": ("forked", WINDOW),
    "gemma2": ("forked", WINDOW),
    "gpt_oss": ("forked", WINDOW | {"num_local_experts": 4}),
    "bloom": ("forked", {}),
    "lfm2": ("forked", {"layer_types": ["conv", "full_attention"]}),
    "qwen3_5_text": ("forked", LINEAR | {"layer_types": ["linear_attention", "full_attention"], "head_dim": 16}),
    "mamba": (None, {}),
    "rwkv": (None, {}),
    "phi3": ("alone", {"rope_parameters": LONGROPE, "original_max_position_embeddings": 70}),
}


@dataclass(eq=False, kw_only=True)
class Recording(Job):
    """Writes a fixed text and keeps the logits that it was shown."""

    script: list
    seen: list = field(default_factory=list)

    def step(self, logits):
        self.seen.append(logits.clone())
        return self.script[len(self.seen) - 1] if len(self.seen) <= len(self.script) else None


def tiny(kind, **settings):
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.for_model(kind, **TINY | settings))
    onednn.speed_up(model)
    return model.eval()


def questions(rng, most_written, series=3, length=50, head=(), images=None):
    """Prompts with common instructions and series. Some are equal, and some are the start of another."""

    def draw(count):
        return rng.integers(3, 80, count).tolist()

    instructions, jobs = [*head, *draw(7)], []
    for _ in range(series):
        prefix = instructions + draw(length + rng.integers(5))
        endings = [draw(rng.integers(1, 9)) for _ in range(2)]
        for ending in [*endings, endings[0], [], endings[1] + draw(3)]:
            script = draw(rng.integers(most_written + 1))
            jobs.append(Recording(np.array(prefix + ending), len(script) + 1, images, script=script))
    return jobs


def settled(jobs):
    """As labels are: what each job will feed is known from the start."""
    return [replace(job, ahead=tuple(job.script), seen=[]) for job in jobs]


def assert_plain(model, engine, jobs, batch_tokens, extra=lambda tokens: {}):
    finished = list(engine.run(jobs, batch_tokens))
    assert sorted(map(id, finished)) == sorted(map(id, jobs))
    for job in jobs:
        tokens = torch.tensor([[*job.tokens, *job.script]])
        with torch.no_grad():
            expected = model(input_ids=tokens, use_cache=False, **extra(tokens)).logits[0, len(job.tokens) - 1 :]
        torch.testing.assert_close(torch.stack(job.seen), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_each_architecture_takes_a_path_that_gives_its_plain_logits(kind):
    path, settings = ARCHITECTURES[kind]
    model, rng = tiny(kind, **settings), np.random.default_rng(0)
    engine = choose_engine(model, rng.integers(3, 80, 20))
    assert engine.name == path or (path is None and engine.name != "packed")
    assert_plain(model, engine, questions(rng, 0, series=2), 1000)
    if kind != "phi3":  # whose own cached and uncached logits differ where a text grows past the short context
        assert_plain(model, engine, questions(rng, 4, series=1), 1000)
    assert_plain(model, engine, settled(questions(rng, 6, series=1)), 1000)


@pytest.mark.parametrize("with_onednn", [True, False])
@pytest.mark.parametrize("batch_tokens", [150, 700, 10_000])
def test_packed_logits_do_not_depend_on_how_the_work_is_cut(batch_tokens, with_onednn, monkeypatch):
    monkeypatch.setattr(packed, "LIKELY_STEPS", 2)
    if not with_onednn:  # the attention that GPUs and other processors run
        monkeypatch.setattr(onednn, "suits", lambda tensor: False)
    model, rng = tiny("llama"), np.random.default_rng(batch_tokens)
    jobs = questions(rng, 0, length=290) + questions(rng, 12, series=2, length=290) + questions(rng, 12, length=9)
    assert_plain(model, choose_engine(model, rng.integers(3, 80, 20)), jobs + settled(jobs), batch_tokens)


@pytest.mark.parametrize("with_onednn", [True, False])
def test_replies_with_a_high_limit_share_a_batch_and_those_that_outgrow_it_go_on(with_onednn, monkeypatch):
    monkeypatch.setattr(packed, "LIKELY_STEPS", 8)
    if not with_onednn:
        monkeypatch.setattr(onednn, "suits", lambda tensor: False)
    model, rng = tiny("llama"), np.random.default_rng(0)
    engine, passes = choose_engine(model, rng.integers(3, 80, 20)), []
    prompt = rng.integers(3, 80, 48)
    jobs = [Recording(prompt, 4096, script=rng.integers(3, 80, count).tolist()) for count in (3, 5, 20, 120)]
    model.get_input_embeddings().register_forward_hook(lambda module, inputs, output: passes.append(inputs[0].numel()))
    assert_plain(model, engine, jobs, 400)
    assert passes[:2] == [48, 4]
    assert max(passes[: -len(jobs)]) > 48 + 20  # the longest was read again, with what it had written


def test_many_samples_of_a_prompt_get_their_own_logits_as_others_end():
    model, rng = tiny("llama"), np.random.default_rng(0)
    prompts = [rng.integers(3, 80, length) for length in (300, 320)]
    scripts = [rng.integers(3, 80, rng.integers(70)).tolist() for _ in range(17)]
    jobs = [Recording(prompt, len(script) + 1, script=script) for prompt in prompts for script in scripts]
    assert_plain(model, choose_engine(model, rng.integers(3, 80, 20)), jobs, 10_000)


@pytest.mark.parametrize("kind", ["llama", "qwen3", "mixtral"])
def test_weights_that_are_laid_out_anew_give_the_logits_of_the_usual_ones(kind, monkeypatch):
    tokens, fast = torch.arange(5, 25)[None], tiny(kind, **ARCHITECTURES[kind][1])
    monkeypatch.setattr(onednn, "suits", lambda tensor: False)
    usual = tiny(kind, **ARCHITECTURES[kind][1])
    with torch.no_grad():
        torch.testing.assert_close(fast(tokens).logits, usual(tokens).logits, atol=1e-4, rtol=0)
    assert fast.get_memory_footprint() == usual.get_memory_footprint()


@pytest.mark.parametrize("most_logits", [7, 512])
@pytest.mark.parametrize("series", [0, 2])
@pytest.mark.parametrize("kind", ["llama", "mistral"])
def test_long_labels_are_read_in_few_passes_that_each_hold_few_logits(kind, series, most_logits, monkeypatch):
    for module in (packed, forked):
        monkeypatch.setattr(module, "MOST_LOGITS", most_logits)
    model, rng = tiny(kind, **ARCHITECTURES[kind][1]), np.random.default_rng(0)
    engine, held = choose_engine(model, rng.integers(3, 80, 20)), []
    prompt, label = rng.integers(3, 80, 30), rng.integers(3, 80, 40).tolist()
    labels = [label, label[:20], [*label[:9], 5, 6], []]
    jobs = settled(questions(rng, 40, series) + [Recording(prompt, len(one) + 1, script=one) for one in labels])
    with model.register_forward_hook(lambda module, inputs, output: held.append(output.logits[..., 0].numel())):
        list(engine.run(settled(jobs), 1000))
    assert max(held) <= most_logits
    assert len(held) < 20 or most_logits == 7
    assert_plain(model, engine, jobs, 1000)


@pytest.mark.parametrize("kind", ["llama", "mistral"])
def test_a_series_is_read_once_for_all_its_questions(kind):
    model, rng = tiny(kind, **ARCHITECTURES[kind][1]), np.random.default_rng(0)
    engine = choose_engine(model, rng.integers(3, 80, 20))
    read = []
    model.get_input_embeddings().register_forward_hook(lambda module, inputs, output: read.append(inputs[0].numel()))
    list(engine.run(questions(rng, 0, series=3, length=400), 4000))
    assert 3 * 400 < sum(read) < 3 * 480


@pytest.mark.parametrize(("batch_tokens", "widest"), [(100_000, 1024), (300, 300)])
def test_a_long_series_is_read_in_parts_with_the_same_logits(batch_tokens, widest):
    model, rng = tiny("gpt_oss", **ARCHITECTURES["gpt_oss"][1]), np.random.default_rng(0)
    assert model.config._attn_implementation == "eager"
    engine, widths = choose_engine(model, rng.integers(3, 80, 20)), []
    model.register_forward_pre_hook(
        lambda _, args, inputs: widths.append(inputs["input_ids"].shape[1]) if inputs["use_cache"] else None,
        with_kwargs=True,
    )
    assert_plain(model, engine, questions(rng, 2, series=1, length=1300)[:2], batch_tokens)
    assert max(widths) == widest


def test_a_path_that_writes_rightly_but_reads_wrongly_is_not_taken():
    model = tiny("llama")

    def first_columns(_, args, inputs):
        if "tree_memory" in inputs:
            return args, inputs | {"logits_to_keep": list(range(len(inputs["logits_to_keep"])))}

    model.register_forward_pre_hook(first_columns, with_kwargs=True)
    assert choose_engine(model, np.random.default_rng(0).integers(3, 80, 20)).name == "forked"


def test_labels_are_not_read_at_once_by_a_model_that_would_see_them_coming():
    model, rng = tiny("llama"), np.random.default_rng(0)
    model.model.embed_tokens.register_forward_hook(lambda module, inputs, output: output + output[:, -1:])
    job = Recording(rng.integers(3, 80, 20), 3, ahead=(5, 6), script=[5, 6])
    list(choose_engine(model, rng.integers(3, 80, 20)).run([job], 1000))
    with torch.no_grad():
        torch.testing.assert_close(job.seen[0], model(torch.from_numpy(job.tokens)[None]).logits[0, -1])


def test_a_model_whose_config_hides_that_it_ignores_positions_is_not_packed():
    model = tiny("llama")
    model.model.register_forward_pre_hook(
        lambda _, args, inputs: (args, inputs | {"position_ids": None}), with_kwargs=True
    )
    assert choose_engine(model, np.random.default_rng(0).integers(3, 80, 20)).name == "forked"


def gemma3():
    """Its image tokens see each other both ways."""
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.Gemma3Config(
        text_config=TINY | WINDOW,
        vision_config=vision | {"image_size": 16, "patch_size": 4},
        mm_tokens_per_image=4,
        image_token_index=90,
    )
    return config, {"pixel_values": torch.randn(1, 3, 16, 16)}, "token_type_ids"


def qwen2_vl():
    """It gives image tokens positions in three dimensions, and shifts those of the text after them."""
    config = transformers.Qwen2VLConfig(
        text_config=TINY | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 1, 1], "rope_theta": 1e4}},
        vision_config={"depth": 1, "embed_dim": 16, "hidden_size": 32, "num_heads": 2, "patch_size": 4},
        image_token_id=90,
    )
    inputs = {"pixel_values": torch.randn(16, 96), "image_grid_thw": torch.tensor([[1, 4, 4]])}
    return config, inputs, "mm_token_type_ids"


@pytest.mark.parametrize("build", [gemma3, qwen2_vl])
def test_an_image_is_shared_by_its_questions_whatever_the_model_does_with_it(build):
    torch.manual_seed(0)
    config, inputs, mark = build()
    model = transformers.AutoModelForImageTextToText.from_config(config).eval()
    head, rng = [1, 89, 90, 90, 90, 90, 91], np.random.default_rng(0)
    images = Images(inputs, {mark: (torch.tensor([head]) == 90).long()}, len(head))
    engine = choose_engine(model, np.array([*head, *range(10, 30)]), images)
    assert engine.name == "forked"
    jobs = questions(rng, 3, series=1, head=head, images=images)
    assert_plain(model, engine, jobs, 1000, lambda tokens: inputs | {mark: (tokens == 90).long()})
    assert_plain(model, engine, settled(jobs), 1000, lambda tokens: inputs | {mark: (tokens == 90).long()})
    # A batch that is smaller than the image does not cut it in two.
    jobs = questions(rng, 0, series=1, head=head, images=images)[:1]
    assert_plain(model, engine, jobs, 4, lambda tokens: inputs | {mark: (tokens == 90).long()})
    # Nothing of the image is left behind for a prompt without one.
    assert_plain(model, engine, questions(rng, 3, series=1), 1000)
