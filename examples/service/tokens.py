"""Reserves tokens before a call to a model, then settles what it used.

Start the service first: rate-limiter serve --rules tokens.yaml --memory
"""
import json
import os
from urllib.request import Request, urlopen

SERVICE = os.environ.get("RATE_LIMITER_URL", "http://127.0.0.1:8787")
HEADERS = {
    "Content-Type": "application/json",
    "X-Rate-Limiter-Token": os.environ.get("RATE_LIMITER_TOKEN", ""),
}


def post(path, **body):
    with urlopen(Request(SERVICE + path, json.dumps(body).encode(), HEADERS), timeout=5) as response:
        return json.load(response)


def call_model(prompt):
    """Put your own call here. It returns the reply and the tokens used."""
    return prompt.upper(), 1500


def chat(account, prompt, max_tokens):
    subject = {"attrs": {"account": account}}
    decision = post("/v1/consume", subject=subject, cost={"tokens": max_tokens}, estimate=True)
    if not decision["allowed"]:
        return 429, decision["headers"], "Too many tokens"
    used = 0  # A call that fails is refunded.
    try:
        reply, used = call_model(prompt)
        return 200, decision["headers"], reply
    finally:
        post("/v1/settle", receipt=decision["receipt"], cost={"tokens": used})


if __name__ == "__main__":
    for _ in range(6):
        status, headers, text = chat("acme", "hello", max_tokens=4000)
        print(status, headers["x-ratelimit-remaining"], text)
