import dataclasses
import json

import numpy as np
import pytest

from fh_env import PRESETS, Rules, RulesError
from fh_env.core.table import RULES
from fh_env.notation.names import card_names
from fh_env.rules import parse_rules
from helpers import TABLES

NO_MISERE = {"misere": False, "open_misere": False}


@pytest.mark.parametrize(
    ("preset", "size", "lowest"),
    [
        ("australian", 43, "S5 C5 D4 H4"),
        ("three_player", 33, "S7 C7 D7 H7"),
        ("full_deck", 53, "S2 C2 D2 H2"),
        ("american", 45, "S4 C4 D4 H4"),
    ],
)
def test_the_packs(preset, size, lowest):
    pack = card_names(PRESETS[preset].cards)
    assert (len(pack), pack[0]) == (size, "JK")
    assert list({card[0]: card for card in pack[1:]}.values()) == lowest.split()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"must_bid_to_win": False}, "stop needs must_bid_to_win"),
        ({"final_pass": False}, "need final_pass"),
        ({"final_pass": False, "misere": False}, "need final_pass"),
        ({"misere": False, "misere_by_value": True}, "misere_by_value needs misere"),
        ({"open_misere": False, "late_exposure": True}, "late_exposure needs open_misere"),
        ({**NO_MISERE, "misere_defenders_score": True}, "misere_defenders_score needs"),
        ({**NO_MISERE, "joker_forced_in_misere": True}, "joker_forced_in_misere needs"),
        ({"misere": False, "misere_any_time": True}, "misere_any_time needs misere"),
        ({"open_misere": False, "open_misere_over": 7}, "open_misere_over needs open_misere"),
        ({"open_misere": False, "open_misere_value": 330}, "open_misere_value needs open_misere"),
        ({"open_misere_over": 6}, "7, 8 or 9"),
        ({"open_misere_value": 320}, "from 330 to 520"),
        ({"open_misere_value": 335}, "multiple of 10"),
        ({"passes_to_end": 3}, "final_pass off"),
        ({"passes_to_end": 3, "final_pass": False, "seats": 3, "pack": 33}, "four seats"),
        ({**NO_MISERE, "final_pass": False, "one_round": True}, "one_round needs final_pass"),
        ({"inkles": True}, "inkles needs one_round"),
        ({"one_round": True, "inkles": True, "last_raise": True}, "not played with inkles"),
        ({"kitty_size": 5}, "must be one of"),
        ({"discard_credit": 4}, "from 0 to 3"),
        ({"discard_credit": -1}, "from 0 to 3"),
        ({"target": 0}, "multiple of 10"),
        ({"target": 505}, "multiple of 10"),
        ({"target": 100_010}, "to 100,000"),
        ({"target": 500.0}, "a whole number"),
        ({"slam": "no"}, "true or false"),
        ({"seats": 5}, "must be one of"),
        ({"slams": False}, "did you mean slam"),
    ],
)
def test_impossible_rules_are_refused_with_the_reason(options, reason):
    with pytest.raises(RulesError, match=reason):
        Rules.of(**options)


@pytest.mark.parametrize("name", ["aussie", None, 3, {"preset": []}])
def test_an_unknown_preset_lists_the_known(name):
    with pytest.raises(RulesError, match="australian, three_player, full_deck"):
        Rules.of(name)


@pytest.mark.parametrize("rules", TABLES.values(), ids=TABLES)
def test_rules_survive_json_and_repr(rules):
    assert Rules.of(json.loads(json.dumps(rules.to_dict()))) == eval(repr(rules)) == rules


def test_numpy_values_are_taken_as_plain_ones():
    rules = Rules(target=np.int64(300), slam=np.False_)
    assert json.dumps(rules.house_options) == '{"slam": false, "target": 300}'


def test_every_option_reaches_the_kernels_and_is_varied_by_the_test_tables():
    for name in {field.name for field in dataclasses.fields(Rules)} - {"pack", "kitty_size"}:
        assert name in RULES.names
        assert len({rules.record[name] for rules in TABLES.values()}) > 1, name


def test_house_options_on_the_command_line():
    rules = parse_rules(" Three-Player", ["Slam=ON", "discard-credit = 2", "target=300", "joker_free=no"])
    assert rules == Rules.of("three_player", slam=True, discard_credit=2, target=300, joker_free=False)


@pytest.mark.parametrize(
    ("option", "reason"),
    [("slam", "NAME=VALUE"), ("slam=maybe", "true or false"), ("target=-500", "multiple of 10"), ("cls=1", "no house")],
)
def test_a_bad_house_option_on_the_command_line(option, reason):
    with pytest.raises(RulesError, match=reason):
        parse_rules("australian", [option])
