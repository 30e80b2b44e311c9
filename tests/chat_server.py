"""A loopback server that speaks OpenAI's chat and batch APIs, and can be slow or faulty on purpose."""

import asyncio
import json
import math
import random
import re
import threading
import time
import zlib
from contextlib import suppress

from tsreason.llm.protocol import Request
from tsreason.llm.registry import load_model
from tsreason.options.evaluation import Backend
from tsreason.records import Prompt

FAULTS = ("429", "500", "hang", "broken", "drop")


def prompt_of(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def completion(text, finish="stop", logprobs=None, usage=(100, 2), **message):
    choice = {
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish,
        "logprobs": logprobs,
    }
    return 200, {"choices": [choice], "usage": usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}}


def error(status, message, code=None):
    return status, {"error": {"message": message, "code": code}}


def by_hash(body):
    """An arbitrary function of the prompt."""
    return completion("ABCD"[zlib.crc32(prompt_of(body).encode()) % 4])


def requests(count, prefixes=None):
    return [Request(Prompt.of(f"Series {n % (prefixes or count)}\n", f"Question {n}")) for n in range(count)]


def hosted(price=None, budget=None, **options):
    return load_model("openai:m", Backend(**options), price, budget)


def ask(server, asked=None, **options):
    replies = dict(hosted(**{"base_url": server.url} | options).ask(asked or requests(1)))
    return [replies[position] for position in sorted(replies)]


class ChatServer:
    """`respond(body)` gives a status, JSON and perhaps headers. `calls` has each chat call's time, headers and body."""

    def __init__(self, respond=by_hash, delay=0.0, fault_rate=0.0, port=0):
        self.respond, self.delay, self.fault_rate = respond, delay, fault_rate
        self.calls, self.faults, self.port = [], [], port
        self.in_flight = self.most_in_flight = 0
        self.last_reply = 0.0
        self.files, self.batches, self.batch_status = {}, {}, "completed"
        self.queries, self.most_queued, self.refuses_at_once = [], math.inf, False  # the queue is counted in calls
        self._waiting = {}
        self._random = random.Random(1)

    @property
    def bodies(self):
        return [body for _, _, body in self.calls]

    def __enter__(self):
        ready = threading.Event()

        async def serve():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            server = await asyncio.start_server(self._connection, "127.0.0.1", self.port, backlog=1024)
            self.port = server.sockets[0].getsockname()[1]
            self.url = f"http://127.0.0.1:{self.port}/v1"
            ready.set()
            await self._stop.wait()
            server.close()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _connection(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                data = await reader.readexactly(int(headers.get("content-length", 0)))
                method, path, _ = first.split()
                path, _, query = path.partition("?")
                self.queries.append(query)
                chat = path == "/v1/chat/completions"
                found = await self._chat(headers, json.loads(data)) if chat else self._batch(method, path, data)
                status, body, more = (*found, {})[:3]
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                head = f"HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n"
                head += "".join(f"{name}: {value}\r\n" for name, value in more.items())
                writer.write(head.encode() + b"retry-after-ms: 10\r\n\r\n" + body)
        writer.close()

    async def _chat(self, headers, body):
        self.calls.append((time.monotonic(), headers, body))
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(self.delay)
        self.in_flight -= 1
        self.last_reply = time.monotonic()
        if self._random.random() >= self.fault_rate:
            return self.respond(body)
        self.faults.append(fault := FAULTS[len(self.faults) % len(FAULTS)])
        if fault == "hang":
            await asyncio.sleep(3600)
        if fault == "drop":
            raise ConnectionError
        return (200, b'{"choices": [{"mess') if fault == "broken" else error(int(fault), "Try again.")

    def _batch(self, method, path, data):
        if (method, path) == ("POST", "/v1/files"):
            id = f"file-{len(self.files)}"
            self.files[id] = re.findall(rb'^\{"custom_id".*', data, re.M)
            return 200, {"id": id}
        if match := re.fullmatch(r"/v1/files/(.+)/content", path):
            return 200, b"\n".join(self.files[match[1]])
        if (method, path) == ("POST", "/v1/batches"):
            id, source = f"batch-{len(self.batches)}", json.loads(data)["input_file_id"]
            if sum(self._waiting.values()) + len(self.files[source]) > self.most_queued:
                refusal = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}
                if self.refuses_at_once:
                    return 400, {"error": refusal}
                self.batches[id] = {
                    "id": id,
                    "input_file_id": source,
                    "status": "failed",
                    "errors": {"data": [refusal]},
                }
                return 200, {"id": id, "status": "validating"}
            self._waiting[id] = len(self.files[source])
            good, bad = self.files.setdefault(f"{id}-out", []), self.files.setdefault(f"{id}-errors", [])
            for call in map(json.loads, reversed(self.files[source])):
                status, body = self.respond(call["body"])
                line = {"custom_id": call["custom_id"], "response": {"status_code": status, "body": body}}
                (good if status == 200 else bad).append(json.dumps(line).encode())
            files = {"input_file_id": source, "output_file_id": f"{id}-out", "error_file_id": f"{id}-errors"}
            self.batches[id] = {"id": id, **files}
            return 200, {"id": id, "status": "validating"}
        if path == "/v1/batches":
            return 200, {"data": list(self.batches.values()), "has_more": False}
        if match := re.fullmatch(r"/v1/batches/(.+)", path):
            self._waiting.pop(match[1], None)
            return 200, {"status": self.batch_status, **self.batches[match[1]]}
        return error(404, "Not Found")
