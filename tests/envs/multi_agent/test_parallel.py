import pettingzoo
import pytest
from pettingzoo.test import parallel_api_test

from meldzoo import envs


def test_pettingzoo_accepts_it(variant, capsys):
    parallel_api_test(pettingzoo.make("parallel", f"meldzoo/{variant}-v0"), num_cycles=300)
    assert "Passed" in capsys.readouterr().out


@pytest.mark.lowest
def test_the_seats_that_are_not_to_move_wait():
    env, game = envs.make_parallel("pinochle-3p"), envs.new_game("pinochle-3p", seed=1)
    seen, infos = env.reset(seed=1)
    with pytest.raises(envs.IllegalMove, match="is to move"):
        env.step({})
    while env.agents:
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in env.agents)
        actions = {agent: seen[agent]["action_mask"].argmax() for agent in env.agents}
        assert [agent for agent in actions if actions[agent] != env.wait] == [f"player_{game.to_move}"]
        assert infos[f"player_{game.to_move}"]["to_move"]
        game.step(min(actions.values()))
        seen, rewards, terminations, _, infos = env.step(actions)
    assert (game.over, all(terminations.values())) == (True, True)
    assert rewards["player_0"] == pytest.approx((3 * game.scores[0] - sum(game.scores)) / 200)
