import math

import pytest
from chat_server import ChatServer, ask, completion

from tsreason.errors import InputError
from tsreason.llm.protocol import Request
from tsreason.records import Prompt

LABELLED = Request(Prompt.of("", "Which?"), labels=("A", "B", "C"))
DECIDING = {" B": 0.7, " C": 0.2, " A": 0.05}


def written(*tokens, finish="stop", content=None, **message):
    """Each token is text, with a trace of "A" behind it, or a dict of candidates whose first was written."""
    candidates = [{token: 0.99, "A": 1e-4} if isinstance(token, str) else token for token in tokens]
    listed = [[{"token": token, "logprob": math.log(p)} for token, p in one.items()] for one in candidates]
    logprobs = {"content": [{**one[0], "top_logprobs": one} for one in listed]}
    return completion(content or "".join(one[0]["token"] for one in listed), finish, logprobs, **message)


def reply_to(response):
    with ChatServer(lambda body: response) as server:
        (reply,) = ask(server, [LABELLED])
    assert server.bodies[0]["top_logprobs"] == 20
    return reply


def test_markup_is_skipped_spellings_add_up_and_the_list_may_come_back_short():
    reply = reply_to(written({"**": 0.9, "C": 0.1}, {"B": 0.5, " B": 0.2, "A": 0.1}, content="**B**"))
    assert [math.exp(one) for one in reply.logprobs] == pytest.approx([0.1, 0.7, 0])


@pytest.mark.parametrize(
    "response",
    [
        written("Answer", ":", DECIDING),
        written("<think>", "A", " or", " B", "?", "</think>", DECIDING),
        written("A", " or", " B", "?", DECIDING, content=" B", reasoning_content="A or B?"),
        written(DECIDING, reasoning_content="A or B?"),
        written("A", " peak", " rules", " out", " C", ".", " The", " answer", " is", DECIDING, "."),
        written("Answer", ":", DECIDING, ",", " since", " B", " fits", " and", " A", " does", " not", "."),
        written("Answer", ":", " A", "\n", "Wait", ".", " Final", " answer", ":", DECIDING),
        written(DECIDING, ".", " It", " peaks", " late", ".", " So", " the", " answer", " is", " B", "."),
        written("B", ".", " 3", "\n", "C", ".", " 4", "\n", "Answer", ":", DECIDING),
        written("Answer", ":", DECIDING, " because", finish="length"),
        written({" The": 0.04, **DECIDING}, finish="length"),
    ],
)
def test_the_letters_are_scored_at_the_token_that_gives_the_answer(response):
    reply = reply_to(response)
    assert reply.status == "ok"
    assert [math.exp(one) for one in reply.logprobs] == pytest.approx([0.05, 0.7, 0.2])


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (written("I", " cannot", " tell", "."), "ok"),
        (written({"A": 0.9, "B": 0.1}, " peak", " is", " visible", "."), "ok"),
        (written("Answer", finish="length"), "cut"),
        (written("<think>", "Answer", ":", DECIDING, finish="length"), "cut"),
        (written("At", " first", " the", " answer", " is", DECIDING, ",", " but", finish="length"), "cut"),
    ],
)
def test_a_reply_that_has_no_such_token_gets_no_probabilities(response, status):
    reply = reply_to(response)
    assert (reply.status, reply.logprobs) == (status, None)


def test_a_server_that_ignores_logprobs_is_caught_by_its_reply():
    with ChatServer() as server, pytest.raises(InputError, match="no log-probabilities"):
        ask(server, [LABELLED] * 50)
    assert len(server.calls) == 1


def test_an_unsure_answer_keeps_its_probabilities_and_a_piece_of_a_word_is_no_letter():
    reply = reply_to(written("A", "ns", "wer", ":", {" A": 0.15, " B": 0.1, " The": 0.1}))
    assert [math.exp(one) for one in reply.logprobs] == pytest.approx([0.15, 0.1, 0])
