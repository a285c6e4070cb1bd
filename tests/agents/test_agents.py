import itertools
import subprocess
import sys

import numpy as np
import pytest
from drawn_rules import drawn_rules
from positions import pinella_position, pinochle_game, played, random_positions

from meldzoo import agents, arena, envs
from meldzoo.agents.bots.champion import champion_file
from meldzoo.agents.heuristics import ratings, weights_of

QUICK_SEARCH = "search,base=heuristic,budget=16"


@pytest.mark.parametrize(
    "name", ["random", "heuristic", "champion", QUICK_SEARCH, pytest.param("search,budget=8", marks=pytest.mark.slow)]
)
def test_an_agents_choice_is_legal_and_owes_nothing_to_unseen_cards(variant, name):
    agent = agents.load(name)
    for number, game in enumerate(itertools.islice(random_positions(variant, 0), 0, 60, 5)):
        if not game.over:
            choices = []
            for world in (game, game.resample(game.to_move, number)):
                agent.reseed(number)
                choices.append(agent.choose(world))
            assert choices[0] == choices[1]
            assert choices[0] in game.legal_moves()
            weights = agent.weigh(game)
            assert (list(weights), sum(weights.values())) == (game.legal_moves(), pytest.approx(1))


def test_the_random_agent_gives_every_move_the_same_chance():
    game, agent = envs.new_game("pinochle-2p", seed=0), agents.load("random", seed=0)
    moves, counts = np.unique([agent.choose(game) for _ in range(2000)], return_counts=True)
    assert sorted(moves) == sorted(game.legal_moves())
    assert counts == pytest.approx(2000 / len(moves), rel=0.3)


def test_the_heuristic_beats_random_play(variant):
    assert arena.benchmark(variant, ["heuristic", "random"], 200).pairs[0].interval[0] > 10


def test_a_champion_is_small_and_says_how_it_was_made(variant):
    description = agents.load(champion_file(variant)).metadata
    assert champion_file(variant).stat().st_size <= 2_000_000
    assert (description.variant, description.training["seconds"] > 60) == (variant, True)


def test_the_heuristic_wins_a_trick_in_order_to_meld_and_keeps_the_meld():
    game = pinochle_game("QC", "AH TH KH QH JH AC JC", upcard="TH")
    assert agents.load("heuristic").choose(played(game, "play QC")) == "play AC"


def test_the_heuristic_feeds_points_to_a_partner_who_has_the_trick():
    game = pinochle_game(
        "9S AS AH TH TH KH KH QH QH JH JH 9H",
        "AS KS KS 9H",
        "JS 9S",
        "TS TS QS QS JS AD AD TD TD KD KD QD",
        variant="pinochle-4p",
    )
    assert agents.load("heuristic").choose(played(game, "play 9S, play AS, play JS")) == "play TS"


@pytest.mark.parametrize(
    ("position", "move"),
    [
        ({"hand": "4H 5H KS 9C", "pile": "6H 7H 8H 9H QC", "laying": False}, "take 5"),
        ({"hand": "5H KS 9C 3D", "theirs": ["4H JK=5H 6H"]}, "swap 5H 2"),
        ({"hand": "QS 3D"}, "attach QS 1 high"),
        ({"hand": "8H 8D", "theirs": ["3H 4H 5H 6H 7H"]}, "discard 8D"),
    ],
    ids=["takes the pile deep for a sesta", "frees a joker", "closes", "does not feed a sesta"],
)
def test_the_pinella_heuristic(position, move):
    other = "3C 3C 5C 5C 7C 7C JC JC KC KC"
    game = pinella_position(position.pop("hand"), "9S TS JS", other=other, **position)
    assert agents.load("heuristic").choose(game) == move


def test_the_pinellone_heuristic_beats_the_one_for_the_usual_rules():
    variant = envs.spec("pinella-2p")
    usual = weights_of(variant, variant.options({}))

    class Usual:
        def act(self, batch):
            return batch.legal.best_actions(ratings(batch, np.repeat(usual, len(batch))))

    result = arena.benchmark(variant.name, ["heuristic", Usual()], 30, **variant.named_rules["pinellone"])
    assert result.pairs[0].interval[0] > 100


class Peeker:
    def __init__(self):
        self.seen = []

    def choose(self, game):
        self.seen.append(game.hand(1 - game.to_move))
        return game.legal_moves()[0]


def test_a_users_agent_is_shown_the_unseen_cards_dealt_anew():
    game, peeker = envs.new_game("pinella-2p", seed=0), Peeker()
    agents.load(peeker, seed=0).choose(game)
    assert len(peeker.seen[0]) == 13
    assert peeker.seen[0] != game.hand(1 - game.to_move)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("heuristc", "did you mean 'heuristic'"),
        ("runs/nowhere", "no bot file or run folder"),
        ("nowhere:Bot", "cannot import"),
        ("json:Decoder", "unknown class"),
        ("search,budjet=9", "did you mean 'budget'"),
        (Peeker, "give an instance"),
        (3, "not an agent"),
    ],
)
def test_a_bad_name(name, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(name)


def test_pytorch_is_imported_only_for_a_network():
    code = (
        "import sys; from meldzoo import arena;"
        "arena.benchmark('pinochle-2p', ['heuristic', 'random'], 2); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_bot_plays_on_one_thread_and_leaves_the_users_setting():
    import torch

    bot, used = agents.load(champion_file("pinochle-2p")), []
    bot.network.register_forward_hook(lambda *_: used.append(torch.get_num_threads()))
    torch.set_num_threads(3)
    try:
        bot.choose(envs.new_game("pinochle-2p", seed=0))
        assert (used, torch.get_num_threads()) == ([1], 3)
    finally:
        torch.set_num_threads(1)


class Weigher(Peeker):
    def weigh(self, game):
        self.seen.append(game.hand(1 - game.to_move))
        return {game.legal_moves()[0].lower(): 0.25, game.legal_moves()[1]: 0.75}


def test_a_users_own_weigh_is_kept_and_sees_no_hidden_card():
    game, weigher = envs.new_game("pinochle-2p", seed=0), Weigher()
    weights = agents.load(weigher, seed=0).weigh(game)
    assert (list(weights), list(weights.values())[:3]) == (game.legal_moves(), [0.25, 0.75, 0])
    assert weigher.seen[0] != game.hand(1 - game.to_move)


def test_a_users_agent_has_its_own_past_and_can_tell_the_games_apart():
    class Recalling:
        def __init__(self):
            self.pasts = {}

        def choose(self, game):
            events, key = game.events(game.to_move), (game.id, game.to_move)
            assert events[: len(self.pasts.get(key, []))] == self.pasts.get(key, [])
            assert [bool(event["cards"]) for event in game.events(1 - game.to_move) if event["kind"] == "hand"] == [
                0,
                0,
            ]
            self.pasts[key] = events
            return game.legal_moves()[0]

    arena.benchmark("pinochle-2p", [agent := Recalling(), "random"], 3)
    assert [len(events) > 80 for events in agent.pasts.values()] == [True] * 6


def test_a_variant_has_no_champion_from_before_it_was_released():
    with pytest.raises(ValueError, match=r"no champion@0\.1 for auction-pinochle-3p"):
        arena.benchmark("auction-pinochle-3p", ["champion@0.1", "random"], 2)


def test_a_champion_has_a_network_once_its_variant_is_known():
    champion = agents.load("champion")
    with pytest.raises(ValueError, match="variant='pinochle-2p'"):
        _ = champion.network
    champion.choose(envs.new_game("pinochle-3p"))
    ours, theirs = (each.network.state_dict() for each in (champion, agents.load("champion", variant="pinochle-3p")))
    assert all(ours[name].equal(theirs[name]) for name in theirs)


@pytest.mark.parametrize("name", ["random", "heuristic", "champion", "search", "random+random"])
@pytest.mark.parametrize("method", ["choose", "weigh"])
def test_an_agent_that_is_given_a_table_for_a_game_says_so(name, method):
    with pytest.raises(ValueError, match=r"asked about a Game, .* not a dict"):
        getattr(agents.load(name), method)(envs.new_game("pinochle-4p").table(0))


def test_the_champion_has_met_every_named_set_and_its_whole_mix(variant):
    found, champion, random = envs.spec(variant), agents.load("champion"), np.random.default_rng(0)
    sets = [each for each in found.named_rules.values() if "pack" not in each]
    sets += [drawn_rules(variant, random) for _ in range(10)]
    assert [note for options in sets for note in champion.caveats(found, found.options(options))] == []


def test_under_pinellone_the_heuristic_beats_that_of_0_2_which_held_its_cards_back():
    rules = envs.spec("pinella-2p").named_rules["pinellone"]
    assert arena.benchmark("pinella-2p", ["heuristic", "heuristic@0.2"], 60, **rules).pairs[0].interval[0] > 0
