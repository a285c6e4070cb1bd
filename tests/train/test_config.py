import pytest
import user_hooks

from meldzoo import train
from meldzoo.common.yaml_files import flattened, read_mapping
from meldzoo.configs import PRESETS
from meldzoo.train.config import Config, Request, resolve
from meldzoo.train.config.pace import usual_deals
from meldzoo.train.config.resolving import dotted
from meldzoo.train.effects import check_effects

TEXT = "variant: pinochle-2p  # déjà vu\nsteps: 1_000_000\nppo:\n  learning_rate: 3e-4\nrules:\n  must_beat: trump\n"
BOMB = "a: &a [1,1,1,1,1,1,1,1,1]\n" + "".join(
    f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_config_works_as_people_save_it_and_is_laid_over_the_preset(tmp_path, encoding, line_end):
    (tmp_path / "a.yaml").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    config, preset = resolve(tmp_path / "a.yaml", {"seed": 4}), resolve("pinochle-2p", {})
    assert (config.steps, config.minutes, config.seed, config.rules) == (10**6, None, 4, {"must_beat": "trump"})
    assert (config.ppo.learning_rate, config.ppo.entropy) == (3e-4, preset.ppo.entropy)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ppo: {entropi: 1}", "did you mean 'ppo.entropy'"),
        ("seed: 1\nseed: 2", "'seed' is repeated"),
        ("ppo: {clip: 2}", "ppo.clip should be less than 1"),
        ("minutes: .nan", "minutes should be"),
        ("device: gpu", "unknown device 'gpu'"),
        ("rules: {must_beet: trump}", "did you mean 'must_beat'"),
        ("opponents: {self: 0}", "at least one weight"),
        ("format: 3", "upgrade meldzoo"),
        ("baselines: '0.2'", "unknown setting 'baselines'"),
        ("opponents: {heuristic: 1, heuristic@0.3: 1}", "names one agent twice"),
        ("network: {architecture: feature-v0, features: false}", "reads only the features"),
        ("network: {architecture: card-v0, class: 'my:Net'}", "user-v0 with a network.class"),
        ("a: [", "not YAML"),
        pytest.param("#" * 1_000_001, "larger than 1 MB", id="huge"),
        pytest.param("a: " + "[" * 5000, "nests more than", id="deep"),
        pytest.param(BOMB, "expands to more than", id="bomb"),
        ("a: &a [*a]", "expands to more than"),
        ("a: !!python/object:os.system {}", "not YAML"),
    ],
)
@pytest.mark.lowest
def test_a_bad_config_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(f"variant: pinochle-2p\n{text}\n")
    with pytest.raises(ValueError, match=cause):
        resolve(tmp_path / "a.yaml", {})


@pytest.mark.parametrize("settings", [{"opponents.nobody": 1}, {"start_from": "nowhere"}, {"network.class": "no:Net"}])
def test_nothing_is_written_for_a_run_that_cannot_start(here, settings):
    with pytest.raises(ValueError, match=r"nobody|nowhere|no:Net"):
        train.run("pinochle-2p", settings=settings)
    assert not list(here.iterdir())


@pytest.mark.parametrize(
    ("settings", "architecture", "features_version"),
    [
        ({}, "feature-v0", 1),
        ({"network.features": False}, "card-v1", 1),
        ({"start_from": "champion@0.1"}, "card-v0", 0),
        ({"start_from": "champion@0.1", "network.width": 192}, "card-v0", 0),
        ({"start_from": "champion"}, "feature-v0", 2),
        ({"start_from": "champion", "network.features_version": 1}, "feature-v0", 1),
        ({"start_from": "champion", "network.width": 192}, "feature-v0", 2),
        ({"network.class": "user_networks:Tied"}, "user-v0", 1),
        ({"network.class": "user_networks:Tied", "rule_mix.hand_size": [13, 15]}, "user-v0", 2),
        ({"network.class": "user_networks:Tied", "network.features_version": 0}, "user-v0", 0),
    ],
    ids=str,
)
def test_the_network_follows_the_other_settings(settings, architecture, features_version):
    network = resolve("pinella-2p", settings).network
    assert (network.architecture, network.features_version) == (architecture, features_version)


def test_a_shape_that_does_not_fit_todays_champion_is_refused(here):
    with pytest.raises(ValueError, match=r"champion@0\.4 has another shape.*network\.width=\d+, not 192"):
        train.run("pinella-2p", settings={"start_from": "champion", "network.width": 192})
    assert not list(here.iterdir())


def test_every_heuristic_and_champion_is_pinned_and_its_curve_keeps_the_name_that_was_given():
    config = resolve("pinochle-2p", {"opponents.search": 1, "start_from": "champion"})
    assert config.opponents == {"self": 1, "search,base=champion@0.4": 1}
    assert config.start_from == "champion@0.4"
    assert config.evaluation.against == ["random", "champion@0.4", "heuristic@0.3"]
    assert list(map(config.evaluation.label, config.evaluation.against)) == ["random", "champion", "heuristic"]


@pytest.mark.parametrize(
    ("changes", "name", "value"),
    [
        ({}, "opponents", {"heuristic@0.3": 1}),
        ({"opponents": {"random": 1}}, "opponents", {"random": 1}),
        ({"opponents.random": 1}, "opponents", {"heuristic@0.3": 1, "random": 1}),
        ({"opponents.heuristic": 2}, "opponents", {"heuristic@0.3": 2}),
        (
            {"opponents.a/bot.safetensors": 1, "opponents": {"self": 3}},
            "opponents",
            {"self": 3, "a/bot.safetensors": 1},
        ),
        ({"rules": {"match": True}}, "rules", {"match": True}),
        ({"rules.meld_values.dix": 20}, "rules", {"meld_values": {"run": 160, "dix": 20}}),
        ({"ppo": {"epochs": 2}}, "ppo.clip", 0.1),
    ],
    ids=str,
)
def test_a_mapping_is_the_whole_value_and_a_dotted_name_changes_one_entry(changes, name, value, here):
    text = "variant: pinochle-2p\nopponents: {heuristic: 1}\nrules: {meld_values: {run: 160}}\nppo: {clip: 0.1}\n"
    for given in (text, text.replace("heuristic", "heuristic@0.3")):
        (here / "a.yaml").write_text(given)
        assert dotted(resolve("a.yaml", changes).model_dump())[name] == value


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_that_names_its_format_gets_todays_defaults(version, here):
    (here / "a.yaml").write_text(f"format: {version}\nvariant: pinella-2p\n")
    assert resolve("a.yaml", {}) == resolve("pinella-2p", {})


def test_a_preset_holds_only_what_differs_from_the_defaults(variant):
    usual = dict(flattened(Config.model_construct().model_dump()))
    assert [
        name for name, value in flattened(read_mapping(PRESETS / f"{variant}.yaml")) if usual.get(name) == value
    ] == []


def checked(source, settings):
    config = (request := Request.read(source, settings)).config()
    check_effects([(request, config)])
    return config


@pytest.mark.parametrize(
    ("name", "value", "others", "cure"),
    [
        ("ppo.learning_rate", 0.1, {"algorithm": "user_hooks:Reinforce"}, {"algorithm": "ppo"}),
        ("user_algorithm.epochs", 2, {}, {"algorithm": "user_hooks:Reinforce"}),
        ("user_algorithm.epochs", 2, {"algorithm": "user_hooks:Magnetic"}, {"algorithm": "user_hooks:Reinforce"}),
        ("dmc.epsilon", 0.05, {}, {"algorithm": "dmc"}),
        ("pool.size", 2, {}, {"opponents.pool": 1}),
        ("matches.by_deal", False, {}, {"rules.match": True}),
        ("matches.single_deals", 0.5, {"rules.match": True, "reward": "my:reward"}, {"reward": None}),
        ("positions.share", 0.5, {}, {"positions.source": "records"}),
        ("network.width", 32, {"network.class": "user_networks:Tied"}, {"network.class": None}),
        ("network.arguments.width", 32, {}, {"network.class": "user_networks:Tied"}),
        ("network.lowest_bids", 4, {}, {"variant": "auction-pinochle-4p"}),
    ],
    ids=str,
)
def test_a_setting_without_effect_is_refused_by_name(name, value, others, cure):
    with pytest.raises(ValueError, match=f"^{name} has no effect, since"):
        checked("pinochle-2p", {name: value} | others)
    assert dict(flattened(checked("pinochle-2p", {name: value} | others | cure).model_dump()))[name] == value


def test_a_runs_own_config_trains_it_again_and_only_an_edit_without_effect_is_refused(trained, here):
    text = (trained / "config.yaml").read_text()
    assert checked(trained / "config.yaml", {}).model_dump() == read_mapping(trained / "config.yaml")
    (here / "a.yaml").write_text(text.replace("epsilon: 0.1", "epsilon: 0.3"))
    with pytest.raises(ValueError, match="epsilon has no effect"):
        checked("a.yaml", {})


def test_the_gpu_preset_is_the_variants_with_larger_updates(variant):
    usual, for_gpu = (resolve(name, {}) for name in (variant, f"{variant}-gpu"))
    assert (for_gpu.device, for_gpu.deals > usual_deals(usual), for_gpu.network) == ("cuda", True, usual.network)


@pytest.mark.parametrize(
    ("settings", "bids"),
    [
        ({}, 8),
        ({"start_from": "champion@0.2"}, None),
        ({"start_from": "champion@0.2", "network.lowest_bids": 5}, 5),
    ],
    ids=str,
)
def test_a_run_weighs_the_bids_that_its_first_bot_did(settings, bids):
    assert resolve("auction-pinochle-4p", settings).network.lowest_bids == bids


@pytest.mark.parametrize("suffix", ["", "-gpu"])
def test_a_users_network_and_algorithm_get_the_presets_settings(variant, suffix):
    own = {"network.class": "user_networks:Tied", "algorithm": user_hooks.Magnetic}
    preset, theirs = (resolve(variant + suffix, settings) for settings in ({}, own))
    differing = [
        name
        for name, value in dotted(theirs.model_dump()).items()
        if (name, value) not in dotted(preset.model_dump()).items()
    ]
    assert differing == ["algorithm", "network.architecture", "network.class"]
    assert theirs.user_algorithm.model_dump(exclude={"arguments"}).items() <= theirs.ppo.model_dump().items()
