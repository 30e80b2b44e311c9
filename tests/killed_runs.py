"""A run against a faulty server that is killed again and again, beside a clean run of the same items."""

import random
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

from chat_server import ChatServer, prompt_of
from own_items import answers, command, write_items

import tsreason
from tsreason.errors import InputError


@dataclass
class Outcome:
    same_scores: bool
    asked_again: int  # calls for a prompt whose answer was already stored
    stored_at_kills: list
    calls: int
    faults: Counter


def _stored(run):
    try:
        return {one.prompt for one in answers(run, status="ok")}
    except InputError:  # killed before the run began
        return set()


def kill_and_resume(folder, series, kills, seed=0):
    """One kill in four falls during start-up, and the others a random number of calls in."""
    rng, items, run = random.Random(seed), write_items(folder / "items.jsonl", series), folder / "killed"
    with ChatServer() as server:
        tsreason.evaluate("openai:m", items, folder / "clean", base_url=server.url)
    prompts, asked_again, stored_at_kills = len(server.calls), 0, []

    with ChatServer(delay=0.02, fault_rate=0.2) as server:
        options = ["--base-url", server.url, "--timeout", 1, "--concurrency", 16]
        for attempt in range(kills + 5):
            stored, before = _stored(run), len(server.calls)
            line = command("eval", "openai:m", "--data", items, "--out", run, *options)
            with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                if attempt < kills:
                    wanted = before + rng.randint(1, prompts // kills)
                    while attempt % 4 != 3 and len(server.calls) < wanted and process.poll() is None:
                        time.sleep(0.005)
                    time.sleep(rng.uniform(0, 1 if attempt % 4 == 3 else 0.02))
                    process.kill()
            asked_again += sum(prompt_of(body) in stored for body in server.bodies[before:])
            if process.returncode == 0:
                break
            if attempt < kills:
                stored_at_kills.append(len(_stored(run)))
    same = (run / "scores.csv").read_bytes() == (folder / "clean" / "scores.csv").read_bytes()
    return Outcome(same, asked_again, stored_at_kills, len(server.calls), Counter(server.faults))
