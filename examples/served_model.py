"""Benchmark a chat model on an OpenAI-compatible server, against `random`.

python examples/served_model.py http://localhost:8000/v1 my-model --out served
"""

import argparse
import json
import os
from urllib.request import Request, urlopen

from meldzoo import agents, arena, envs

SECONDS = 600


class Model:
    def __init__(self, address: str, name: str, key: str | None) -> None:
        self.address, self.name, self.version = address.rstrip("/"), name, f"{name} at {address}"
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})

    def ask(self, prompt: str, **more: object) -> str:
        """The model's own answer, which meldzoo reads or refuses."""
        body = {"model": self.name, "messages": [{"role": "user", "content": prompt}], **more}
        request = Request(f"{self.address}/chat/completions", json.dumps(body).encode(), self.headers)
        with urlopen(request, timeout=SECONDS) as response:
            return json.load(response)["choices"][0]["message"]["content"] or ""

    def choose(self, game: envs.Game) -> str:
        """The server holds the answer to a JSON object with a legal move."""
        if len(moves := game.legal_moves()) == 1:
            return moves[0]
        fields = {"move": {"type": "string", "enum": moves}}
        schema = {"type": "object", "properties": fields, "required": ["move"], "additionalProperties": False}
        form = {"type": "json_schema", "json_schema": {"name": "move", "strict": True, "schema": schema}}
        return game.parse(self.ask(game.prompt(game.to_move), response_format=form))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("address", help="the server's, up to /v1")
parser.add_argument("model")
parser.add_argument("--key-in", metavar="VARIABLE", help="the environment variable that has the server's key")
parser.add_argument("--variant", default="pinochle-2p", choices=envs.VARIANTS)
parser.add_argument("--deals", type=int, default=8)
parser.add_argument("--constrained", action="store_true", help="let the server allow only legal moves")
parser.add_argument("--on-fault", default="stop", help="the agent that moves when the model fails to, like random")
parser.add_argument("--out", help="a folder for the journal")
asked = parser.parse_args()

model = Model(asked.address, asked.model, asked.key_in and os.environ[asked.key_in])
player = model if asked.constrained else agents.TextAgent(model.ask, name=model.name, version=model.version)
result = arena.benchmark(asked.variant, [player, "random"], asked.deals, on_fault=asked.on_fault, out=asked.out)
print(result.as_markdown())
