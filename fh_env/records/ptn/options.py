"""`GameOptionsJson`, which holds only what differs from Trickster's defaults."""

import dataclasses
import json
from typing import Any, NamedTuple

from fh_env.errors import RulesError
from fh_env.records.jsonl import parse_json
from fh_env.records.record import RecordError
from fh_env.rules import Rules


class _Option(NamedTuple):
    """A key of Trickster's with one known value beside its default, and the house options that the value sets."""

    value: Any
    house_options: dict[str, Any]
    default: Any = None
    """None where no file has shown it."""


_TRICKSTERS_DEFAULTS = {
    "one_round": True,
    "inkles": True,
    "misere_any_time": True,
    "stop": False,
    "must_bid_to_win": False,
    "final_pass": True,
    "misere": True,
    "open_misere": True,
    "joker_free": False,
    "slam": True,
}
_OPTIONS = {
    "variation": _Option(1, {"one_round": False, "inkles": False}),
    "deckSize": _Option(45, {"preset": "american"}, default=43),
    "mustBidToWin": _Option(True, {"must_bid_to_win": True, "stop": True}, default=False),
    "whenNullo": _Option(1, {"misere_any_time": False}),
    "S8Overbid250Nullo": _Option(False, {"misere_by_value": True}, default=True),
    "bidAfterPass": _Option(2, {"final_pass": False, "passes_to_end": 3}),
    "openNulloAfter8": _Option(True, {"open_misere_over": 8}, default=False),
}
_TARGET = "gameOverScore"
# The deal shows how many play, so these keys only have to agree with it.
_SEATING = {3: {"players": 3, "isPartnership": False}, 4: {"players": 4, "isPartnership": True}}
_NOT_RULES = ("noWatching", "noSuggestions", "reviewLastDeal", "isFaceUp")
_KEYS = {key.lower(): key for key in (*_OPTIONS, _TARGET, *_SEATING[4], *_NOT_RULES)}


def read_rules(text: str, seats: int) -> Rules:
    """Read the rules of a table of so many seats. A key or a value that we do not know is refused by name."""
    given = parse_json(text or "{}", "GameOptionsJson")
    if not isinstance(given, dict):
        raise RecordError(f"GameOptionsJson must be a JSON object, not {text!r:.40}")
    options = {"preset": "australian" if seats == 4 else "three_player"} | _TRICKSTERS_DEFAULTS
    keys_of_rules = []
    for name, value in given.items():
        if name not in _KEYS:
            raise RecordError(f"GameOptionsJson has {_as_written(name, text)!r:.40}, a rule that we lack")
        if house_options := _meaning_of(_KEYS[name], value, seats):
            options |= house_options
            keys_of_rules.append(_KEYS[name])
    if seats == 3 and options["preset"] == "american":
        raise RecordError("GameOptionsJson has deckSize 45, which we lack for three players")
    try:
        return Rules.of(options)
    except RulesError as error:
        keys = " and ".join(keys_of_rules)
        raise RecordError(f"GameOptionsJson has {keys}, for a table that we lack: {error}") from None


def spell_rules(rules: Rules) -> str:
    """Write these rules as Trickster's options, or refuse those that it has no known way to say."""
    given: dict[str, Any] = {key: option.value for key, option in _OPTIONS.items() if _has(rules, option)}
    if rules.seats == 3:
        given |= _SEATING[3]
    if rules.target != Rules.target:
        given[_TARGET] = rules.target
    text = json.dumps(given, separators=(",", ":"))

    nearest = read_rules(text, rules.seats)
    names = ["preset"] if rules.preset != nearest.preset else sorted(dataclasses.asdict(rules))
    lost = [f"{name}={getattr(rules, name)}" for name in names if getattr(rules, name) != getattr(nearest, name)]
    if lost:
        raise RecordError(f"Trickster's files have no known way to say {', '.join(lost)}")
    return text


def _meaning_of(key: str, value: Any, seats: int) -> dict[str, Any]:
    """Translate one key into house options."""
    if key in _NOT_RULES:
        return {}
    if key == _TARGET:
        return {"target": value}
    written = f"{key} {json.dumps(value):.40}"
    if key in _SEATING[seats]:
        if not _is_exactly(value, _SEATING[seats][key]):
            raise RecordError(f"GameOptionsJson has {written}, which we lack for a Deal of {seats} hands")
        return {}
    option = _OPTIONS[key]
    if _is_exactly(value, option.value):
        return option.house_options
    if option.default is not None and _is_exactly(value, option.default):
        return {}
    raise RecordError(f"GameOptionsJson has {written}, a rule that we lack")


def _has(rules: Rules, option: _Option) -> bool:
    return all(getattr(rules, name) == value for name, value in option.house_options.items())


def _is_exactly(value: object, known: object) -> bool:
    """Compare types too, as True equals 1."""
    return type(value) is type(known) and value == known


def _as_written(name: str, text: str) -> str:
    """Find a key in the letter case that the file gave it."""
    start = text.lower().find(name)
    return text[start : start + len(name)] if start >= 0 else name
