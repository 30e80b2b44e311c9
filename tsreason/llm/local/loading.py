"""Reading a model's files: its config, its tokenizer and processor, and its weights."""

from typing import Any

import torch
import transformers

from tsreason.errors import InputError, RunError
from tsreason.llm.local import adapter, hardware, onednn
from tsreason.llm.local.source import Source

TOKENIZER_FILES = ("tokenizer_config.json", "tokenizer.json")
PROCESSOR_FILES = ("processor_config.json", "preprocessor_config.json")
TEMPLATE_FILE = "chat_template.jinja"
FILLING_IN = ("diffusion_gemma", "xlnet")  # they fill in hidden tokens, so their last logits are not the next token's


def read_config(source: Source) -> Any:
    whole = source.base or source
    return transformers.AutoConfig.from_pretrained(whole.name, **whole.options)


def choose_loader(source: Source, config: Any) -> Any:
    """The `AutoModel` class that makes this model write text."""
    if config.model_type in FILLING_IN:
        raise InputError(f"hf:{source.name} is a {config.model_type} model, which does not write a token at a time.")
    text_loader = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    loaders = [transformers.AutoModelForImageTextToText, text_loader]
    if source.base and adapter.is_for_text_alone(source):
        loaders.reverse()
    own_code = getattr(config, "auto_map", None) or {}
    for loader in loaders:
        known = type(config) in loader._model_mapping or loader.__name__ in own_code
        # BERT and its kin have a causal head too, but their published weights read both ways.
        masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not config.is_encoder_decoder
        if known and (not masked or getattr(config, "is_decoder", False)):
            return loader
    raise InputError(f"hf:{source.name} is a {config.model_type} model, which does not write text.")


def stated_context(config: Any) -> int | None:
    """None for a model with no limit, such as a recurrent one."""
    text = config.get_text_config()
    names = ("max_position_embeddings", "n_positions", "max_seq_len", "seq_length")
    return next((length for name in names if (length := getattr(text, name, None)) and length > 0), None)


def _holder(source: Source, files: tuple[str, ...]) -> Source:
    """An adapter's own files come before its base's."""
    return source if source.base is None or any(map(source.file, files)) else source.base


def read_tokenizer(source: Source, config: Any) -> Any:
    holder = _holder(source, TOKENIZER_FILES)
    tokenizer = transformers.AutoTokenizer.from_pretrained(holder.name, config=config, **holder.options)
    if not tokenizer("a", add_special_tokens=False)["input_ids"]:
        raise ValueError("it has no tokenizer files.")
    if source.base and (template := source.file(TEMPLATE_FILE)):
        tokenizer.chat_template = template.read_text(encoding="utf-8")
    return tokenizer


def read_processor(source: Source, config: Any, loader: Any, tokenizer: Any) -> tuple[Any, str]:
    """The processor of images, or else the reason why there is none."""
    if loader is not transformers.AutoModelForImageTextToText or config.is_encoder_decoder:
        return None, "Show it the series as text, or choose a decoder-only vision model."
    holder = _holder(source, PROCESSOR_FILES)
    if not any(map(holder.file, PROCESSOR_FILES)):
        return None, "Its files hold no image processor."
    try:
        processor = transformers.AutoProcessor.from_pretrained(holder.name, **holder.options)
    except ImportError as error:  # many need torchvision, which prompts of text can do without
        if not tokenizer.chat_template:
            raise
        return None, " ".join(str(error).split()).partition(". ")[0] + "."
    if not hasattr(processor, "image_processor"):
        return None, "Its files hold no image processor."
    if holder is not source and any(map(source.file, (*TOKENIZER_FILES, TEMPLATE_FILE))):
        processor.tokenizer = tokenizer
        processor.chat_template = tokenizer.chat_template or processor.chat_template
    return processor, ""


def read_network(source: Source, loader: Any, device: str, dtype: str) -> Any:
    whole = source.base or source
    if device.startswith("cuda:"):
        torch.cuda.set_device(device)
    try:
        network, found = loader.from_pretrained(
            whole.name,
            dtype=getattr(torch, dtype),
            device_map=device,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # refused below, in plainer words
            **whole.options,
        )
    except (RuntimeError, MemoryError) as error:
        if not hardware.is_out_of_memory(error):
            raise
        raise RunError(
            f"hf:{whole.name} does not fit on {device} in {dtype}. Try --dtype bfloat16, or "
            "--device auto to spread it over several GPUs."
        ) from error
    if missing := sorted(found["missing_keys"]):  # transformers would fill them with random numbers
        raise InputError(f"Cannot load hf:{whole.name}: its files lack weights such as {missing[0]}.")
    if found["mismatched_keys"]:
        raise InputError(f"Cannot load hf:{whole.name}: the shapes of its weights contradict its config.")
    if source.base:
        network = adapter.attach(source, network)
    if device == "cpu":
        onednn.speed_up(network)
    return network.eval()
