"""What the server tells the page: the lobby, a match, a hand's review and the scorebook."""

import dataclasses
from collections.abc import Sequence

from fh_env import PRESETS, Game, Rules
from fh_env.notation.names import SEAT_NAMES, SOUTH
from fh_env.records import Record
from fh_env.rules import RANGES
from fh_play.coach.hindsight import hindsight
from fh_play.coach.remarks import Remark
from fh_play.room import claims, ladder, scorebook
from fh_play.room.card_room import CardRoom
from fh_play.room.match import Match, Setup
from fh_play.web import frames
from fh_play.web.bodies import MAX_UPLOAD
from fh_play.web.frames import Json
from fh_play.wording import commentary, options, rulebook
from fh_play.wording.options import HOUSE_OPTIONS, PRESET_TITLES


def lobby(room: CardRoom) -> Json:
    """Describe the ladder, the unfinished matches, and all that may be chosen in free play."""
    stars = room.stars()
    return {
        "tables": [
            {**dataclasses.asdict(venue), "stars": stars.get(venue.number, 0), "open": venue.is_open(stars)}
            for venue in ladder.LADDER
        ],
        "matches": [
            {**_heading(match), "turn": match.turn, "hand": len(match.hands), "scores": match.game.scores}
            for match in room.open_matches()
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
        "notices": room.notices(),  # Last, since reading the stars and the matches may add to them.
    }


def rules_page(rules: Rules) -> Json:
    """Explain some rules to a player, with tips."""
    return {"sections": rulebook.sections(rules), "tips": rulebook.tips(rules)}


def match(match: Match) -> Json:
    """Describe a match as South sees it. Nothing here depends on a card that is hidden from South."""
    rules = match.setup.rules
    view = match.game.view(SOUTH)
    return {
        **_heading(match),
        "turn": match.turn,
        "awaits": _awaits(match),
        "bids": rules.bid_values,
        "inkles": [bid for bid in rules.bid_values if rules.is_inkle(bid)],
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
        "result": _result(match.game, match.setup) if match.game.is_over else None,
        "ending": _ending(match) if match.is_over and not match.is_practice else None,
    }


def review(match: Match, record: Record) -> Json:
    """Describe one of a match's finished hands, move by move."""
    return {**_heading(match), "steps": steps(record), "result": _result(record.replay(), match.setup)}


def steps(record: Record) -> list[Json]:
    """Return a frame with every card face up before each of a hand's moves, and one after the last."""
    game = record.replay(0)
    found: list[Json] = []
    for move in record.moves:
        found.append({"frame": frames.face_up(game), "move": move})
        game.step(move)
    found.append({"frame": frames.face_up(game), "move": None})
    return found


def remarks(found: Sequence[Remark]) -> Json:
    """Describe the better moves that a review found."""
    return {"remarks": [remark._asdict() for remark in found]}


def with_hindsight(record: Record, names: tuple[str, ...]) -> Json:
    """Solve a hand at every card, which can take seconds, and describe the result. `names` are the seats'."""
    verdict, turning_points = hindsight(record, names)
    return {"verdict": verdict, "turning_points": [point._asdict() for point in turning_points]}


def comparison(match: Match, entry: scorebook.Entry) -> Json:
    """Describe what the expert made of one of the person's deals, which it must have played already."""
    assert entry.experts is not None
    hand = entry.experts.game
    return {
        "agent": scorebook.YARDSTICK,
        "headline": commentary.headline(hand, (scorebook.YARDSTICK, *SEAT_NAMES[1:])),
        "points": hand.points,
        "lead": entry.lead,
        "counts": match.counts(hand.hand_number),
    }


def standing(pages: Sequence[scorebook.Page]) -> Json:
    """Describe how the person stands against the expert, over some pages of the scorebook."""
    summary = scorebook.summary(pages)
    return {**summary._asdict(), "lead": summary.lead.to_dict(), "agent": scorebook.YARDSTICK, "matches": len(pages)}


def seat_names(setup: Setup) -> tuple[str, ...]:
    """Return what the page calls each seat. South is "You", unless the person only watches."""
    return SEAT_NAMES if setup.watching else commentary.AS_SOUTH


def _side_names(setup: Setup) -> tuple[str, ...]:
    if setup.rules.seats == 3:
        return seat_names(setup)[:3]
    return commentary.side_names(setup.rules) if setup.watching else ("We", "They")


def _heading(match: Match) -> Json:
    """Describe what stays the same throughout a match."""
    setup = match.setup
    names = seat_names(setup)
    return {
        "id": match.id,
        "table": setup.table,
        "title": _title(match),
        "original": None if match.original is None else match.original._asdict(),
        "rules": setup.rules.to_dict(),
        "house": options.house_options(setup.rules),
        "target": setup.rules.target,
        "watching": setup.watching,
        "players": [
            {"name": names[seat], "initial": SEAT_NAMES[seat][0], "agent": agent, "side": setup.rules.side_of(seat)}
            for seat, agent in enumerate(setup.players)
        ],
        "sides": _side_names(setup),
    }


def _title(match: Match) -> str:
    if match.is_practice:
        return "Practice"
    if match.setup.venue is not None:
        return match.setup.venue.name
    return f"Free play · {PRESET_TITLES[match.setup.rules.preset]}"


def _awaits(match: Match) -> str:
    if match.is_over:
        return "nothing"
    if match.game.is_over:
        return "deal"
    return "you" if match.awaits_person else "bot"


def _sheet_line(hand: Game) -> Json:
    return {
        "number": hand.hand_number,
        "contract": hand.contract,
        "declarer": hand.declarer,
        "made": hand.made,
        "points": hand.points,
        "scores": hand.scores,
    }


def _result(hand: Game, setup: Setup) -> Json:
    return {
        **_sheet_line(hand),
        "headline": commentary.headline(hand, seat_names(setup)),
        "reasons": commentary.reasons(hand),
    }


def _ending(match: Match) -> Json:
    venue = match.setup.venue
    opens = None
    if venue is not None and match.stars > 0 and venue.number < len(ladder.LADDER):
        opens = ladder.venue(venue.number + 1).name
    return {
        "winner": match.game.winner,
        "reason": commentary.ending(match.game, _side_names(match.setup)),
        "margin": match.margin,
        "stars": match.stars,
        "margins": None if venue is None else venue.margins,
        "opens": opens,
    }
