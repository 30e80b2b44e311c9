import base64
import json
import socket
import subprocess
import sys
from importlib.metadata import EntryPoint, EntryPoints

import pytest
from chat_server import ChatServer, completion, error, prompt_of
from own_items import answers, forecast_data, reader, score, write_items

import tsreason
from tsreason.cli import main
from tsreason.io.store.datasets import write_dataset


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds items.jsonl, and gives its exit code and output."""
    monkeypatch.chdir(tmp_path)
    write_items(tmp_path / "items.jsonl")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["tsreason", *line.split()])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, *capsys.readouterr()

    return run


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_solver_scores_a_suite_without_torch_or_the_openai_sdk(tmp_path):
    script = (
        "import sys; from tsreason.cli import main\n"
        "try: main()\n"
        "finally: print('loaded:', [name for name in ('torch', 'openai') if name in sys.modules])"
    )
    line = [sys.executable, "-c", script, "eval", "solver", "--suite", "quick", "--out", "run"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "loaded: []" in done.stdout
    assert "solver,qa,series,accuracy,1" in (tmp_path / "run" / "scores.csv").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solvr --data items.jsonl", "Did you mean 'solver'?"),
        ("random openai: --data items.jsonl", "Unknown model 'openai:'"),
        ("openai-community/gpt2 --data items.jsonl", "hf:openai-community/gpt2"),
        ("random --data absent.jsonl", "absent.jsonl does not exist"),
        ("random --data bad.jsonl", "line 9"),
        ("random --suite quik", "Did you mean 'quick'?"),
        ("random", "either --suite"),
        ("random --data items.jsonl --suite quick", "either --suite"),
        ("random --data items.jsonl --conditions blnd", "Did you mean 'blind'?"),
        ("random --data items.jsonl --conditions caption", "can do none"),
        ("random --data items.jsonl --rendering ascii", "Unknown rendering"),
        ("random --data items.jsonl --template absent.j2", "absent.j2 does not exist"),
        ("random --data items.jsonl --shots 2", "from the train split"),
        ("naive --data items.jsonl", "can do none"),
        ("openai:m --data items.jsonl --budget 5", "needs --price"),
        ("openai:m --data items.jsonl --price 5", "--price takes"),
        ("openai:m --data items.jsonl --param top_p", "NAME=VALUE"),
        ("openai:m --data items.jsonl --reasoning --method logprob", "cannot go with"),
    ],
)
def test_bad_input_gets_one_clear_line_and_exit_code_2(run, tmp_path, line, words):
    malformed = {"series": [1, 2], "question": "Which?", "options": ["a", "b"], "answer": 2}
    (tmp_path / "bad.jsonl").write_text((tmp_path / "items.jsonl").read_text() + json.dumps(malformed))
    code, _, errors = run(f"eval {line} --out run")
    assert (code, errors.count("\n")) == (2, 1) and words in errors
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("response", [error(401, "Bad key."), error(404, "No such model.")])
def test_a_wrong_key_or_model_name_gets_one_clear_line(run, response):
    with ChatServer(lambda body: response) as server:
        code, _, errors = run(f"eval openai:m --data items.jsonl --out run --base-url {server.url}")
    assert (code, errors.count("\n")) == (2, 1) and server.url in errors


def test_a_server_that_is_not_running_gets_one_clear_line(run):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening.getsockname()[1]}/v1"
        code, _, errors = run(f"eval openai:m --data items.jsonl --out run --base-url {url} --retries 0")
    assert (code, errors) == (1, f"Error: Cannot reach {url}. Is the server running?\n")


def test_a_partial_run_is_reported_and_exits_with_1(run, tmp_path):
    with ChatServer() as server:
        line = f"eval openai:m --data items.jsonl --out run --base-url {server.url} --param top_p=0.5 --param user=me"
        assert "16 calls" in run(f"{line} --dry-run")[1]
        code, output, errors = run(f"{line} --token-budget 1000")
        assert code == 1 and "partial" in output.lower() and "budget" in errors and "not asked" in errors
        assert run(line)[0] == 0
    assert {(body["top_p"], body["user"]) for body in server.bodies} == {(0.5, "me")}


def test_prompts_writes_exactly_what_eval_sends(run, tmp_path):
    with ChatServer(lambda body: completion(reader(prompt_of(body)))) as server:
        run(f"eval openai:m --data items.jsonl --out run --base-url {server.url} --rendering both --limit 2")
    assert run("prompts --data items.jsonl --out p.jsonl --rendering both --limit 2")[0] == 0
    written = rows(tmp_path / "p.jsonl")
    assert sorted(row["prompt"] for row in written) == sorted(map(prompt_of, server.bodies))
    row = next(row for row in written if row["condition"] == "series")
    assert list(row) == ["id", "task", "condition", "set_id", "prompt", "answer", "kind", "level", "images", "canary"]
    assert row["answer"] == reader(row["prompt"]) and row["images"][0] in json.dumps(server.bodies)
    assert base64.b64decode(row["images"][0]) in [path.read_bytes() for path in (tmp_path / "run").rglob("*.png")]


def test_prompts_covers_forecasts_and_never_replaces_its_input(run, tmp_path):
    write_dataset(forecast_data(), tmp_path / "ponds")
    run("prompts --data ponds --out p.jsonl")
    assert {(row["condition"], "pump" in row["prompt"], row["answer"]) for row in rows(tmp_path / "p.jsonl")} == {
        ("history", False, None),
        ("caption", True, None),
    }
    assert run("prompts --data items.jsonl --out items.jsonl")[0] == 2 and len(rows(tmp_path / "items.jsonl")) == 8


def test_a_suite_gets_its_examples_from_the_train_split_and_the_report_says_so(tmp_path):
    tsreason.evaluate(lambda prompt: "A", suite="quick", out=tmp_path, tasks="qa", limit=8, shots=2, reasoning=True)
    assert all(one.prompt.count("Question: ") == 3 for one in answers(tmp_path))
    assert "generation, with reasoning, 2-shot" in (tmp_path / "report.html").read_text()


def test_another_package_can_register_a_model(run, tmp_path, monkeypatch):
    (tmp_path / "plugin_of_mine.py").write_text("def build(letter):\n    return lambda prompt: letter")
    monkeypatch.syspath_prepend(tmp_path)
    registered = EntryPoints([EntryPoint("always", "plugin_of_mine:build", "tsreason.models")])
    monkeypatch.setattr("tsreason.llm.registry.entry_points", registered.select)
    assert run("eval always:C --data items.jsonl --out run")[0] == 0
    keys = [row["answer"] for row in rows(tmp_path / "items.jsonl")]
    assert score(tsreason.report("run"), model="always:C", task="qa", condition="series") == keys.count(2) / 8
