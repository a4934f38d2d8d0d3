"""What the server tells the page: the lobby, a match, and a hand's review."""

import dataclasses

from fh_env import PRESETS, Game, Rules
from fh_env.notation import BID_VALUES, SEAT_NAMES
from fh_env.records import Record
from fh_play import commentary, ladder
from fh_play.commentary import SOUTH
from fh_play.match import Match, Setup
from fh_play.room import CardRoom
from fh_play.web import frames
from fh_play.web.frames import Json

PRESET_TITLES = {"australian": "Australian", "three_player": "Three-handed", "full_deck": "Full deck"}
HOUSE_OPTIONS = {
    "target": "Points to win",
    "discard_credit": "Tricks that the discards count for",
    "final_pass": "A pass is final",
    "must_bid_to_win": "Win only by making a bid",
    "stop": "Defenders stop 10 short",
    "slam": "A slam scores at least 250",
    "misere": "Misère",
    "open_misere": "Open misère",
    "misere_by_value": "Misère ranks above 8♠",
    "late_exposure": "Open misère is shown after one trick",
    "misere_defenders_score": "Misère's defenders score their tricks",
    "joker_forced_in_misere": "In misère, the Joker must be played when void",
    "joker_free": "Without trumps, the Joker may be played at any turn",
    "joker_leads_new_suit": "Without trumps, the Joker must lead a new suit",
}


def lobby(room: CardRoom) -> Json:
    stars, matches = room.stars(), room.open_matches()
    return {
        "tables": [
            dataclasses.asdict(venue) | {"stars": stars.get(venue.number, 0), "open": venue.is_open(stars)}
            for venue in ladder.LADDER
        ],
        "matches": [_heading(match) | {"hand": len(match.hands), "scores": match.game.scores} for match in matches],
        "agents": room.roster.names(),
        "presets": [
            {"name": name, "title": PRESET_TITLES[name], "rules": dataclasses.asdict(rules)}
            for name, rules in PRESETS.items()
        ],
        "house_options": HOUSE_OPTIONS,
        "notices": room.notices(),
    }


def match(match: Match) -> Json:
    game, setup = match.game, match.setup
    view = game.view(SOUTH)
    return _heading(match) | {
        "turn": match.turn,
        "awaits": "nothing" if match.is_over else "deal" if game.is_over else "you" if match.awaits_person else "bot",
        "bids": _bids(setup.rules),
        "frame": frames.seen_from(view),
        "choices": frames.choices(view) if match.awaits_person else None,
        "sheet": [_sheet_line(hand.game) for hand in match.finished_hands],
        "result": _result(game, setup) if game.is_over else None,
        "ending": _ending(match) if match.is_over else None,
    }


def review(match: Match, record: Record) -> Json:
    """A frame before each move, and one after the last."""
    game, steps = record.replay(0), []
    for move in (*record.moves, None):
        steps.append({"frame": frames.face_up(game), "move": move})
        if move:
            game.step(move)
    return _heading(match) | {"steps": steps, "result": _result(game, match.setup)}


def _heading(match: Match) -> Json:
    setup, rules = match.setup, match.setup.rules
    names = _seat_names(setup)
    return {
        "id": match.id,
        "table": setup.table,
        "title": ladder.venue(setup.table).name if setup.table else f"Free play · {PRESET_TITLES[rules.preset]}",
        "rules": rules.to_dict(),
        "house": [f"{HOUSE_OPTIONS[name]}: {_setting(value)}" for name, value in rules.house_options.items()],
        "target": rules.target,
        "watching": setup.watching,
        "players": [
            {"name": names[seat], "agent": agent, "side": rules.side_of(seat)}
            for seat, agent in enumerate(setup.players)
        ],
        "sides": _side_names(setup),
    }


def _setting(value: int) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _seat_names(setup: Setup) -> tuple[str, ...]:
    return SEAT_NAMES if setup.watching else commentary.AS_SOUTH


def _side_names(setup: Setup) -> tuple[str, ...]:
    if setup.rules.seats == 3:
        return _seat_names(setup)[:3]
    return commentary.side_names(setup.rules) if setup.watching else ("We", "They")


def _bids(rules: Rules) -> dict[str, int]:
    played = {"MIS": rules.misere, "OMIS": rules.open_misere}
    return {name: value for name, value in BID_VALUES.items() if played.get(name, True)}


def _sheet_line(hand: Game) -> Json:
    return {name: getattr(hand, name) for name in ("contract", "declarer", "made", "points", "scores")}


def _result(hand: Game, setup: Setup) -> Json:
    words = {"headline": commentary.headline(hand, _seat_names(setup)), "reasons": commentary.reasons(hand)}
    return _sheet_line(hand) | words


def _ending(match: Match) -> Json:
    setup = match.setup
    return {
        "winner": match.game.winner,
        "reason": commentary.ending(match.game, _side_names(setup)),
        "margin": match.margin,
        "stars": match.stars,
        "margins": ladder.venue(setup.table).margins if setup.table else None,
        "opens": ladder.LADDER[setup.table].name
        if match.stars and setup.table and setup.table < len(ladder.LADDER)
        else None,
    }
