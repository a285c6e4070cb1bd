"""Version 1 of the suite: what each task fixes. A change to any of this is a new version."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from meldzoo.agents.names import parse_name
from meldzoo.common.curve_files import EXPLOITABILITY
from meldzoo.common.errors import BadInput
from meldzoo.common.yaml_files import lies_under
from meldzoo.train.config.resolving import dotted
from meldzoo.train.studies.plan import Setting, read_plan, safe_name

VERSION = 1
SEEDS = 5
OPPONENT, OPPONENTS_LABEL = "heuristic@0.3", "heuristic"
BENCHMARK_DECKS, CURVE_DECKS, CURVE_POINTS = 2000, 200, 10
MOST_OVER_BUDGET = 1.25  # A run ends with the update that reaches its budget.
FIXED = {
    "the game": ("variant", "rules", "rule_mix"),
    "the budget": ("steps", "minutes", "start_from"),
    "the seeds": ("seed", "seeds"),
    "the evaluation": ("evaluation", "benchmark_deals"),
    "one row for each config": ("vary",),
}
# The change that each makes to the presets.
REFERENCES: dict[str, dict[str, Any]] = {
    **{name: {"algorithm": name} for name in ("ppo", "dmc", "mmd", "rnad", "dqn", "nfsp", "psro")},
    "ppo-history": {"network": {"architecture": "history-v0"}},
}


class Task(NamedTuple):
    name: str
    variant: str
    steps: int
    small_pack: str | None = None

    @property
    def measure(self) -> str:
        return "Exploitability" if self.small_pack else f"Points a deal against {OPPONENT}"

    def tag(self, play: str) -> str:
        """That of the curve of its score, for a bot that plays so."""
        return EXPLOITABILITY[play] if self.small_pack else f"points_per_deal/{OPPONENTS_LABEL}"

    def setting(self, name: str, changes: Mapping[str, Any], seeds: range, out: Path) -> Setting:
        """The runs of the row of that `name`, as a part of a study."""
        for key in dotted(changes):
            if what := next((what for what, keys in FIXED.items() if any(lies_under(key, k) for k in keys)), None):
                raise BadInput(f"{name} sets {key}, but the suite fixes {what}: leave it out")
        evaluation = {"against": [OPPONENT], "labels": {OPPONENT: OPPONENTS_LABEL}, "deals": CURVE_DECKS}
        fixed = {
            "variant": self.variant,
            "rules": self.small_pack or {},
            "steps": self.steps,
            "evaluation": evaluation | {"every": self.steps // CURVE_POINTS},
            "seeds": list(seeds),
            "benchmark_deals": BENCHMARK_DECKS,
        }
        (setting,) = read_plan({**changes, **fixed}, out / self.name / safe_name(name), name)
        met = [agent for text in setting.config.opponents for agent in parse_name(text).walk()]
        if any(agent.head == OPPONENT for agent in met):
            raise BadInput(f"{name} trains against {OPPONENT}, which the suite keeps for its evaluation")
        return setting._replace(label=f"{name} in {self.name}")


TASKS = {
    task.name: task
    for task in (
        Task("pinochle-mini", "pinochle-2p", 1_000_000, "mini"),
        Task("pinella-mini", "pinella-2p", 1_000_000, "mini"),
        Task("pinochle-2p", "pinochle-2p", 2_000_000),
        Task("pinella-2p", "pinella-2p", 2_000_000),
        Task("auction-pinochle-4p", "auction-pinochle-4p", 2_000_000),
    )
}
