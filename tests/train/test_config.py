import pytest

from fh_env import PRESETS, FhError
from fh_env.commands.main import main
from fh_train.config import INITS, Config
from fh_train.recipes import MAX_RECIPE_CHARACTERS, SHIPPED, read_recipe
from fh_train.stages import plan, spelled_out

RECIPE = 'rules = "full_deck"\nlearning_rate = 1e-3\nminutes = 2\nopponents = "self*3, club"\n'


def recipe(tmp_path, content):
    path = tmp_path / "recipe.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    config = read_recipe(str(path))
    plan(config)
    return config


def test_few_recipes_ship_and_each_is_sound():
    assert {"smoke", "demo", "expert"} <= SHIPPED.keys()
    assert len(SHIPPED) <= 8
    for name in SHIPPED:
        assert plan(spelled_out(read_recipe(name))) == plan(read_recipe(name))


@pytest.mark.parametrize("preset", PRESETS)
def test_the_expert_recipe_needs_no_trained_network_under_any_preset(preset):
    config = read_recipe("expert").updated({"rules": preset})
    stages = plan(config)
    assert not any(getattr(config, name) for name in INITS)
    assert set().union(*(stage.settings.agents for stage in stages)) == {"club"}
    assert stages[0].settings.imitation == 1
    bidding = [stage for stage in stages if getattr(stage.settings, "focus", "all") == "all"]
    assert bidding[-1].settings.has_exploiter
    assert stages[-1].settings.specialists == 2 + PRESETS[preset].open_misere
    assert any(stage.settings.needs_misere for stage in stages) == PRESETS[preset].open_misere


@pytest.mark.parametrize(
    ("length", "lengths"),
    [({}, [100, 300]), ({"scale": 0.5}, [50, 150]), ({"hands": 800}, [200, 600]), ({"iterations": 8}, [2, 6])],
)
def test_one_setting_scales_every_stage(length, lengths):
    config = Config(tables=10, stages=[{"name": "a", "hands": 100}, {"name": "b", "hands": 300}]).updated(length)
    assert [stage.length for stage in plan(config)] == lengths
    assert [stage.length for stage in plan(config.updated({"minutes": 2}))] == [30, 90]


@pytest.mark.parametrize(("length", "lengths"), [({"scale": 0.1}, [50, 30]), ({"hands": 40}, [10, 30])])
def test_only_scale_stops_at_a_stages_least_hands(length, lengths):
    stages = [{"name": "a", "hands": 100, "least_hands": 50}, {"name": "b", "hands": 300}]
    config = spelled_out(Config(tables=10, stages=stages)).updated(length)
    assert [stage.length for stage in plan(config)] == lengths


def test_a_stage_overrides_the_recipe_and_a_flag_overrides_both():
    config = Config(clip=0.2, stages=[{"name": "a", "hands": 1}, {"name": "b", "hands": 1, "clip": 0.1}])
    assert [stage.settings.clip for stage in plan(config)] == [0.2, 0.1]
    assert [stage.settings.clip for stage in plan(config.updated({"clip": 0.5}))] == [0.5, 0.5]


def test_the_defaults_are_the_best_known_and_gentle_with_a_network_that_already_plays():
    fresh, continued = (plan(Config(init=init))[0].settings for init in ("", "expert"))
    assert (fresh.equity, continued.equity) == ("table", "table")
    assert min(fresh.unusual, continued.unusual, fresh.imitation) > 0
    assert continued.imitation == continued.coaching == 0
    assert continued.learning_rate < fresh.learning_rate / 10


def test_a_recipe_adapts_to_the_rules_and_the_algorithm_that_flags_choose():
    (stage,) = plan(read_recipe("demo").updated({"rules": "three_player", "algorithm": "ppo"}))
    assert (stage.settings.partner, stage.settings.gae_lambda) == ("self", 0.7)


def test_a_first_version_recipe_keeps_its_meaning(tmp_path):
    old = "version = 1\nrules = 'american'\ninit = 'expert-v1'\ninit_rules = 'three_player'\ndrills = 2\n"
    config = recipe(tmp_path, old + "minutes = 3\niterations = 5\ngae_lambda = 0.9")
    assert config.init.endswith("expert-v1-three_player.onnx")
    assert (plan(config)[0].length, plan(config)[0].settings.defences) == (180, 2)
    assert plan(config.updated({"algorithm": "ppo"}))[0].settings.gae_lambda == 0.9


@pytest.mark.parametrize(
    "saved",
    [
        RECIPE,
        RECIPE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        RECIPE.encode("utf-16"),
        "# misère\n" + RECIPE,
        RECIPE.replace("learning_rate", "Learning-Rate").replace("full_deck", "FULL_DECK"),
    ],
)
def test_a_recipe_reads_the_same_however_it_was_saved(tmp_path, saved):
    meant = Config(rules="full_deck", learning_rate=1e-3, minutes=2.0, opponents="self*3, club")
    assert recipe(tmp_path, saved).updated({"recipe": None}).model_dump() == meant.model_dump()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("lerning_rate = 1", "no setting called 'lerning_rate': did you mean learning_rate"),
        ("tables = 1.5", "tables should be a valid integer, not 1.5"),
        ("tables = 'many'", "tables should be a valid integer, not 'many'"),
        ("forced = 2", "forced should be less than or equal to 1, not 2"),
        ("clip = nan", "clip should be a finite number"),
        ("minutes = inf", "minutes should be a finite number"),
        ("imitation = 0.8\ncoaching = 0.8", "cannot exceed 1"),
        ("rules = 'bridge'", "no rules called 'bridge'"),
        ("opponents = 'club*0'", "opponents is a list"),
        ("rules = 'three_player'\npartner = 'club'", "partner cannot be set"),
        ("rules = 'full_deck'\ndrills = 1", "for full_deck, where there is no misère"),
        ("rules = 'full_deck'\ndefences = 1", "for full_deck, where there is no misère"),
        ("", "holds no settings"),
        ("version = 2  # and no more", "holds no settings"),
        ("equity = 'fitted'", "equity should be 'table' or 'curve'"),
        ("restrictions = 'polite'", "some of natural"),
        ("version = 2\nhands = 9\nminutes = 1", "not in both"),
        ("[stages]\nname = 'a'", "in double brackets"),
        ("[[stages]]\nname = 'a'", "stage 1: .*hands"),
        ("[[stages]]\nname = '../a'\nhands = 9", "stage 1: its name is also a file"),
        ("[[stages]]\nname = 'a'\nhands = 9\nseed = 1", "seed holds for the whole run"),
        ("[[stages]]\nname = 'a'\nhands = 9\nepsilon = 1", "epsilon is a setting of dmc, and the algorithm is forks"),
        ("[[stages]]\nname = 'a'\nhands = 9\n" * 2, "two stages are called a"),
        ("teacher = “club”", "straight quotes"),
        ("focus = 'trumps'", "focus should be 'all', 'tricks' or 'miseres'"),
        ("rules = 'three_player'\nfocus = 'miseres'", "no misère to focus on"),
        ("init_tricks = 'expert'", "set that too"),
        ("init_exploiter = 'expert'", "needs 'exploiter' among the opponents"),
        ("partner = 'self,exploiter'", "cannot be its partner"),
        ("algorithm = 'alphazero'", "algorithm is one of forks, ppo, dmc"),
        ("model = 'mine.Net'", "such as mine:Net"),
        pytest.param("init = 'misère.onnx'".encode("cp1252"), "UTF-8", id="cp1252"),
        ("version = 3\nseed = 1", "versions 1 and 2, not 3"),
        ("seed = 1\nSeed = 2", "given twice"),
        ('init = "C:\\runs\\x"', "single quotes"),
        pytest.param("seed = " + "[" * 20_000, "nested", id="deep"),
        pytest.param("#" * (MAX_RECIPE_CHARACTERS + 1), "at most 64 KiB", id="huge"),
    ],
)
def test_a_bad_recipe_is_refused_by_name(tmp_path, content, complaint):
    with pytest.raises(FhError, match=complaint):
        recipe(tmp_path, content)


def test_a_mix_gives_shares():
    assert Config(opponents="Self*2, pool,my.bots:Bot").mix("opponents") == {
        "self": 0.5,
        "pool": 0.25,
        "my.bots:Bot": 0.25,
    }


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--forced", "3"], "forced should be"),
        (["--algorithm", "ppo", "--focus", "tricks"], "focus is a setting of forks, and the algorithm is ppo"),
        (["--set", "depth"], "write --set NAME=VALUE"),
        (["--opponents", "clubb"], "no agent called 'clubb'"),
        (["--teacher", "self"], "no agent called 'self'"),
        (["--init", "adept", "--width", "128"], "init brings its own width, which is 64"),
        (["--init", "club"], "has no network"),
        (["--device", "abacus"], "device 'abacus'"),
        (["--resume"], "no run to resume"),
    ],
)
def test_a_bad_flag_is_refused_before_any_work(tmp_path, flags, complaint):
    with pytest.raises(SystemExit, match=complaint):
        main(["train", "--run", str(tmp_path / "run"), *flags])
    assert not (tmp_path / "run").exists()
