import pytest

from fh_env.commands.main import main
from fh_train.config import MAX_RECIPE_BYTES, RECIPES, Config, read_recipe
from fh_train.errors import ConfigError

RECIPE = 'rules = "full_deck"\nlearning_rate = 1e-3\nminutes = 2\nopponents = "self*3, club"\n'


def recipe(tmp_path, content):
    path = tmp_path / "recipe.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_recipe(str(path))


@pytest.mark.parametrize("name", [path.stem for path in sorted(RECIPES.glob("*.toml"))])
def test_shipped_recipes_load_by_name(name):
    assert read_recipe(name) != Config()


@pytest.mark.parametrize(
    "saved",
    [
        RECIPE,
        RECIPE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        RECIPE.encode("utf-16"),
        ("# misère\n" + RECIPE).encode("cp1252"),
        RECIPE.replace("learning_rate", "Learning-Rate").replace("full_deck", "FULL_DECK"),
    ],
)
def test_a_recipe_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert recipe(tmp_path, saved) == Config(
        rules="full_deck", learning_rate=1e-3, minutes=2.0, opponents="self*3, club"
    )


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("lerning_rate = 1", "no setting called 'lerning_rate': did you mean learning_rate"),
        ("tables = 1.5", "tables must be a whole number"),
        ("tables = true", "tables must be a whole number"),
        ("forced = 2", "forced must be from 0 to 1"),
        ("clip = nan", "clip must be from"),
        ("minutes = inf", "minutes must be at least"),
        ("imitation = 0.8\ncoaching = 0.8", "cannot exceed 1"),
        ("rules = 'bridge'", "no rules called 'bridge'"),
        ("opponents = 'club*0'", "opponents is a list"),
        ("rules = 'three_player'\npartner = 'club'", "partner cannot be set"),
        ("rules = 'full_deck'\ndrills = 1", "full_deck has no misère"),
        ("rules = 'full_deck'\ndefences = 1", "full_deck has no misère"),
        ("algorithm = 'ppo'\ndrills = 1", "must be 0 under ppo"),
        ("algorithm = 'auction'\ndefences = 1", "must be 0 under auction"),
        ("algorithm = 'auction'\nfocus = 'Tricks'", "focus must be all under auction"),
        ("focus = 'trumps'", "focus is all or tricks or miseres"),
        ("rules = 'three_player'\nfocus = 'miseres'", "no misère to focus on"),
        ("init_tricks = 'expert'", "set that too"),
        ("init_exploiter = 'expert'", "needs 'exploiter' among the opponents"),
        ("partner = 'self,exploiter'", "cannot be its partner"),
        ("algorithm = 'alphazero'", "algorithm is one of forks, ppo, dmc"),
        ("model = 'mine.Net'", "such as mine:Net"),
        pytest.param("init = 'misère.onnx'".encode("cp1252"), "save the recipe as UTF-8", id="cp1252"),
        ("version = 2", "version 1, not 2"),
        ("seed = 1\nSeed = 2", "given twice"),
        ('init = "C:\\runs\\x"', "single quotes"),
        pytest.param("seed = " + "[" * 20_000, "nested", id="deep"),
        pytest.param("#" * (MAX_RECIPE_BYTES + 1), "at most 64 KiB", id="huge"),
    ],
)
def test_a_bad_recipe_is_refused_by_name(tmp_path, content, complaint):
    with pytest.raises(ConfigError, match=complaint):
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
        (["--forced", "3"], "forced must be"),
        (["--opponents", "clubb"], "no agent called 'clubb'"),
        (["--init", "club"], "has no network"),
        (["--device", "abacus"], "device 'abacus'"),
        (["--resume"], "no run to resume"),
    ],
)
def test_a_bad_flag_is_refused_before_any_work(tmp_path, flags, complaint):
    with pytest.raises(SystemExit, match=complaint):
        main(["train", "--run", str(tmp_path / "run"), *flags])
    assert not (tmp_path / "run").exists()
