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


def setting(value: object) -> str:
    return {"True": "yes", "False": "no"}.get(str(value), str(value))


def house_options(rules: Rules) -> list[str]:
    return [f"{HOUSE_OPTIONS[name]}: {setting(value)}" for name, value in rules.house_options.items()]


def of_rules(refusal: str) -> str:
    """Why some rules make no sense, with each option under its label."""
    refusal = refusal.removesuffix(", not None")  # A box left empty.
    refusal = re.sub(rf"\b({'|'.join(HOUSE_OPTIONS)})\b", lambda name: f"“{HOUSE_OPTIONS[name[0]]}”", refusal)
    return refusal.replace("”=", "” set to ")


def of_agent(notice: str) -> str:
    """What an agent says of the rules. Its own name may be any word, so only what must be a rule is reworded."""
    option, preset = rf"\b({'|'.join(HOUSE_OPTIONS)})=(\w+)", rf"(?<= )({'|'.join(PRESET_TITLES)})(?=[ ,]|$)"
    notice = re.sub(option, lambda found: f"“{HOUSE_OPTIONS[found[1]]}: {setting(found[2])}”", notice)
    return re.sub(preset, lambda name: f"the {PRESET_TITLES[name[0]]} game", notice)
