"""A trained network as an agent."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from meldzoo.agents.base import LOGIT_PRUNE_MARGIN, Actions, Agent, Evaluation, Scores, by_move
from meldzoo.agents.match_equity import MatchEquity
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.scorer import Scorer
from meldzoo.agents.networks.storage import digest_of
from meldzoo.common.errors import BadInput
from meldzoo.common.upgrade import FORMATS
from meldzoo.common.validation import Settings
from meldzoo.common.yaml_files import flattened, lies_under, nested
from meldzoo.envs import Batch, Game, RuleMix
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant

if TYPE_CHECKING:
    from meldzoo.agents.networks.base import Network


class BotMetadata(Settings):
    kind: Literal["bot"] = "bot"
    format: int = FORMATS["bot"]
    variant: str
    rules: dict[str, Any]
    rule_mix: dict[str, list[Any]] = Field(default={})
    """By an option's dotted name, the values that it has met, in place of the one in `rules`."""
    observation_version: int
    network: NetworkConfig
    training: dict[str, Any]
    by_chance: bool = False
    """Whether it samples the softmax of its scores, and does not take the best."""
    mixture: list[Annotated[float, Field(gt=0, le=1)]] = Field(default=[], max_length=1000)
    """If it has several networks, the chance of each to play a deal. Their weights are named `0/...`, `1/...`."""

    def rules_met(self) -> RuleMix:
        fixed = dict(flattened(self.rules))
        varied = [name for name in fixed for each in self.rule_mix if lies_under(name, each)]
        return RuleMix(self.variant, self.rule_mix, **nested({name: fixed[name] for name in fixed.keys() - varied}))

    @property
    def run_config(self) -> dict[str, Any] | None:
        return config if isinstance(config := self.training.get("config"), dict) else None

    @property
    def algorithm(self) -> str | None:
        config = self.run_config
        return str(config["algorithm"]) if config and "algorithm" in config else None

    @property
    def has_action_values(self) -> bool:
        """Whether its scores are action values, and not logits."""
        return bool(self.training.get("action_values"))

    @property
    def has_match_equity(self) -> bool:
        """Whether it learned matches deal by deal, among single deals. It is then at home in both, at any target."""
        return bool(self.training.get("match_equity"))

    @property
    def has_state_values(self) -> bool:
        """Whether its values are the game's own reward that is still to come, shaped by the potentials."""
        return bool(self.training.get("state_values"))


class Bot(Agent):
    """Plays the move that its network scores highest, or if its file says so samples its probabilities.

    Under PPO the scores are logits, and its probabilities are their softmax. Under Deep Monte Carlo they are action
    values, so the best move has all of the probability.
    """

    def __init__(
        self, name: str, model: Scorer, metadata: BotMetadata, seed: int | None = None, sha256: str | None = None
    ) -> None:
        """`sha256` is that of the file that it was read from."""
        super().__init__(name, seed)
        self._sha256 = sha256
        self.model, self.metadata, self.history = model, metadata, bool(model.history)
        self.trained_with, self.is_deterministic = metadata.run_config, not metadata.by_chance
        self.is_portable, self.bidding = metadata.network.user_class is None, metadata.network.bidding
        self._has_action_values = metadata.has_action_values
        self._trained_on_matches = bool(metadata.rules.get("match"))
        self.prune_margin = np.inf if self._has_action_values else LOGIT_PRUNE_MARGIN
        self._checked: tuple[Variant, MatchOptions] | None = None

    @property
    def network(self) -> "Network":
        """Its PyTorch module. A built-in network plays compiled until this is taken, and then as the module does."""
        return self.model.network

    @cached_property
    def _rules_met(self) -> RuleMix:
        return self.metadata.rules_met()

    def act(self, batch: Batch) -> Actions:
        """A forced move does not go through the network."""
        self.check(batch.spec, batch.rule_options)
        actions, rows = batch.legal.actions[batch.legal.starts], np.flatnonzero(batch.legal.counts > 1)
        if len(rows):
            decisions = self.model.decisions(batch, rows)
            actions[rows] = self._actions(decisions.legal, self.model.infer(decisions, values=False)[0])
        return actions

    def evaluate(self, batch: Batch) -> Evaluation:
        self.check(batch.spec, batch.rule_options)
        scores, values = self.model.infer_all(batch)
        actions = self._actions(batch.legal, scores)
        probabilities = batch.legal.one_hot(actions) if self._has_action_values else batch.legal.softmax(scores)
        return Evaluation(probabilities, None if values is None else self._expected_rewards(batch, values), actions)

    def policy(self, batch: Batch) -> NDArray[np.float64] | None:
        if not self.metadata.by_chance:
            return super().policy(batch)
        self.check(batch.spec, batch.rule_options)
        decisions, policy = self.model.decisions(batch), np.zeros(len(batch.legal.actions))
        policy[decisions.places] = decisions.legal.softmax(self.model.infer(decisions, values=False)[0])
        return policy

    def scores(self, batch: Batch) -> Scores:
        self.check(batch.spec, batch.rule_options)
        return self.model.infer_all(batch, values=False)[0]

    def shortfalls(self, game: Game) -> dict[str, float] | None:
        if not self._has_action_values or self._trained_on_matches:
            return None
        batch = self._batch_of(game)
        scores = self.scores(batch)
        return by_move(game, batch, (scores.max() - scores) * game.spec.points_per_reward)

    def check(self, variant: Variant, options: MatchOptions) -> None:
        if self._checked == (variant, options):
            return
        if variant.name != self.metadata.variant:
            raise BadInput(f"{self.name} plays {self.metadata.variant}, not {variant.name}")
        for caveat in self.caveats(variant, options):
            warnings.warn(caveat, stacklevel=2)
        self._checked = variant, options

    def caveats(self, variant: Variant, options: MatchOptions) -> list[str]:
        changes = self._rules_met.unmet(
            options, in_matches=self._trained_on_matches and not self.metadata.has_match_equity
        )
        return [f"{self.name} was trained under other rules: {'; '.join(changes)}"] if changes else []

    def hashes(self, variant: Variant) -> dict[str, str]:
        return {self.name: self._sha256 or digest_of(self.model.packed())}

    def _actions(self, legal: LegalActions, scores: Scores) -> Actions:
        places = legal.sample(scores, self._random) if self.metadata.by_chance else legal.best(scores)
        return legal.actions[legal.starts + places]

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        """A user's network also counts by its code, or by its `version` where that has no file."""
        metadata, code = self.metadata, self.model.code()
        if code == [None, None]:
            return None
        shape = metadata.network.model_dump(exclude={"user_class"}, exclude_defaults=True)
        meanings = [metadata.has_action_values, metadata.has_state_values, metadata.has_match_equity]
        meanings += [True] * metadata.by_chance
        return ["bot", digest_of(self.model.packed()), shape, meanings, self._trained_on_matches, code]

    def _expected_rewards(self, batch: Batch, values: Scores) -> Scores | None:
        """The network learns the shaped reward still to come, which leaves out the potential."""
        metadata, is_match = self.metadata, batch.rule_options.match
        if not metadata.has_state_values or (is_match != self._trained_on_matches and not metadata.has_match_equity):
            return None
        if not (is_match and metadata.has_match_equity):
            return values + batch.potentials()
        equity, scores = MatchEquity.of(batch), batch.opening_scores()
        expected = equity.equities(scores) + equity.slopes(scores) * (values + batch.deal_leads())[:, None]
        sides = batch.spec.sides
        return expected[np.arange(len(batch)), batch.seats % sides].clip(-1 / (sides - 1), 1).astype(np.float32)
