import base64
import json
import time
from itertools import pairwise

import pytest
from chat_server import FAULTS, ChatServer, ask, by_hash, completion, error, hosted, prompt_of, requests

from tsreason.errors import InputError, RunError
from tsreason.llm.protocol import Reply, Request
from tsreason.llm.spending import Budget, Price
from tsreason.records import Image as Picture
from tsreason.records import Prompt

KEY = "sk-test-0123456789abcdef"


@pytest.fixture(autouse=True)
def no_ambient_endpoint(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


def test_only_what_the_user_set_is_sent():
    asked = [Request(Prompt.of("a", "b"), max_tokens=9, temperature=0.5, stop_after=(",", 3), sample=2)]
    with ChatServer() as server:
        ask(server, asked)
        ask(server, asked, max_tokens=7, temperature=0, reasoning_effort="low", params={"top_k": 3, "seed": 10})
    plain = {"model": "m", "messages": [{"role": "user", "content": "ab"}]}
    chosen = {"max_tokens": 7, "temperature": 0, "reasoning_effort": "low", "top_k": 3, "seed": 12}
    assert server.bodies == [plain, plain | chosen]


def test_images_go_before_the_text():
    with ChatServer() as server:
        ask(server, [Request(Prompt.of("a", "b", Picture(b"png")))])
    image, text = server.bodies[0]["messages"][0]["content"]
    assert image["image_url"]["url"] == "data:image/png;base64," + base64.b64encode(b"png").decode()
    assert text == {"type": "text", "text": "ab"}


@pytest.mark.parametrize(
    ("response", "status", "text"),
    [
        (completion(None), "ok", ""),
        (completion(None, refusal="I won't."), "ok", "I won't."),
        (completion([{"type": "text", "text": "B"}]), "ok", "B"),
        (completion("B", reasoning_content="Hm."), "ok", "<think>Hm.</think>B"),
        (completion("Answer: B, or", "length"), "cut", "Answer: B, or"),
        (error(400, "Bad prompt."), "failed", "HTTP 400: Bad prompt."),
        (error(400, "Too much.", "context_length_exceeded"), "too_long", "HTTP 400: Too much."),
        (error(400, "The maximum context length is 9."), "too_long", "HTTP 400: The maximum context length is 9."),
    ],
)
def test_each_kind_of_response_is_told_apart(response, status, text):
    with ChatServer(lambda body: response) as server:
        (reply,) = ask(server)
    assert (reply.status, reply.text, len(server.calls)) == (status, text, 1)


def test_the_sdk_alone_retries_and_its_waits_are_shown(capsys):
    with ChatServer(lambda body: error(429, "Slow down.")) as server:
        (reply,) = ask(server, retries=3)
    assert (reply.status, len(server.calls)) == ("failed", 4)
    assert "Waiting 0.0 s to retry after HTTP 429" in capsys.readouterr().err


def test_faults_of_every_kind_are_retried_until_they_give_the_clean_replies():
    with ChatServer() as clean, ChatServer(fault_rate=0.2) as faulty:
        assert ask(faulty, requests(40), timeout=1, retries=10, concurrency=8) == ask(clean, requests(40))
    assert set(faulty.faults) == set(FAULTS)


def test_no_more_calls_are_in_flight_than_allowed():
    with ChatServer(delay=0.2) as server:
        ask(server, requests(12, prefixes=1), concurrency=4)
    assert server.most_in_flight == 4


def test_the_rate_limit_spaces_calls():
    started = time.monotonic()
    with ChatServer() as server:
        ask(server, requests(6), rate_limit=1200)
    assert server.calls[-1][0] - started >= 5 * 0.05


def test_questions_that_share_a_prefix_wait_until_the_server_has_read_it():
    with ChatServer(delay=0.05) as server:
        ask(server, requests(24, prefixes=8), concurrency=2)
    for series in range(6):  # the last ones go at once, since nothing else is left
        times = [at for at, _, body in server.calls if prompt_of(body).startswith(f"Series {series}")]
        assert next(later - first for first, later in pairwise(times)) >= 0.049


def test_calls_that_all_fail_stop_the_run_with_the_last_error():
    with ChatServer(lambda body: error(400, "No.")) as server, pytest.raises(RunError, match=r"in a row.*No\."):
        ask(server, requests(500), concurrency=4)
    assert len(server.calls) < 40


@pytest.mark.parametrize(
    ("response", "raised", "words"),
    [
        (error(401, f"Incorrect API key provided: {KEY[:12]}***"), InputError, "refused the key in MY_KEY"),
        (error(404, "The model `m` does not exist.", "model_not_found"), InputError, "no model 'm'"),
        (error(400, "Invalid model: m"), InputError, "no model 'm'"),
        (error(403, "Forbidden"), InputError, "denies this key"),
        (error(400, "Not with this model.", "unsupported_parameter"), InputError, "rejects a parameter"),
        (error(429, "Pay.", "insufficient_quota"), RunError, "out of credit"),
    ],
)
def test_an_error_that_every_call_would_meet_stops_at_once(monkeypatch, response, raised, words):
    monkeypatch.setenv("MY_KEY", KEY)
    with ChatServer(lambda body: response) as server, pytest.raises(raised, match=words) as caught:
        ask(server, requests(100), concurrency=2, api_key_env="MY_KEY")
    assert len(server.calls) <= 2
    assert KEY[:12] not in str(caught.value)


def test_base_url_gets_nothing_from_the_openai_variables(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"api-key: {KEY}\nAuthorization: Bearer {KEY}")
    monkeypatch.setenv("MY_KEY", "my-own-key\n")
    with ChatServer() as server:
        ask(server)
        ask(server, api_key_env="MY_KEY")
    assert KEY not in repr(server.calls)
    assert [headers.get("authorization") for _, headers, _ in server.calls] == [None, "Bearer my-own-key"]


def test_the_openai_key_goes_to_the_address_that_is_set_with_it(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model = hosted(max_tokens=5)  # built, and never asked
    assert (model.connection.client.base_url.host, model.connection.client.api_key) == ("api.openai.com", KEY)
    assert model.identity()["parameters"] == {"max_completion_tokens": 5}
    assert KEY not in repr([model.identity(), model.chat])
    with ChatServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        list(hosted().ask(requests(1)))
    assert server.calls[0][1]["authorization"] == f"Bearer {KEY}"


def test_a_key_that_a_server_echoes_is_blanked(monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    responses = [error(400, f"Bad {KEY}"), completion(f"Hello {KEY}")]
    with ChatServer(lambda body: responses.pop()) as server:
        replies = ask(server, requests(2), api_key_env="MY_KEY")
    assert all("[key]" in reply.text and KEY not in reply.text for reply in replies)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "OPENAI_API_KEY is not set"),
        ({"base_url": "localhost:8000"}, "web address"),
        ({"base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "holds a password"),
        ({"base_url": "http://127.0.0.1/v1", "api_key_env": KEY}, "not the key"),
        ({"base_url": "http://127.0.0.1/v1", "params": {"stream": True}}, "cannot be set"),
        ({"base_url": "http://127.0.0.1/v1", "concurrency": 0}, "--concurrency"),
    ],
)
def test_bad_options_are_refused_before_any_call_and_without_repeating_a_key(options, words):
    with pytest.raises(InputError, match=words) as caught:
        hosted(**options)
    assert KEY not in str(caught.value)


def test_cost_follows_the_tokens_with_cached_input_at_its_own_price():
    status, body = completion("B", usage=(1000, 10))
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 600}
    with ChatServer(lambda _: (status, body)) as server:
        (reply,) = ask(server, price=Price(2, 10, 0.5))
    assert (reply.tokens_in, reply.tokens_out) == (1000, 10)
    assert reply.cost == pytest.approx((400 * 2 + 600 * 0.5 + 10 * 10) / 1e6)


@pytest.mark.parametrize("usage", [(100, 2), None])
def test_a_budget_holds_with_many_calls_in_flight_even_if_the_server_counts_nothing(usage):
    replies = []
    with ChatServer(lambda body: completion("B", usage=usage), delay=0.01) as server:
        model = hosted(base_url=server.url, budget=Budget(None, 700, None))
        with pytest.raises(RunError, match="budget"):
            replies.extend(reply for _, reply in model.ask(requests(200)))
    assert len(replies) == len(server.calls)
    assert 590 < sum(reply.tokens_in + reply.tokens_out for reply in replies) <= 700


def test_a_batch_gives_the_same_replies_and_keeps_its_failures_apart(monkeypatch):
    monkeypatch.setattr("tsreason.llm.hosted.batch.MAX_REQUESTS", 4)
    with ChatServer(lambda body: error(400, "No.") if "Question 3" in prompt_of(body) else by_hash(body)) as server:
        batched = ask(server, requests(10), batch=True)
        assert (len(server.batches), server.calls) == (3, [])
        assert batched == ask(server, requests(10))
    assert batched[3] == Reply("failed", "HTTP 400: No.")


@pytest.mark.parametrize("knows_its_id", [True, False])
def test_an_interrupted_batch_is_collected_and_not_submitted_again(tmp_path, monkeypatch, knows_its_id):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr("tsreason.llm.hosted.batch.time.sleep", interrupt)
    with ChatServer() as server:
        first, second = (hosted(base_url=server.url, batch=True) for _ in range(2))
        first.join_run(tmp_path, [])
        server.batch_status = "in_progress"
        with pytest.raises(KeyboardInterrupt):
            list(first.ask(requests(5)))
        (note,) = tmp_path.iterdir()
        if not knows_its_id:
            note.write_text(json.dumps(json.loads(note.read_text()) | {"id": ""}))
        server.batch_status = "completed"
        second.join_run(tmp_path, [])
        assert [reply.status for _, reply in second.ask(requests(5))] == ["ok"] * 5
    assert (len(server.batches), list(tmp_path.iterdir())) == (1, [])


def test_a_batch_is_cut_to_its_budget():
    with ChatServer(lambda body: completion("B", usage=(14, 1))) as server, pytest.raises(RunError, match="budget"):
        ask(server, requests(50), batch=True, max_tokens=5, budget=Budget(None, 200, None))
    assert sum(len(server.files[batch["input_file_id"]]) for batch in server.batches.values()) == 200 // 15
