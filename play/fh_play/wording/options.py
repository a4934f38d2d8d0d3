"""Presets and house options as a player knows them, where the library and the command line use their code names."""

import re

from fh_env import Rules

PRESET_TITLES = {
    "australian": "Australian",
    "three_player": "Three-handed",
    "full_deck": "Full deck",
    "american": "American",
}
HOUSE_OPTIONS = {
    "target": "Points to win",
    "discard_credit": "Tricks that the discards count for",
    "final_pass": "A pass is final",
    "passes_to_end": "Passes in a row that end the auction",
    "one_round": "Each player calls once",
    "inkles": "A six is an inkle",
    "last_raise": "The auction's winner may raise",
    "must_bid_to_win": "Win only by making a bid",
    "stop": "Defenders stop 10 short",
    "slam": "A slam scores at least 250",
    "misere": "Misère",
    "open_misere": "Open misère",
    "misere_any_time": "Misère needs no bid of seven",
    "open_misere_over": "Open misère needs a bid of (7 to 9, or 0)",
    "open_misere_value": "Points for open misère",
    "misere_by_value": "Misère ranks above 8♠",
    "late_exposure": "Open misère is shown after one trick",
    "misere_defenders_score": "Misère's defenders score their tricks",
    "joker_forced_in_misere": "In misère, the Joker must be played when void",
    "joker_free": "Without trumps, the Joker may be played at any turn",
    "joker_leads_new_suit": "Without trumps, the Joker must lead a new suit",
}

_OPTION = re.compile(rf"\b({'|'.join(HOUSE_OPTIONS)})\b")
_OPTION_WITH_VALUE = re.compile(rf"\b({'|'.join(HOUSE_OPTIONS)})=(\w+)")
_PRESET = re.compile(rf"(?<= )({'|'.join(PRESET_TITLES)})(?=[ ,]|$)")


def house_options(rules: Rules) -> list[str]:
    """List the options in which some rules differ from their preset, such as "Points to win: 300"."""
    return [_labelled(name, value) for name, value in rules.house_options.items()]


def reword_rules_error(message: str) -> str:
    """Reword a message about rules that make no sense, so that each option goes by its label."""
    message = message.removesuffix(", not None")  # A box was left empty.
    message = _OPTION.sub(lambda found: f"“{HOUSE_OPTIONS[found[1]]}”", message)
    return message.replace("”=", "” set to ")


def reword_agent_notice(notice: str) -> str:
    """Reword what an agent says of the rules. Its own name may be any word, so only what must be a rule changes."""
    notice = _OPTION_WITH_VALUE.sub(lambda found: f"“{_labelled(found[1], found[2])}”", notice)
    return _PRESET.sub(lambda found: f"the {PRESET_TITLES[found[1]]} game", notice)


def _labelled(option: str, value: object) -> str:
    words = {"True": "yes", "False": "no"}.get(str(value), value)
    return f"{HOUSE_OPTIONS[option]}: {words}"
