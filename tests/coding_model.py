"""A scripted hosted model that never reads a prompt's numbers, and gets them through the code tool."""

import json
import re

from chat_server import completion


def calling(*codes, name="python", text=None, **more):
    calls = [
        {"id": f"c{at}", "type": "function", "function": {"name": name, "arguments": json.dumps({"code": code})}}
        for at, code in enumerate(codes)
    ]
    return completion(text, "tool_calls", tool_calls=calls, **more)


def results(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def coder(body):
    """For `own_items.write_items`. Its second call works only if the first one's variable was kept."""
    question, *options = body["messages"][0]["content"].rpartition("Question: ")[2].split("\n")[:5]
    if "tools" not in body:
        return completion("A")
    if not (seen := results(body)):
        return calling(f"found = data.iloc[:, 0].{'max' if 'largest' in question else 'min'}()", text="Let me look.")
    if len(seen) == 1:
        return calling("print(found)")
    right = [line[0] for line in options if re.fullmatch(r"-?[\d.]+\s*", seen[1]) and float(line[3:]) == float(seen[1])]
    return completion(f"Answer: {right[0] if right else 'A'}")
