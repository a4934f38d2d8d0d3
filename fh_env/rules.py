"""The rules of a table as data: four presets, and the house options that vary them."""

import dataclasses
import difflib
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fh_env.core.bids import LEAST_OPEN_MISERE, SLAM_POINTS, TOP_VALUE, TRICK_POINTS, ladder
from fh_env.core.cards import FIVE, FOUR, HAND_SIZE, SEVEN, TWO, pack_from
from fh_env.errors import RulesError
from fh_env.notation.names import BID_NAMES, BID_VALUES

__all__ = [
    "DEFAULT_MAX_HANDS",
    "HAND_SIZE",
    "MAX_TARGET",
    "PRESETS",
    "RANGES",
    "SLAM_POINTS",
    "TRICK_POINTS",
    "Rules",
    "RulesLike",
]

DEFAULT_MAX_HANDS = 200
"""Unless another limit is given, a match is cut off without a winner after this many hands."""

MAX_TARGET = 100_000
"""The highest score that a match may be played to."""

MAX_DISCARD_CREDIT = 3
RANGES: dict[str, Sequence[int]] = {
    "target": range(TRICK_POINTS, MAX_TARGET + 1, TRICK_POINTS),
    "discard_credit": range(MAX_DISCARD_CREDIT + 1),
    "open_misere_over": (0, 7, 8, 9),
    "open_misere_value": range(LEAST_OPEN_MISERE, TOP_VALUE + 1, TRICK_POINTS),
    "passes_to_end": (2, 3),
}
"""What each house option that is a number may be."""

_PACKS = {33: pack_from(SEVEN, SEVEN), 43: pack_from(FIVE, FOUR), 45: pack_from(FOUR, FOUR), 53: pack_from(TWO, TWO)}
# By seats, pack and kitty size.
_PRESET_NAMES = {(4, 43, 3): "australian", (3, 33, 3): "three_player", (4, 53, 3): "full_deck", (4, 45, 5): "american"}
# An option that differs from its default needs one of these to be on.
_NEEDS = {
    "misere_by_value": ["misere"],
    "misere_any_time": ["misere"],
    "late_exposure": ["open_misere"],
    "open_misere_over": ["open_misere"],
    "open_misere_value": ["open_misere"],
    "misere_defenders_score": ["misere", "open_misere"],
    "joker_forced_in_misere": ["misere", "open_misere"],
    "one_round": ["final_pass"],
    "inkles": ["one_round"],
}


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """The rules of a game: a preset, and any house options.

    The defaults are the `australian` preset. For another, write `Rules.of("three_player", target=300)`.
    """

    seats: int = 4
    """How many play. With `pack` and `kitty_size`, it must be that of a preset."""
    pack: int = 43
    """How many cards the pack has, counting the Joker."""
    kitty_size: int = 3
    """How many cards the declarer picks up, and then discards."""
    final_pass: bool = True
    """A pass is final. Otherwise `passes_to_end` in a row end the auction."""
    misere: bool = True
    """Misère may be bid."""
    open_misere: bool = True
    """Open misère may be bid."""
    misere_by_value: bool = False
    """Misère ranks between 8♠ and 8♣, and may be bid over 8♠."""
    late_exposure: bool = False
    """An open misère's hand is shown after the first trick."""
    misere_defenders_score: bool = False
    """Misère's defenders score 10 for each trick they took."""
    joker_free: bool = False
    """Without trumps, the Joker may be played at any turn and led as any suit."""
    joker_leads_new_suit: bool = False
    """Without trumps, the Joker may be led only as a suit not yet led, or else to the last trick."""
    joker_forced_in_misere: bool = False
    """In misère, a seat that is void in the suit led must play the Joker."""
    slam: bool = True
    """Taking all ten tricks scores at least 250."""
    stop: bool = True
    """Defenders' points stop 10 short of the target."""
    must_bid_to_win: bool = True
    """A side wins only on a hand in which it makes its bid."""
    discard_credit: int = 0
    """The discards count as this many tricks towards the contract."""
    target: int = 500
    """The winning score. Its negative loses."""
    misere_any_time: bool = False
    """Misère needs no standing seven."""
    open_misere_over: int = 0
    """Open misère may be bid only over a bid of at least this many tricks. Misère counts as seven."""
    open_misere_value: int = 500
    """What open misère is worth. It ranks just below the bid for tricks that is worth the same."""
    passes_to_end: int = 2
    """So many passes in a row end an auction in which a pass is not final: 2, or 3 to give every seat its say."""
    one_round: bool = False
    """Each seat calls once."""
    inkles: bool = False
    """Only the first two callers may bid six, as a signal: if it stays the highest bid, the hand is thrown in."""
    last_raise: bool = False
    """The auction's winner may raise its own bid, in the same strain, before taking the kitty."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if isinstance(value, np.integer | np.bool_):
                value = value.item()
                object.__setattr__(self, field.name, value)
            if type(value) is not field.type:
                wanted = "true or false" if field.type is bool else "a whole number"
                raise RulesError(f"{field.name} must be {wanted}, not {value!r:.40}")
        fault = self._out_of_range() or self._contradiction()
        if fault:
            raise RulesError(fault)

    def _out_of_range(self) -> str | None:
        if (self.seats, self.pack, self.kitty_size) not in _PRESET_NAMES:
            return f"(seats, pack, kitty_size) must be one of {', '.join(map(str, _PRESET_NAMES))}"
        allowed = {
            "target": f"a multiple of 10 from 10 to {MAX_TARGET:,}",
            "discard_credit": f"from 0 to {MAX_DISCARD_CREDIT}",
            "open_misere_over": "7, 8 or 9, or 0 for no limit",
            "open_misere_value": f"a multiple of 10 from {LEAST_OPEN_MISERE} to {TOP_VALUE}",
            "passes_to_end": "2 or 3",
        }
        for name, values in RANGES.items():
            if getattr(self, name) not in values:
                return f"{name} must be {allowed[name]}, not {getattr(self, name)}"
        return None

    def _contradiction(self) -> str | None:
        if self.stop and not self.must_bid_to_win:
            return "stop needs must_bid_to_win: it exists to keep defenders from winning on trick points"
        if self.passes_to_end == 3 and (self.final_pass or self.seats < 4):
            return "passes_to_end=3 needs four seats, and final_pass off"
        if (self.misere or self.open_misere) and not self.final_pass and self.passes_to_end == 2:
            return (
                "misere and open_misere need final_pass, or passes_to_end=3: "
                "they are not played where two passes end the auction"
            )
        for option, needed in _NEEDS.items():
            if getattr(self, option) != getattr(Rules, option) and not any(getattr(self, each) for each in needed):
                return f"{option} needs {' or '.join(needed)}"
        if self.last_raise and self.inkles:
            return "last_raise is not played with inkles"
        return None

    @classmethod
    def of(cls, rules: "RulesLike" = "australian", /, **options: Any) -> "Rules":
        """Make rules from a preset's name, other `Rules` or the result of `to_dict`, with any house options."""
        if isinstance(rules, Mapping):
            options = {str(key): value for key, value in rules.items()} | options
            rules = options.pop("preset", "australian")
        if not isinstance(rules, Rules):
            name = rules.strip().lower().replace("-", "_") if isinstance(rules, str) else ""
            if name not in PRESETS:
                raise RulesError(f"there are no rules called {rules!r:.40}: choose from {', '.join(PRESETS)}")
            rules = PRESETS[name]
        known = [field.name for field in dataclasses.fields(cls)]
        unknown = [option for option in options if option not in known]
        if unknown:
            nearest = difflib.get_close_matches(unknown[0][:40], known, n=1)
            hint = f": did you mean {nearest[0]}?" if nearest else ""
            raise RulesError(f"there is no house option called {unknown[0]!r:.40}{hint}")
        return dataclasses.replace(rules, **options) if options else rules

    @property
    def sides(self) -> int:
        """How many sides keep a score: two partnerships, or three players who are each on their own."""
        return 3 if self.seats == 3 else 2

    def side_of(self, seat: int) -> int:
        """Return the side that a seat plays for."""
        return seat % self.sides

    @property
    def cards(self) -> int:
        """The pack as a bitboard."""
        return _PACKS[self.pack]

    @property
    def preset(self) -> str:
        """The name of the preset that has these seats and this pack."""
        return _PRESET_NAMES[self.seats, self.pack, self.kitty_size]

    @property
    def preset_number(self) -> int:
        """The preset's place in `PRESETS`."""
        return list(_PRESET_NAMES.values()).index(self.preset)

    @property
    def bid_values(self) -> dict[str, int]:
        """The bids that are played here, lowest first, each with what it wins or loses."""
        values = BID_VALUES | {"OMIS": self.open_misere_value}
        played = {"MIS": self.misere, "OMIS": self.open_misere}
        names = (BID_NAMES[bid] for bid in ladder(self.misere_by_value, self.open_misere_value))
        return {name: values[name] for name in names if played.get(name, True)}

    def is_inkle(self, call: str | None) -> bool:
        """Whether this call is only a signal, and can never be the contract."""
        return self.inkles and call is not None and call.startswith("6")

    @property
    def house_options(self) -> dict[str, Any]:
        """The options in which these rules differ from their preset, with their values."""
        usual = PRESETS[self.preset]
        names = [field.name for field in dataclasses.fields(self)]
        return {name: getattr(self, name) for name in names if getattr(self, name) != getattr(usual, name)}

    def to_dict(self) -> dict[str, Any]:
        """Return the preset's name and the house options, as JSON can hold them and `Rules.of` reads them."""
        return {"preset": self.preset, **self.house_options}

    @functools.cached_property
    def record(self) -> np.void:
        """These rules as the kernels read them."""
        from fh_env.core.table import RULES  # It imports Numba, which merely checking some rules can do without.

        record: np.void = np.zeros(1, RULES)[0]  # Zeroed, or its padding would make equal tables differ as bytes.
        for name in RULES.names or ():
            record[name] = getattr(self, name)
        return record

    def __repr__(self) -> str:
        options = "".join(f", {name}={value}" for name, value in self.house_options.items())
        return f"Rules.of({self.preset!r}{options})"


RulesLike = Rules | str | Mapping[str, Any]
"""Rules may be given as a `Rules`, as a preset's name, or as a mapping such as `Rules.to_dict` returns."""


_PLAIN = Rules(
    final_pass=False, misere=False, open_misere=False, joker_free=True, slam=False, stop=False, must_bid_to_win=False
)
PRESETS = {
    "australian": Rules(),
    "three_player": dataclasses.replace(_PLAIN, seats=3, pack=33),
    "full_deck": dataclasses.replace(_PLAIN, pack=53),
    "american": Rules(
        pack=45, kitty_size=5, one_round=True, inkles=True, misere_any_time=True, stop=False, must_bid_to_win=False
    ),
}
"""The four ready-made sets of rules, by name."""

_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


def parse_rules(preset: str, house: list[str] | None = None) -> Rules:
    """Return the rules that `--rules` and `--house` ask for."""
    options: dict[str, Any] = {}
    for option in house or ():
        name, equals, value = (part.strip() for part in option.lower().partition("="))
        if not equals:
            raise RulesError(f"write a house option as NAME=VALUE, such as slam=off, not {option!r}")
        is_number = re.fullmatch(r"-?\d{1,18}", value)
        options[name.replace("-", "_")] = int(value) if is_number else _SWITCHES.get(value, value)
    return Rules.of(preset, **options)
