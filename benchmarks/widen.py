"""Give a bot's network more units, without changing its play, so that it has room to learn more."""

from pathlib import Path

from meldzoo import envs
from meldzoo.agents.bots.files import read_bot
from meldzoo.agents.networks.building import new_model
from meldzoo.agents.networks.storage import write_packed
from meldzoo.agents.networks.tensors import pack, unpack


def widen(bot: Path, out: Path, **widths: int) -> None:
    """The new units begin at random, and the old ones give them no weight."""
    packed, metadata, _ = read_bot(bot)
    shape = metadata.network.model_copy(update=widths)
    wider = new_model(envs.spec(metadata.variant), shape, None).network.state_dict()
    for name, old in unpack(packed).items():
        wider[name][: len(old)] = 0
        wider[name][tuple(map(slice, old.shape))] = old
    write_packed(out, pack(wider), metadata.model_copy(update={"network": shape}))
