"""Any architecture of transformers as a tiny random model in a folder, made by shrinking its default config."""

import inspect

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from tsreason.llm import local
from tsreason.options.evaluation import Backend

MOST_WEIGHTS = 100_000_000
VOCABULARY = 320  # the 256 bytes, then special tokens
# The size that a setting is cut to, with the names that it goes by. Windows are wider than tsreason's trial prompt.
SIZES = {
    VOCABULARY: "vocab_size vocab_size_per_layer_input decoder_vocab_size unpadded_vocab_size",
    80: "sliding_window sliding_window_size attention_chunk_size window_size attention_window_size index_topk",
    64: "hidden_size d_model n_embd embed_dim emb_dim embedding_size embedding_dim out_hidden_size word_embed_proj_dim "
    "attention_hidden_size projection_dim lru_width text_hidden_size hidden_size_global "
    "adapter_in_dim adapter_out_dim codebook_dim ple_embed_dim "
    "encoder_hash_byte_group_vocab cross_attention_hidden_size backbone_hidden_size",
    32: "intermediate_size moe_intermediate_size shared_expert_intermediate_size shared_intermediate_size ffn_dim "
    "intermediate_size_mlp ffn_hidden_size expert_ffn_hidden_size decoder_ffn_dim encoder_ffn_dim d_ff dff n_inner "
    "d_inner dim_ff mlp_dim dense_intermediate_size moe_shared_expert_intermediate_size global_head_dim "
    "shared_experts_intermediate_size mlp_only_intermediate_size",
    16: "head_dim d_kv d_head dim_head kv_channels v_head_dim kv_lora_rank q_lora_rank o_lora_rank index_head_dim "
    "linear_key_head_dim linear_value_head_dim linear_head_dim swa_head_dim hidden_size_per_layer_input "
    "mamba_d_state mamba_chunk_size ssm_state_size state_size chunk_size",
    8: "qk_rope_head_dim qk_nope_head_dim rotary_dim num_experts num_local_experts n_routed_experts moe_num_experts",
    4: "num_attention_heads num_heads n_head n_heads decoder_attention_heads encoder_attention_heads "
    "linear_num_key_heads linear_num_value_heads linear_num_heads swa_num_attention_heads",
    2: "swa_num_key_value_heads num_experts_per_tok moe_topk moe_k num_experts_per_token",
    1: "n_group topk_group",
}
SIZE_OF = {name: size for size, names in SIZES.items() for name in names.split()}
DEPTHS = ("num_hidden_layers", "n_layer", "n_layers", "num_layers", "decoder_layers", "encoder_layers", "depth")
ROPE = {"rope_type": "default", "rope_theta": 1e4}
HEAD = {"head_dim": 16}
EXPERTS = {"n_routed_experts": 8, "n_shared_experts": 1, "num_experts_per_tok": 2}
MROPE = {"rope_parameters": ROPE | {"mrope_section": [2, 3, 3], "partial_rotary_factor": 1.0}}
COMPASS = {"rope_parameters": {"full_attention": ROPE | {"mrope_section": [3, 3, 2]}}}
INDEXER = {
    "indexer_n_heads": 32,
    "indexer_kv_heads": 1,
    "indexer_head_dim": 16,
    "indexer_budget": 80,
    "indexer_compress_ratio": 4,
}
IMAGE_WORDS = {"vocabulary_map": {"<image>": 300, "<|extra_200|>": 301}}
MAMBA_HEADS = {"mamba_n_heads": 8, "mamba_d_head": 16}
# What the shrinking gets wrong for a config, or its defaults leave out. These apply inside other configs too.
SPECIAL = {
    "bamba": MAMBA_HEADS | {"attn_layer_indices": [1]},
    "chameleon": IMAGE_WORDS,
    "chameleon_vqgan": {"base_channels": 32},
    "cohere_compass_text": COMPASS,
    "dbrx": {
        "n_heads": 4,
        "attn_config": {"rope_theta": 1e4, "clip_qkv": 8.0},
        "ffn_config": {"hidden_size": 64, "ffn_hidden_size": 64},
    },
    "deepseek_ocr2_text": {"mlp_layer_types": ["dense"] * 3},
    "deepseek_v2": EXPERTS,
    "diffusion_gemma_text": {"num_experts": 4, "top_k_experts": 2, "moe_intermediate_size": 32},
    "dots1": EXPERTS,
    "emu3": IMAGE_WORDS,
    "emu3_vqgan": {"base_channels": 32},
    "ernie4_5_vl_moe_text": {"rope_parameters": ROPE | {"mrope_section": [3, 3, 2]}},
    "gemma3n_text": {"num_kv_shared_layers": 0, "intermediate_size": 32},
    "glm4v_moe_text": MROPE,
    "glm4v_text": MROPE,
    "granitemoehybrid": MAMBA_HEADS | {"layer_types": ["linear_attention", "full_attention", "linear_attention"]},
    "hunyuan_v1_dense": HEAD,
    "hunyuan_v1_moe": HEAD,
    "hunyuan_vl_text": HEAD | {"rope_parameters": ROPE | {"mrope_section": [2, 2, 2, 2]}},
    "jamba": {"attn_layer_offset": 1},
    "janus_vqgan": {"base_channels": 32},
    "kolibri1_1": {"index_num_heads": 2},
    "lfm2_moe": {"layer_types": ["conv", "full_attention", "conv"]},
    "mamba2": {"num_heads": 8, "n_groups": 1},
    "ministral": HEAD,
    "moshi": {"sliding_window": 3000},  # as wide as its context; only its cache applies a narrower one
    "qwen4_exp_text": INDEXER,
    "reformer": {"is_decoder": True, "axial_pos_embds_dim": [16, 48], "attn_layers": ["local", "local"]},
    "step3p5": {"sliding_window": 80},
    "zamba": {"attention_hidden_size": 128, "attention_head_dim": 32},
}


class NotShrunk(Exception):
    """transformers itself could not build the shrunken model."""


def shrunk(config, keep_depth, keep_heads):
    """The settings that make this config tiny."""
    stated, accepted = config.to_dict(), inspect.signature(type(config)).parameters
    settings = {}
    for name, value in stated.items():
        if name in config.sub_configs and isinstance(value, dict):
            settings[name] = shrunk(getattr(config, name), keep_depth, keep_heads)
            settings[name] |= {"model_type": value["model_type"]} if value.get("model_type") else {}
        elif type(value) is int and name in SIZE_OF and name in accepted:
            settings[name] = min(value, SIZE_OF[name])
        elif type(value) is int and name.endswith(("token_id", "token_index")) and value >= VOCABULARY:
            settings[name] = 260 + len(settings) % 60
    if "num_key_value_heads" in stated:
        shares_keys = stated["num_key_value_heads"] not in (None, stated.get("num_attention_heads"))
        settings["num_key_value_heads"] = 2 if shares_keys else 4
    if keep_heads:  # its positions are shared out among the numbers of a head of the usual size
        settings = {name: value for name, value in settings.items() if "head_dim" not in name}
        if "hidden_size" in settings and not stated.get("head_dim") and stated.get("num_attention_heads"):
            settings["hidden_size"] = 4 * stated["hidden_size"] // stated["num_attention_heads"]
    if "initializer_range" in stated:  # at the usual 0.02, a wrong mask or position would hardly move a logit
        settings["initializer_range"] = 0.1
    return settings | ({} if keep_depth else shallow(stated)) | SPECIAL.get(stated.get("model_type"), {})


def shallow(stated):
    """As few layers as hold one of each kind."""
    settings = {}
    for name in DEPTHS:
        if type(depth := stated.get(name)) is int:
            lists = {key: value for key, value in stated.items() if isinstance(value, list) and len(value) == depth}
            kinds = [value for value in lists.values() if value and isinstance(value[0], str)]
            needed = [value.index(kind) + 1 for value in kinds for kind in value]
            settings[name] = min(depth, max([3, stated.get("first_k_dense_replace") or 0, *needed]))
            settings |= {key: value[: settings[name]] for key, value in lists.items()}
    return settings


def build(kind, keep_depth, keep_heads):
    config_class = transformers.CONFIG_MAPPING[kind]
    config = config_class(**shrunk(config_class(), keep_depth, keep_heads))
    if config_class in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
        loader = transformers.AutoModelForImageTextToText
    elif config.is_encoder_decoder and config_class in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
        loader = transformers.AutoModelForSeq2SeqLM
    else:
        loader = transformers.AutoModelForCausalLM
    with torch.device("meta"):
        if (count := loader.from_config(config).num_parameters()) > MOST_WEIGHTS:
            raise ValueError(f"it still has {count:,} weights")
    torch.manual_seed(0)
    return loader.from_config(config, dtype=torch.float32).eval()


def tiny(kind):
    """The smallest version that transformers can run, or else the smallest that it can build."""
    built, errors = [], []
    for keep_depth, keep_heads in ((False, False), (False, True), (True, False)):
        try:
            built.append(build(kind, keep_depth, keep_heads))
            if not built[-1].config.is_encoder_decoder:
                with torch.no_grad():
                    built[-1](input_ids=torch.arange(5, 25)[None], use_cache=False)
            return built[-1]
        except Exception as error:
            errors.append(error)
    if not built:
        raise NotShrunk(" ".join(repr(errors[0]).split())[:200])
    return built[0]


def byte_tokenizer():
    """One token for each byte."""
    vocabulary = {byte: place for place, byte in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return transformers.TokenizersBackend(tokenizer_object=tokenizer, eos_token="<end>")


def save_tiny(kind, folder):
    """Returns the model that was saved."""
    model = tiny(kind)
    try:
        model.save_pretrained(folder)
    except Exception as error:
        raise NotShrunk(" ".join(repr(error).split())[:200]) from error
    byte_tokenizer().save_pretrained(folder)
    return model


def load(name, **options):
    """Any local model, with the options of the command line."""
    return local.load(name.removeprefix("hf:"), Backend(**options))
