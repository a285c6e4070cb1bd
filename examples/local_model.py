"""Benchmark a chat model that runs here, against `random`. It needs `pip install transformers`.

python examples/local_model.py HuggingFaceTB/SmolLM2-135M-Instruct --out smol
"""

import argparse
from copy import deepcopy

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from meldzoo import agents, arena, envs


class Model:
    def __init__(self, name: str, tokens: int, device: str) -> None:
        self.name, self.version, self.tokens = name, f"{name}, {tokens} tokens", tokens
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.network = AutoModelForCausalLM.from_pretrained(name, dtype="auto").to(device)

    def ask(self, prompt: str) -> str:
        """The model's own answer, which meldzoo reads or refuses."""
        given = self.encoded(self.chat(prompt))
        mask = torch.ones_like(given)
        written = self.network.generate(given, attention_mask=mask, max_new_tokens=self.tokens, do_sample=False)
        return self.tokenizer.decode(written[0, given.shape[1] :], skip_special_tokens=True)

    @torch.inference_mode()
    def choose(self, game: envs.Game) -> str:
        """The legal move with which the model is likeliest to go on from "Move:", and stop."""
        if len(moves := game.legal_moves()) == 1:
            return moves[0]
        given = self.encoded(self.chat(game.prompt(game.to_move)) + "Move:")
        past = self.network(given[:, :-1], logits_to_keep=1).past_key_values

        def log_probability(move: str) -> float:
            tokens = torch.hstack([given[:, -1:], self.encoded(f" {move}{self.tokenizer.eos_token}")])
            logits = self.network(tokens[:, :-1], past_key_values=deepcopy(past)).logits
            return logits[0].float().log_softmax(-1).gather(1, tokens[0, 1:, None]).sum().item()

        return max(moves, key=log_probability)

    def chat(self, prompt: str) -> str:
        messages = [{"role": "user", "content": prompt}]
        return self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)

    def encoded(self, text: str) -> torch.Tensor:
        return self.tokenizer(text, add_special_tokens=False, return_tensors="pt").input_ids.to(self.network.device)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="its name on Hugging Face, or its folder")
parser.add_argument("--variant", default="pinochle-2p", choices=envs.VARIANTS)
parser.add_argument("--deals", type=int, default=8)
parser.add_argument("--tokens", type=int, default=256, help="the most in one answer")
parser.add_argument("--likeliest", action="store_true", help="play the legal move that the model finds likeliest")
parser.add_argument("--device", default="cpu")
parser.add_argument("--out", help="a folder for the journal")
asked = parser.parse_args()

model = Model(asked.model, asked.tokens, asked.device)
player = (
    model if asked.likeliest else agents.TextAgent(model.ask, concurrency=1, name=model.name, version=model.version)
)
result = arena.benchmark(asked.variant, [player, "random"], asked.deals, on_fault="random", out=asked.out)
print(result.as_markdown())
