"""A loopback server that speaks OpenAI's chat and batch APIs, and can be slow or faulty on purpose."""

import asyncio
import json
import random
import re
import threading
import time
import zlib
from contextlib import suppress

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


class ChatServer:
    """`respond(body)` returns a status and a JSON body. `calls` has each chat request's time, headers and body."""

    def __init__(self, respond=by_hash, delay=0.0, fault_rate=0.0):
        self.respond, self.delay, self.fault_rate = respond, delay, fault_rate
        self.calls, self.faults = [], []
        self.in_flight = self.most_in_flight = 0
        self.last_reply = 0.0
        self.files, self.batches, self.batch_status = {}, {}, "completed"
        self._random = random.Random(1)

    @property
    def bodies(self):
        return [body for _, _, body in self.calls]

    def __enter__(self):
        ready = threading.Event()

        async def serve():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=1024)
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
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
                chat = path == "/v1/chat/completions"
                status, body = await self._chat(headers, json.loads(data)) if chat else self._batch(method, path, data)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                head = f"HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n"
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
            good, bad = self.files.setdefault(f"{id}-out", []), self.files.setdefault(f"{id}-errors", [])
            for call in map(json.loads, reversed(self.files[source])):
                status, body = self.respond(call["body"])
                line = {"custom_id": call["custom_id"], "response": {"status_code": status, "body": body}}
                (good if status == 200 else bad).append(json.dumps(line).encode())
            files = {"input_file_id": source, "output_file_id": f"{id}-out", "error_file_id": f"{id}-errors"}
            self.batches[id] = {"id": id, **files}
            return 200, {"id": id, "status": "validating"}
        if path.startswith("/v1/batches?"):
            return 200, {"data": list(self.batches.values()), "has_more": False}
        if match := re.fullmatch(r"/v1/batches/(.+)", path):
            return 200, {**self.batches[match[1]], "status": self.batch_status}
        return error(404, "Not Found")
