"""A setting that cannot take effect is refused, so that what runs is what was asked for."""

from collections.abc import Sequence

from meldzoo.agents.networks.building import BUILT_IN
from meldzoo.agents.networks.history_v0 import HistoryNetwork
from meldzoo.common.errors import BadInput
from meldzoo.common.yaml_files import lies_under
from meldzoo.envs import spec
from meldzoo.train.algorithms import settings_section
from meldzoo.train.config.algorithms import OptimizerSettings
from meldzoo.train.config.resolving import Request
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS, POOL, USER_ALGORITHM, Config

NOT_SHOWN = (
    "rule_mix cannot take effect, since the network is not shown the options: its features are too early a version"
)
OF_A_NETWORK = ("suit_width", "width", "action_width", "arguments", "history_rows")


def check_effects(new: Sequence[tuple[Request, Config]], others: Sequence[Config] = ()) -> None:
    """Refuse what the `new` runs are given, if none of them reads it, and none of a study's `others`."""
    unread = [_unread(config) for config in [*(config for _, config in new), *others]]
    for (request, config), own in zip(new, unread, strict=False):
        presets = [request.preset(), Request({"variant": config.variant}).preset()] if request.listed else []
        for name, value in request.given.items():
            is_asked = value is not None and not (name in request.listed and any(p.get(name) == value for p in presets))
            if is_asked and all(any(lies_under(name, heading) for heading in each) for each in unread):
                why = next(why for heading, why in own.items() if lies_under(name, heading))
                raise BadInput(f"{name} has no effect, since {why}")
        (mix := config.mix()).check()
        network = config.network
        if mix and not (_reads_features(config) and network.features_version > mix.variant.fixed_rules_features):
            raise BadInput(NOT_SHOWN)


def _reads_features(config: Config) -> bool:
    return config.network.features and config.network.architecture != HistoryNetwork.ARCHITECTURE


def _unread(config: Config) -> dict[str, str]:
    """The settings and whole sections that this run never reads, and why."""
    section, network = settings_section(config, None), config.network
    others = [name for name in BUILT_IN_ALGORITHMS if name != section]
    if config.algorithm in BUILT_IN_ALGORITHMS:
        others.append(USER_ALGORITHM)
    elif section != USER_ALGORITHM:  # A subclass of PPO still gets its arguments.
        others += [f"{USER_ALGORITHM}.{name}" for name in OptimizerSettings.model_fields]
    unread = dict.fromkeys(others, f"the algorithm is {config.algorithm}, whose settings are under {section}")
    taken = OF_A_NETWORK[-2:] if network.user_class else BUILT_IN[network.architecture].SETTINGS
    why = f"{network.user_class or network.architecture} does not take it"
    unread |= {f"network.{name}": why for name in OF_A_NETWORK if name not in taken}
    if network.architecture == HistoryNetwork.ARCHITECTURE:
        unread |= dict.fromkeys(["network.features", "network.features_version"], why)
    reasons = {
        "pool": not config.opponents.get(POOL) and "opponents gives the pool no weight",
        "reward_shaping": config.reward is not None and "a reward of your own is paid at the end",
        "matches": not config.rules.get("match") and "rules.match is not true",
        "matches.single_deals": not config.learns_match_equity and "whole matches are played",
        "positions": config.positions.source is None and "there is no positions.source",
        "network.lowest_bids": spec(config.variant).definition.first_bid is None and f"{config.variant} has no bidding",
        "evaluation.rules": not config.evaluation.against and "evaluation.against names nobody",
    }
    return unread | {name: why for name, why in reasons.items() if why}
