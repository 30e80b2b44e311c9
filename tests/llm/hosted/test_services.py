"""The ways in which real services differ from OpenAI's."""

import pytest
from chat_server import ChatServer, ask, by_hash, completion, error, hosted, prompt_of, requests

from tsreason.errors import RunError
from tsreason.llm.protocol import Request
from tsreason.llm.spending import Budget, Price
from tsreason.records import Prompt


@pytest.mark.parametrize("reason", ["error", "abort", "aborted", "insufficient_system_resource", "unheard_of", None])
def test_a_reply_that_broke_off_is_retried_then_failed_and_every_try_is_counted(reason):
    responses = [completion("Answer: B"), completion("Answer: A", reason)]
    with ChatServer(lambda body: responses.pop()) as recovers, ChatServer(lambda body: completion("A", reason)) as down:
        (good,), (bad,) = ask(recovers), ask(down, retries=2)
    assert (good.status, good.text, good.tokens_in) == ("ok", "Answer: B", 200)
    assert (bad.status, bad.tokens_in, len(down.calls)) == ("failed", 300, 3)
    assert (reason or "no finish_reason") in bad.text


@pytest.mark.parametrize(
    ("reason", "status"),
    [("STOP", "ok"), ("eos", "ok"), ("eos_token", "ok"), ("model_length", "cut"), ("content_filter", "failed")],
)
def test_other_endings_are_told_apart_and_not_retried(reason, status):
    with ChatServer(lambda body: completion("B", reason)) as server:
        assert [reply.status for reply in ask(server)] == [status]
    assert len(server.calls) == 1


def test_a_batch_reply_that_broke_off_is_no_answer():
    with ChatServer(lambda body: completion("B", "error")) as server:
        assert [reply.status for reply in ask(server, batch=True)] == ["failed"]


def thought(hidden, **usage):
    status, body = completion("B")
    body["usage"] = {"prompt_tokens": 100, "completion_tokens": 2, "total_tokens": 102 + hidden} | usage
    return status, body


@pytest.mark.parametrize(
    "response",
    [
        thought(2500),
        thought(0, total_tokens=None, completion_tokens_details={"reasoning_tokens": 2500}),
        thought(2500, completion_tokens=2502, completion_tokens_details={"reasoning_tokens": 2500}),
    ],
)
def test_reasoning_tokens_count_once_wherever_they_are_listed(response):
    with ChatServer(lambda body: response) as server:
        (reply,) = ask(server, price=Price(1, 4))
    assert (reply.tokens_out, reply.cost) == (2502, pytest.approx((100 + 4 * 2502) / 1e6))


@pytest.mark.parametrize(("first", "limit"), [(2500, None), (2500, 16), (0, None)])
def test_a_budget_holds_against_hidden_reasoning_even_after_a_cheap_first_reply(first, limit):
    server = ChatServer(lambda body: thought(2500 if len(server.calls) > 1 else first), delay=0.01)
    with server, pytest.raises(RunError, match="budget"):
        ask(server, requests(200), max_tokens=limit, price=Price(1, 4), budget=Budget(0.1, None, Price(1, 4)))
    spent = (len(server.calls) * 108 + (len(server.calls) - 1) * 10_000 + first * 4) / 1e6
    assert 0.08 < spent <= 0.1


def tokens_of(body):
    return 2 * len(prompt_of(body).split()) + 9


def of_length(tokens):
    return Request(Prompt.of("7 " * ((tokens - 9) // 2 - 1), "Which?"))


@pytest.mark.parametrize(("context", "kept"), [(4096, 4096), (4096, 4095), (4096, 2050), (1024, 514), (3000, 3000)])
@pytest.mark.parametrize("concurrency", [1, 8])
def test_a_prompt_that_the_server_cut_in_silence_is_too_long(context, kept, concurrency):
    def cutting(body):
        return completion("B", usage=(kept if tokens_of(body) > context else tokens_of(body), 1))

    lengths = [context + 11, 301, context - 301, context + 501, 5 * context + 1]
    with ChatServer(cutting) as server:
        replies = ask(server, list(map(of_length, lengths)), concurrency=concurrency)
    assert [reply.status for reply in replies] == ["too_long", "ok", "ok", "too_long", "too_long"]
    assert f"only {kept:,} tokens" in replies[0].text and "OLLAMA_CONTEXT_LENGTH" in replies[0].text
    assert len(server.calls) == len(lengths) + 1


def test_a_context_of_an_odd_size_shows_in_a_count_that_no_tokenizer_could_give():
    with ChatServer(lambda body: completion("B", usage=(min(tokens_of(body), 1234), 1))) as server:
        for batch in (False, True):
            assert [reply.status for reply in ask(server, [of_length(5001)], batch=batch)] == ["too_long"]


@pytest.mark.parametrize("context", [4100, 100_000])
def test_a_whole_prompt_that_happens_to_have_a_round_count_is_answered_and_checked_once(context):
    def honest(body):
        too_long = error(400, "The request exceeds the available context size.")
        return too_long if tokens_of(body) > context else completion("B", usage=(tokens_of(body), 1))

    with ChatServer(honest) as server:
        replies = ask(server, [of_length(4097)] * 3)
    assert [(reply.status, reply.text) for reply in replies] == [("ok", "B")] * 3
    assert len(server.calls) == 4


@pytest.mark.parametrize("at_once", [False, True])
def test_a_batch_past_the_queues_limit_goes_as_smaller_ones_in_turn(tmp_path, at_once):
    with ChatServer() as server:
        server.most_queued, server.refuses_at_once = 6, at_once
        model = hosted(base_url=server.url, batch=True, max_tokens=5, budget=Budget(None, 3000, None))
        model.join_run(tmp_path, [])
        replies = dict(model.ask(requests(20)))
        assert [replies[position] for position in range(20)] == ask(server, requests(20))
    run = [len(server.files[one["input_file_id"]]) for one in server.batches.values() if "errors" not in one]
    assert (run, list(tmp_path.iterdir())) == ([5, 5, 5, 5], [])


def test_a_queue_with_no_room_at_all_stops_the_run_and_fails_nothing():
    with ChatServer() as server, pytest.raises(RunError, match="no room"):
        server.most_queued = 0
        next(hosted(base_url=server.url, batch=True).ask(requests(4)))


def azure(body):
    refusal = (
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    )
    return error(400, refusal, "unsupported_parameter") if "max_tokens" in body else by_hash(body)


@pytest.mark.parametrize("batch", [False, True])
def test_a_base_url_keeps_its_query_and_the_limit_takes_the_name_that_the_server_wants(monkeypatch, batch):
    monkeypatch.setenv("MY_KEY", "my-own-key")
    seen = []
    with ChatServer(lambda body: seen.append(body) or azure(body)) as server:
        options = {"base_url": f"{server.url}/?api-version=2025-04-01", "api_key_env": "MY_KEY", "batch": batch}
        replies = ask(server, requests(6), max_tokens=9, concurrency=3, **options)
    assert [reply.status for reply in replies] == ["ok"] * 6
    assert set(server.queries) == {"api-version=2025-04-01"}
    assert [body.get("max_completion_tokens") for body in seen if "max_tokens" not in body] == [9] * 6
    assert all(headers["api-key"] == "my-own-key" for _, headers, _ in server.calls)


@pytest.mark.parametrize(
    "message",
    [
        "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens).",
        "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
        "request (1300 tokens) exceeds the available context size (512 tokens), try increasing it",
        "Range of input length should be [1, 30720]",
        "Your request exceeded model token limit: 8192",
    ],
)
def test_each_services_words_for_a_long_prompt_are_known(message):
    with ChatServer(lambda body: error(400, message)) as server:
        assert [reply.status for reply in ask(server, requests(40))] == ["too_long"] * 40


def test_a_402_that_names_a_time_is_retried_and_one_that_does_not_is_no_credit():
    held = *error(402, "Credit is held by requests in flight."), {"Retry-After": "0"}
    responses = [completion("B"), held, held]
    with ChatServer(lambda body: responses.pop()) as passing, ChatServer(lambda body: held) as lasting:
        assert [ask(passing)[0].status, ask(lasting, retries=1)[0].status] == ["ok", "failed"]
    with ChatServer(lambda body: error(402, "Pay.")) as server, pytest.raises(RunError, match="out of credit"):
        ask(server)


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("finish", ["tool_calls", "stop"])
def test_a_call_to_a_tool_stops_the_run_and_is_no_answer(batch, finish):
    call, replies = {"type": "function", "function": {"name": "search", "arguments": "{}"}}, []
    with ChatServer(lambda body: completion(None, finish, tool_calls=[call])) as server:
        model = hosted(base_url=server.url, concurrency=2, batch=batch)
        with pytest.raises(RunError, match="called a tool"):
            replies.extend(reply for _, reply in model.ask(requests(20)))
    assert {reply.status for reply in replies} == {"failed"} and len(server.calls) <= 2


def test_an_empty_list_of_tool_calls_is_none():
    with ChatServer(lambda body: completion("B", tool_calls=[])) as server:
        assert ask(server)[0].status == "ok"


def test_billed_retries_keep_to_the_budget():
    def often_broken(body):
        return completion("B", "error" if prompt_of(body).endswith(("0", "5")) else "stop", usage=(100, 400))

    with ChatServer(often_broken, delay=0.01) as server, pytest.raises(RunError, match="budget"):
        ask(server, requests(200), max_tokens=400, budget=Budget(None, 20_000, None))
    assert 30 < len(server.calls) <= 20_000 / 500


def test_a_filtered_reply_with_no_message_is_failed_once_and_counted():
    body = {"choices": [{"finish_reason": "content_filter"}], "usage": {"prompt_tokens": 77}}
    with ChatServer(lambda _: (200, body)) as server:
        (reply,) = ask(server)
    assert (reply.status, reply.tokens_in, len(server.calls)) == ("failed", 77, 1)
