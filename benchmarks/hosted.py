"""The `openai:` back end against a loopback server: its rate beside the plain SDK's, and recovery from kills.

python benchmarks/hosted.py rate
python benchmarks/hosted.py kills
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from chat_server import ChatServer
from killed_runs import kill_and_resume
from own_items import command, write_items

DELAY, IN_FLIGHT = 0.2, 64
PLAIN_SDK = f"""
import asyncio, json, sys, openai
async def main():
    client, slots = openai.AsyncOpenAI(base_url=sys.argv[1], api_key="none"), asyncio.Semaphore({IN_FLIGHT})
    async def ask(line):
        async with slots:
            messages = [{{"role": "user", "content": json.loads(line)["prompt"]}}]
            await client.chat.completions.create(model="m", messages=messages)
    await asyncio.gather(*map(ask, open(sys.argv[2])))
asyncio.run(main())
"""


def rate(folder: Path, calls: int) -> None:
    """The rate is the server's: from the first request to the last reply."""
    items, prompts = write_items(folder / "items.jsonl", calls // 2, length=256), folder / "prompts.jsonl"
    asked = ["--data", items, "--conditions", "series"]
    subprocess.run(command("prompts", *asked, "--out", prompts), check=True, capture_output=True)
    lines = {
        "tsreason eval": lambda url: command("eval", "openai:m", *asked, "--out", folder / "run", "--base-url", url),
        "AsyncOpenAI, storing nothing": lambda url: [sys.executable, "-c", PLAIN_SDK, url, prompts],
    }
    for name, line in lines.items():
        with ChatServer(delay=DELAY) as server:
            started = time.monotonic()
            subprocess.run(line(server.url), check=True, capture_output=True)
            whole = time.monotonic() - started
        reached = len(server.calls) / (server.last_reply - server.calls[0][0])
        print(
            f"{name}: {len(server.calls):,} calls at {reached:.0f} a second, {reached * DELAY / IN_FLIGHT:.1%} of "
            f"ideal, at most {server.most_in_flight} in flight; {whole:.1f} s for the whole command"
        )


def kills(folder: Path, calls: int) -> None:
    outcome = kill_and_resume(folder, calls // 4, kills=20)
    print(f"{outcome.calls:,} calls, with these faults: {dict(outcome.faults)}")
    print(f"Answers stored after each of {len(outcome.stored_at_kills)} kills: {outcome.stored_at_kills}")
    print(f"Scores equal a clean run's: {outcome.same_scores}. Stored answers asked again: {outcome.asked_again}.")
    sys.exit(not outcome.same_scores or outcome.asked_again > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["rate", "kills"])
    parser.add_argument("--calls", type=int, default=1920)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        {"rate": rate, "kills": kills}[arguments.part](Path(scratch), arguments.calls)
