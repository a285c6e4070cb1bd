"""The points of the learning curves: the bot against fixed opponents, on deals that are the same in every run."""

import warnings
from contextlib import suppress
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent
from meldzoo.agents.bots.noisy import Noise, NoisyPolicy
from meldzoo.arena.duplicate import Duel, duel, lineups
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.arena.summary import cut_off_note
from meldzoo.common.console import notify
from meldzoo.common.curve_files import EXPLOITABILITY
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import deal_game
from meldzoo.envs.rule_mix import RuleMix
from meldzoo.envs.seeds import Purpose, streams
from meldzoo.envs.trees.building import NoTree, tree_of
from meldzoo.envs.trees.tree import GameTree
from meldzoo.train.config.pace import evaluation_decks
from meldzoo.train.trainer import Trainer

SAMPLE_SEED = 0


class Evaluator:
    def __init__(self, trainer: Trainer) -> None:
        settings = trainer.config.evaluation
        self._trainer = trainer
        self._opponents = {settings.label(name): trainer.seat(name) for name in settings.against}
        names = _named_rules_within(trainer.mix, trainer.variant) if settings.rules is None else settings.rules
        self._named_rules = {name: _usual_but(name, trainer.mix, trainer.variant) for name in names}

    def figures(self) -> dict[str, float]:
        """By TensorBoard tag. How the bot plays is counted against the last opponent."""
        trainer, bot = self._trainer, self._trainer.bot()
        figures: dict[str, float] = {}
        for name, opponent in self._opponents.items():
            result = self._duel(bot, opponent, trainer.options)
            if result.cut_off.any():
                warnings.warn(cut_off_note("Some of the evaluation's", trainer.options.max_deals), stacklevel=1)
            mean, (low, high) = mean_and_interval(result.margins)
            figures |= {f"points_per_deal/{name}": mean, f"win_rate/{name}": float(result.wins.mean())}
            figures |= {f"interval/{name}/low": low, f"interval/{name}/high": high}
            play = trainer.variant.definition.play_figures(result.tallies[0].tolist())
            figures |= {f"play/{name}": figure for name, figure in play.items()}
        for name, opponent in [*self._opponents.items()][-1:]:
            margins = self._greedy_and_sampled(bot, opponent, figures[f"points_per_deal/{name}"])
            figures |= {f"{play}/{name}": margin for play, margin in margins.items()}
            figures |= self._under_named_rules(bot, opponent)
        return figures | self._exploitability()

    def _duel(self, bot: Agent, opponent: Agent, options: MatchOptions) -> Duel:
        trainer, variant = self._trainer, self._trainer.variant
        duels = len(self._opponents) + len(self._named_rules) + 1
        rows = duels * len(lineups(variant.sides)) * variant.deal_rows
        decks = evaluation_decks(trainer.config, rows, is_last=trainer.progress == 1)
        for agent in (bot, opponent):
            agent.reseed(0)
        with trainer.repeatable(0):
            return duel(variant, options, bot, opponent, streams(Purpose.EVALUATION, 0, decks))

    def _greedy_and_sampled(self, bot: Agent, opponent: Agent, own_margin: float) -> dict[str, float]:
        """The bot plays one of those ways. Action values give no policy to sample, so with them both are the same."""
        algorithm, margins = self._trainer.algorithm, dict.fromkeys(EXPLOITABILITY, own_margin)
        if algorithm.by_chance or not algorithm.action_values:
            play, temperature = ("greedy", 0) if algorithm.by_chance else ("sampled", 1)
            other = NoisyPolicy(play, bot, Noise(temperature=temperature))
            margins[play] = float(self._duel(other, opponent, self._trainer.options).margins.mean())
        return margins

    def _exploitability(self) -> dict[str, float]:
        """Exact, under the rules of a small pack: of the bot's best scored moves, and of its policy's own chances."""
        if self._tree is None:
            return {}
        tree, plans = self._tree, np.zeros((2, self._tree.sequences))
        for chance, bot in self._trainer.bot().mixture():
            with self._trainer.repeatable(0):
                policies = tree.ask(partial(_both_policies, bot), history=bot.history)
            plans += chance * np.array([tree.plan_of(policy) for policy in policies])
        return dict(zip(EXPLOITABILITY.values(), map(tree.exploitability, plans), strict=True))

    @cached_property
    def _tree(self) -> GameTree | None:
        variant, options = self._trainer.variant, self._trainer.options
        if variant.pack_under(options) is variant.pack:
            return None
        try:
            return tree_of(variant, options)
        except NoTree as fault:
            notify(f"The curves have no exploitability: {fault}.")
            return None

    def _under_named_rules(self, bot: Agent, opponent: Agent) -> dict[str, float]:
        figures: dict[str, float] = {}
        for name, options in self._named_rules.items():
            result = self._duel(bot, opponent, options)
            mean, (low, high) = mean_and_interval(result.margins)
            figures |= {f"rules/{name}": mean, f"interval/rules/{name}/low": low, f"interval/rules/{name}/high": high}
        return figures

    def sample_deal(self) -> str:
        """The bot playing itself, always from the same deck."""
        trainer = self._trainer
        game, bot = deal_game(trainer.variant, trainer.options, SAMPLE_SEED, None), trainer.bot()
        lines = [f"Seat {seat} is dealt {' '.join(game.hand(seat))}" for seat in range(trainer.variant.seats)]
        lines += ["", game.view(game.to_move or 0), ""]
        while not game.over and game.table(0)["deal"] == 1:
            with trainer.repeatable(0):
                chances = bot.weigh(game)
            move = max(chances, key=chances.__getitem__)
            lines.append(f"Seat {game.to_move}: {move:<24} {chances[move]:4.0%}")
            game.play(move)
        return "\n".join([*lines, f"Scores: {', '.join(map(str, game.scores))}"])


def _usual_but(named_rules: str, mix: RuleMix, variant: Variant) -> MatchOptions:
    return variant.options(mix.usual.model_dump() | variant.named_rules[named_rules])


def _named_rules_within(mix: RuleMix, variant: Variant) -> list[str]:
    within = []
    for name in variant.named_rules if mix else ():
        with suppress(BadInput):  # A small pack cannot be dealt under every set.
            within += [] if mix.unmet(_usual_but(name, mix, variant), in_matches=False) else [name]
    return within


def _both_policies(bot: Agent, batch: Batch) -> NDArray[np.float64]:
    probabilities = bot.evaluate(batch).probabilities
    return np.stack([batch.legal.one_hot(batch.legal.best_actions(probabilities)), probabilities])
