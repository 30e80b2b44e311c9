import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress

import pandas as pd
import pytest
from killed_runs import kill_and_resume
from own_items import answers, write_items

import tsreason
from tsreason.errors import InputError

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_faults_and_kills_change_no_score_and_no_stored_answer_is_asked_again(tmp_path):
    outcome = kill_and_resume(tmp_path, series=60, kills=4)
    assert len(outcome.stored_at_kills) == 4 and 0 < outcome.stored_at_kills[-1] < 240
    assert (outcome.same_scores, outcome.asked_again) == (True, 0)


def test_two_processes_of_accelerate_launch_score_as_one_does(tmp_path):
    items = write_items(tmp_path / "items.jsonl", series=4, length=6)
    launch = [
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes",
        2,
        "--main_process_port",
        free_port(),
    ]
    line = ["-m", "tsreason", "eval", f"hf:{MODEL}", "--dtype", "float32", "--data", items, "--out", tmp_path / "two"]
    launched = subprocess.run([sys.executable, *map(str, launch + line)], capture_output=True, text=True, timeout=900)
    assert launched.returncode == 0, launched.stderr
    assert launched.stdout.count("report.html") == 1
    one = tsreason.evaluate(f"hf:{MODEL}", items, tmp_path / "one", dtype="float32")

    assert [len(path.read_text().splitlines()) for path in (tmp_path / "two").rglob("replies-*")] == [8, 8]
    for alone, shared in zip(answers(tmp_path / "one"), answers(tmp_path / "two"), strict=True):
        assert shared.choice == alone.choice and shared.probabilities == pytest.approx(alone.probabilities, abs=1e-4)
    assert pd.read_csv(tmp_path / "two" / "scores.csv")["value"].tolist() == pytest.approx(
        one.scores["value"].tolist(), abs=1e-4
    )


@pytest.fixture
def served(tmp_path):
    port = free_port()
    line = [
        "-m",
        "transformers.cli.transformers",
        "serve",
        MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--dtype",
        "float32",
    ]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen([sys.executable, *line], stdout=log, stderr=log) as server,
    ):
        try:
            for _ in range(3000):
                assert server.poll() is None, (tmp_path / "log").read_text()
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_transformers_serve_gives_the_replies_of_the_same_model_run_locally(tmp_path, served):
    items = write_items(tmp_path / "items.jsonl", series=1, length=6)
    same = {"data": items, "conditions": ["series"], "max_tokens": 6, "temperature": 0}
    tsreason.evaluate(f"openai:{MODEL}", out=tmp_path / "served", base_url=served, **same)
    tsreason.evaluate(f"hf:{MODEL}", out=tmp_path / "local", method="generate", dtype="float32", **same)
    hosted, local = (
        [(one.status, one.reply.strip(), one.tokens_in) for one in answers(tmp_path / run)]
        for run in ("served", "local")
    )
    assert hosted == local and all(reply for _, reply, _ in hosted)

    with pytest.raises(InputError, match="no log-probabilities"):
        tsreason.evaluate(f"openai:{MODEL}", out=tmp_path / "other", base_url=served, method="logprob", **same)
    with pytest.raises(InputError, match="has no model 'typo'"):
        tsreason.evaluate("openai:typo", out=tmp_path / "other", base_url=served, **same)
