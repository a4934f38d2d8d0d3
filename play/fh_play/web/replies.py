"""What the server tells the page: the lobby, a match, a hand's review and the scorebook."""

import dataclasses

from fh_env import PRESETS, Game, Rules
from fh_env.notation.names import SEAT_NAMES, SOUTH
from fh_env.records import Record
from fh_env.rules import RANGES
from fh_play.coach.hindsight import hindsight
from fh_play.room import claims, ladder, scorebook
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Match, Setup
from fh_play.web import frames
from fh_play.web.bodies import MAX_UPLOAD
from fh_play.web.frames import Json
from fh_play.wording import commentary, options, rulebook
from fh_play.wording.options import HOUSE_OPTIONS, PRESET_TITLES


def lobby(room: CardRoom) -> Json:
    stars, matches = room.stars(), room.open_matches()
    return {
        "tables": [
            dataclasses.asdict(venue) | {"stars": stars.get(venue.number, 0), "open": venue.is_open(stars)}
            for venue in ladder.LADDER
        ],
        "matches": [
            _heading(match) | {"turn": match.turn, "hand": len(match.hands), "scores": match.game.scores}
            for match in matches
        ],
        "agents": room.roster.names(),
        "presets": [
            {"name": name, "title": PRESET_TITLES[name], "rules": dataclasses.asdict(rules)}
            for name, rules in PRESETS.items()
        ],
        "house_options": HOUSE_OPTIONS,
        "house_ranges": {
            name: {"min": values[0], "max": values[-1], "step": values[-1] - values[-2]}
            for name, values in RANGES.items()
        },
        "max_upload": MAX_UPLOAD,
        "notices": room.notices(),
    }


def rules_page(rules: Rules) -> Json:
    return {"sections": rulebook.sections(rules), "tips": rulebook.tips(rules)}


def match(match: Match) -> Json:
    game, setup = match.game, match.setup
    view = game.view(SOUTH)
    return _heading(match) | {
        "turn": match.turn,
        "awaits": "nothing" if match.is_over else "deal" if game.is_over else "you" if match.awaits_person else "bot",
        "bids": setup.rules.bid_values,
        "inkles": list(filter(setup.rules.is_inkle, setup.rules.bid_values)),
        "frame": frames.seen_from(view),
        "choices": frames.choices(view) if match.awaits_person else None,
        "may": {
            "claim": match.awaits_person and claims.may_claim(view),
            "skip": match.may_skip,
            "take_back": match.may_take_back,
        },
        "is_casual": match.is_casual,
        "taken_back": sum(match.taken_back.values()),
        "sheet": [_sheet_line(hand.game) for hand in match.finished_hands],
        "result": _result(game, setup) if game.is_over else None,
        "ending": _ending(match) if match.is_over and not match.original else None,
    }


def review(match: Match, record: Record) -> Json:
    return _heading(match) | {"steps": steps(record), "result": _result(record.replay(), match.setup)}


def steps(record: Record) -> list[Json]:
    """A frame before each move, and one after the last."""
    game, found = record.replay(0), []
    for move in (*record.moves, None):
        found.append({"frame": frames.face_up(game), "move": move})
        if move:
            game.step(move)
    return found


def with_hindsight(record: Record, names: tuple[str, ...]) -> Json:
    verdict, points = hindsight(record, names)
    return {"verdict": verdict, "turning_points": [point._asdict() for point in points]}


def comparison(match: Match, entry: scorebook.Entry) -> Json:
    assert entry.experts
    hand, names = entry.experts.game, (scorebook.YARDSTICK, *SEAT_NAMES[1:])
    return {
        "agent": scorebook.YARDSTICK,
        "headline": commentary.headline(hand, names),
        "points": hand.points,
        "lead": entry.lead,
        "counts": match.counts(hand.hand_number),
    }


def standing(pages: list[scorebook.Page]) -> Json:
    summary = scorebook.summary(pages)
    return summary._asdict() | {"agent": scorebook.YARDSTICK, "matches": len(pages), "lead": summary.lead.to_dict()}


def _heading(match: Match) -> Json:
    setup, rules = match.setup, match.setup.rules
    names = seat_names(setup)
    title = ladder.venue(setup.table).name if setup.table else f"Free play · {PRESET_TITLES[rules.preset]}"
    return {
        "id": match.id,
        "table": setup.table,
        "title": "Practice" if match.original else title,
        "original": match.original and match.original._asdict(),
        "rules": rules.to_dict(),
        "house": options.house_options(rules),
        "target": rules.target,
        "watching": setup.watching,
        "players": [
            {"name": names[seat], "initial": SEAT_NAMES[seat][0], "agent": agent, "side": rules.side_of(seat)}
            for seat, agent in enumerate(setup.players)
        ],
        "sides": _side_names(setup),
    }


def seat_names(setup: Setup) -> tuple[str, ...]:
    return SEAT_NAMES if setup.watching else commentary.AS_SOUTH


def _side_names(setup: Setup) -> tuple[str, ...]:
    if setup.rules.seats == 3:
        return seat_names(setup)[:3]
    return commentary.side_names(setup.rules) if setup.watching else ("We", "They")


def _sheet_line(hand: Game) -> Json:
    line = {name: getattr(hand, name) for name in ("contract", "declarer", "made", "points", "scores")}
    return line | {"number": hand.hand_number}


def _result(hand: Game, setup: Setup) -> Json:
    words = {"headline": commentary.headline(hand, seat_names(setup)), "reasons": commentary.reasons(hand)}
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
