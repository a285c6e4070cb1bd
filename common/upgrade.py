"""Stored data, lifted to today's format as it is opened. No other module knows what an earlier release stored.

A lift works on plain data, and states its values itself, since what an old file means must never follow today's
defaults. To change a format, raise its number in `FORMATS`, add a lift from the old number, and keep a sample.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from meldzoo.common.curve_files import METRICS, as_columns, read_curves
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, is_whole
from meldzoo.common.yaml_files import laid_over, lies_under, read_mapping

Fields = dict[str, Any]

# A `run` is the config in a run's folder. A `config` is any file that is given for new training.
FORMATS = {"bot": 2, "checkpoint": 2, "config": 2, "journal": 2, "result": 1, "run": 2, "saved game": 1, "study": 2}

# A run of format 1 that lacks one of these settings began before it existed, and was trained like this.
FIRST_NETWORK = {"architecture": "card-v0", "features_version": 0}
FIRST_SETTINGS = {
    "workers": 1,
    "baselines": "0.2",
    "network": FIRST_NETWORK,
    "ppo": {"optimizer": "adam", "prune": 0.0, "thinning": 0.0, "normalize_by_turn": False},
    "dmc": {"optimizer": "adam"},
    "user_algorithm": {"optimizer": "adam", "learning_rate": 5e-3, "minibatches": 32},
    "matches": {"by_deal": False},
}
FIRST_HISTORY_ROWS = 64
# A study file that leaves one of these out got another value in an earlier release than it does today.
CHANGED_DEFAULTS = (
    *("deals", "dmc", "evaluation", "matches.by_deal", "network", "pool.every"),
    *("ppo.minibatches", "ppo.normalize_by_turn", "ppo.optimizer", "ppo.prune", "ppo.thinning", "user_algorithm"),
)
BARE = ("random", "heuristic", "champion", "search")  # These never stood for a file.
AGENT_SETTINGS = ("opponents", "start_from", "evaluation.against", "evaluation.labels")


def upgrade(kind: str, fields: Mapping[str, Any], source: str | Path, bots: Collection[str] = ()) -> Fields:
    """The `fields` of something of that `kind` that was stored at `source`, as today's meldzoo would store them.

    `bots` are the names that are known to stand for bot files. A later format is refused.
    """
    version: Any = fields.get("format")
    newest = FORMATS[kind]
    if not is_whole(version) or version < 1:
        raise BadInput(f"{source} is damaged: its format is {brief(version)}")
    if version > newest:
        raise BadInput(f"{source} has format {version}, and this meldzoo reads up to {newest}: upgrade meldzoo")
    lifted = dict(fields)
    try:
        for (of_kind, from_format), lift in LIFTS.items():
            if of_kind == kind and from_format >= version:
                lifted = lift(lifted, Path(source), bots)
    except (AttributeError, KeyError, TypeError):
        raise BadInput(f"{source} is damaged, or is not a meldzoo {kind}") from None
    return lifted | {"format": newest}


def _bot(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    """The first bots did not say what their scores and values are, which their algorithm then decided."""
    config = fields["training"].get("config")
    algorithm = config.get("algorithm") if isinstance(config, dict) else None
    meanings = {"action_values": algorithm == "dmc", "state_values": algorithm == "ppo"} if algorithm else {}
    return fields | {"network": _network(fields["network"]), "training": meanings | fields["training"]}


def _network(network: Fields) -> Fields:
    """A user's class with `history = True` got a fixed number of rows."""
    own = {"architecture": "user-v0", "history_rows": FIRST_HISTORY_ROWS} if network.get("class") else {}
    return FIRST_NETWORK | network | own


def _checkpoint(fields: Fields, path: Path, _: Collection[str]) -> Fields:
    """A checkpoint left the run's settings and its curves to the files beside it."""
    bots = {name: upgrade("bot", bot, path) for name, bot in fields.get("bots", {}).items()}
    settings = path.with_name("config.yaml")
    config = upgrade("run", read_mapping(settings, AGENT_SETTINGS), settings, bots)
    rows = []
    with suppress(BadInput):  # A file that is beyond reading is kept aside when the run is resumed.
        rows = [row for row in read_curves(path.with_name(METRICS)) if row["steps"] <= fields["steps"]]
    return fields | {"bots": bots, "config": config, "curves": as_columns(rows)}


def _run(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    if "deals" not in (fields.get("evaluation") or ()):
        raise BadInput(f"{path} is cut short: it lacks evaluation.deals")
    config = laid_over(FIRST_SETTINGS, fields)
    if "workers" not in fields and config["start_from"] == "champion":
        config["start_from"] = "champion@0.1"
    return _with_pinned_agents(config | {"network": _network(config["network"])}, bots)


def _config(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    """A run's config also had the settings that it never read, with the defaults of its time."""
    unread = {
        "ppo": fields.get("algorithm") == "dmc",
        "dmc": fields.get("algorithm", "dmc") != "dmc",
        "user_algorithm": fields.get("algorithm") in ("ppo", "dmc"),
        "pool": "opponents" in fields and not fields["opponents"].get("pool"),
        "matches": "rules" in fields and not fields["rules"].get("match"),
    }
    config = {name: value for name, value in fields.items() if not unread.get(name)}
    if (network := fields.get("network") or {}).get("class"):
        config["network"] = {name: value for name, value in network.items() if not name.endswith("width")}
    elif network.get("architecture") == "feature-v0":
        config["network"] = {name: value for name, value in network.items() if name != "suit_width"}
    return _with_pinned_agents(config, bots) if "baselines" in config else config


def _with_pinned_agents(config: Fields, bots: Collection[str]) -> Fields:
    """`baselines` named the release that the bare names `heuristic` and `champion` stood for."""
    release = config.pop("baselines")

    def pinned(name: str) -> str:
        name = re.sub(
            r"(^|\+)search(?=$|[,+])(?![^+]*,\s*base\s*=)", r"\1search,base=champion", _with_quotes(name, bots)
        )
        return re.sub(r"(^|\+|base=)(heuristic|champion)(?=$|[,+])", rf"\1\2@{release}", name)

    if "opponents" in config:
        weights: Fields = {}
        for name, weight in config["opponents"].items():
            weights[pinned(name)] = weights.get(pinned(name), 0) + weight
        config["opponents"] = weights
    if config.get("start_from"):
        config["start_from"] = pinned(config["start_from"])
    if against := (config.get("evaluation") or {}).get("against"):
        labels = {pinned(name): name for name in against if pinned(name) != name}
        pins = {"against": list(dict.fromkeys(map(pinned, against))), "labels": labels}
        config["evaluation"] = config["evaluation"] | pins
    return config


def _with_quotes(name: str, bots: Collection[str]) -> str:
    """The file system used to decide which part of a name was a path. Now one that could be misread is quoted."""

    def quoted(text: str) -> str:
        return "'{}'".format(text.replace("'", "''"))

    for path in sorted(bots, key=len, reverse=True):
        words = r"random|heuristic|champion|search|ismcts|equilibrium|program|[\w.]+:\w+"
        is_misread = re.search(rf"\+|,(level|temperature)=|^({words})(,|$)|^['\"]", path) and path not in BARE
        alone = quoted(path) if is_misread else path
        as_base = quoted(alone) if is_misread or "," in path else path
        for before, written in ((r"^|(?<=\+)", alone), ("(?<=base=)", as_base)):
            name = re.sub(rf"(?:{before}){re.escape(path)}(?=$|[,+])", written.replace("\\", "\\\\"), name)
    return name


def _saved_game(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    return fields | {"players": [name and _with_quotes(name, fields["bot_files"]) for name in fields["players"]]}


def _journal(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    """An agent was known by the hashes of its files, and the stand-in by its name.

    With bidding, a weak level had no caution. One that has played in the journal goes on without.
    """
    has_bidding = fields["variant"].startswith(("auction", "double-deck"))
    names, stand_in = list(fields["hashes"]), [fields["on_fault"]] if fields["on_fault"] else []
    return fields | {
        "identities": {name: list(hashes.values()) for name, hashes in fields["hashes"].items()},
        "stand_in_identity": stand_in,
        "bold_levels": [name for name in names + stand_in if has_bidding and re.search(r",\s*level\s*=\s*[1-4]", name)],
    }


def _result(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    """A pair did not always say whether it played matches, and `within_noise` once ignored an adjusted margin."""

    def lifted(pair: Fields) -> Fields:
        ends = pair.get("adjusted_interval")
        return {"match": fields["rules"]["match"]} | pair | ({"within_noise": ends[0] <= 0 <= ends[1]} if ends else {})

    searched = {"by_search": lifted(fields["by_search"])} if "by_search" in fields else {}
    return fields | {"pairs": list(map(lifted, fields["pairs"]))} | searched


def _study(fields: Fields, path: Path, bots: Collection[str]) -> Fields:
    """A study kept no record of what its file said. Today's file is taken for the same if it explains the runs.

    For each setting that has begun, the fields have what the file has `given`, and by dotted name the `config` that
    its runs have and the one that it would get `today`.
    """

    def bare(agents: Any) -> str:
        """A mapping of opponents used to be added to self-play, and `champion` to mean any that fitted."""
        if isinstance(agents, dict):
            agents = sorted(each for each in agents.items() if each != ("self", 1))
        return re.sub(r"@0\.\d|,base=champion@0\.\d|'", "", json.dumps(agents))

    def is_explained(name: str, given: Fields, had: Any, today: Any) -> bool:
        if had == today or name == "network.history_rows" or (name in AGENT_SETTINGS and bare(had) == bare(today)):
            return True
        return name not in given and any(lies_under(name, each) for each in CHANGED_DEFAULTS)

    settings = {
        label: {"given": each["given"], "config": each["config"]}
        for label, each in fields["settings"].items()
        if all(is_explained(name, each["given"], had, each["today"][name]) for name, had in each["config"].items())
    }
    return {"settings": settings}


# By the kind and the format that each lifts from. Results and saved games have only gained fields within theirs.
LIFTS: dict[tuple[str, int], Callable[[Fields, Path, Collection[str]], Fields]] = {
    ("bot", 1): _bot,
    ("checkpoint", 1): _checkpoint,
    ("config", 1): _config,
    ("journal", 1): _journal,
    ("result", 1): _result,
    ("run", 1): _run,
    ("saved game", 1): _saved_game,
    ("study", 1): _study,
}
