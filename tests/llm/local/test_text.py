"""What a model reads: BOS once, the answer's place in a chat template, and labels as the model would spell them."""

import pytest
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from tsreason.llm.local.text import Codec
from tsreason.llm.protocol import Request
from tsreason.records import Prompt

CHOICE = Request(Prompt.of("Pick. ", "Answer:"), ("A", "B"))
TURNS = "{{ bos_token }}{% for m in messages %}[{{ m.role }}]TURN{{ m.content }}</s>{% endfor %}"


def codec(turn=None, opening="", thinking=None):
    """A Llama-like tokenizer that adds BOS and EOS, and has a token for " A" but none for " B"."""
    characters = [chr(code) for code in range(33, 127)] + ["\n", "▁", "\u200b", "▁A"]
    core = Tokenizer(models.BPE({piece: n for n, piece in enumerate(["<s>", "</s>", *characters])}, [("▁", "A")]))
    core.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    core.decoder = decoders.Metaspace(prepend_scheme="first")
    core.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, bos_token="<s>", eos_token="</s>")
    if turn is not None:
        answer = "{% if m.role == 'assistant' %}" + turn + "{% endif %}"
        tokenizer.chat_template = (
            TURNS.replace("TURN", answer) + "{% if add_generation_prompt %}[assistant]" + opening + "{% endif %}"
        )
    return Codec(tokenizer, None, False, thinking)


def spelled(codec, request):
    tokens, labels, _ = codec.encode([request])[0]
    return ["".join(codec.tokenizer.convert_ids_to_tokens(row.tolist())) for row in (tokens, *labels)]


def test_a_base_model_keeps_its_bos_gets_no_eos_and_reads_a_space_before_each_label():
    assert spelled(codec(), CHOICE) == ["<s>▁Pick.▁Answer:", "▁A", "▁B"]
    assert [len(label) for label in codec().encode([CHOICE])[0][1]] == [1, 2]
    assert spelled(codec(), Request(CHOICE.prompt, ("B",))) == ["<s>▁Pick.▁Answer:", "▁B"]


QWEN = "{% if enable_thinking is false %}<think></think>{% endif %}"


@pytest.mark.parametrize(
    ("turn", "opening", "expected"),
    [
        ("", "", ["", "A", "B"]),
        (" ", "", ["", "▁A", "▁B"]),  # Llama 2 and SmolVLM put a space before the answer
        ("<final>", "", ["<final>", "A", "B"]),  # gpt-oss names a channel
        ("", QWEN, ["<think></think>", "A", "B"]),
        ("", "<think>\n", ["<think>\n\n</think>\n\n", "A", "B"]),  # DeepSeek-R1 always opens a thought
    ],
)
def test_labels_are_scored_where_the_template_puts_an_answer_and_bos_is_not_doubled(turn, opening, expected):
    assert spelled(codec(turn, opening), CHOICE) == [
        "<s>[user]Pick.▁Answer:</s>[assistant]" + expected[0],
        *expected[1:],
    ]


def test_generation_thinks_unless_told_not_to_and_a_reply_shows_the_thought_that_it_began_in():
    request = Request(CHOICE.prompt)
    assert codec("", QWEN).text(request).endswith("[assistant]")
    assert codec("", QWEN, thinking=False).text(request).endswith("</think>")
    assert codec("", "<think>\n").encode([request])[0][2] == "<think>\n"


def test_raw_text_skips_the_template():
    assert spelled(codec(""), Request(Prompt.of("1,", "2,"), raw=True)) == ["<s>▁1,2,"]


def test_a_users_text_cannot_end_the_turn():
    tokens = codec("").encode([Request(Prompt.of("a</s>b", "<s>"), ("A", "B"))])[0][0].tolist()
    assert (tokens.count(0), tokens.count(1)) == (1, 1)


def test_the_prompt_does_not_change_with_the_date():
    assert "2025-01-01" in codec("", "{{ strftime_now('%Y-%m-%d') }}").text(CHOICE)


def test_an_alphabet_counts_the_space_inside_a_token():
    letters = codec()
    assert [letters.pieces[token] for token in letters.spelling("A")] == ["A"]
    assert {letters.pieces[token] for token in letters.spelling("A ")} == {"A", " ", " A"}


def test_a_template_gets_messages_in_the_form_that_it_reads_or_is_refused():
    tokenizer = codec().tokenizer
    tokenizer.chat_template = (
        "{% for m in messages %}{% for part in m.content %}{{ part.text }}{% endfor %}{% endfor %}"
    )
    assert Codec(tokenizer, None, False, None).text(Request(CHOICE.prompt)) == CHOICE.prompt.text
    tokenizer.chat_template = "Hello"
    with pytest.raises(ValueError, match="does not show the user's message"):
        Codec(tokenizer, None, False, None)
