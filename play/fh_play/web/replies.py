"""What the server tells the page: the lobby, a match, a hand's review and the scorebook."""

import dataclasses
import functools
import itertools
from collections.abc import Collection, Sequence

from fh_env import PRESETS, Game, Rules
from fh_env.notation.names import SEAT_NAMES, SOUTH
from fh_env.records import Record
from fh_env.rules import RANGES
from fh_play.coach.advice import Advice
from fh_play.coach.hindsight import Hindsight
from fh_play.coach.remarks import Remark
from fh_play.room import claims, ladder, scorebook
from fh_play.room.card_room import CardRoom
from fh_play.room.company import STAND_IN
from fh_play.room.match import Match
from fh_play.web import frames
from fh_play.web.bodies import MAX_NAME, MAX_UPLOAD
from fh_play.web.frames import Json
from fh_play.wording import commentary, options, rulebook
from fh_play.wording.options import HOUSE_OPTIONS, PRESET_TITLES


def lobby(room: CardRoom, is_shared: bool = False) -> Json:
    """Describe the ladder, the unfinished matches, and all that may be chosen in free play."""
    stars = room.stars()
    matches = [room.as_seen(match) for match in room.open_matches()]
    return {
        "tables": [
            {**dataclasses.asdict(venue), "stars": stars.get(venue.number, 0), "open": venue.is_open(stars)}
            for venue in ladder.LADDER
        ],
        "matches": [
            {**_heading(match), "turn": match.turn, "hand": len(match.hands), "scores": match.game.scores}
            for match in matches
        ],
        "agents": room.hall.roster.names(),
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
        "visitor": {"name": room.hall.saves.name(room.visitor), "max_name": MAX_NAME} if is_shared else None,
        "notices": room.notices(),  # Last, since reading the stars and the matches may add to them.
    }


def rules_page(rules: Rules) -> Json:
    """Explain some rules to a player, with tips."""
    return {"sections": rulebook.sections(rules), "tips": rulebook.tips(rules)}


def match_for(room: CardRoom, saved: Match) -> Json:
    """Describe one of a visitor's matches as they see it, from their own seat."""
    seen = room.as_seen(saved)
    seat = saved.seats[room.visitor]
    away = [(other - seat) % saved.setup.rules.seats for other in room.hall.audience.away(saved)]
    return match(seen, away)


def match(match: Match, away: Collection[int] = ()) -> Json:
    """Describe a match as South sees it. Nothing here depends on a card that is hidden from South.

    `away` holds the seats of any friends for whom an agent may be asked to play.
    """
    rules = match.setup.rules
    view = match.game.view(SOUTH)
    sheet = _sheet(match)
    frame = frames.seen_from(view)
    if match.is_sitting and sheet:
        frame["scores"] = sheet[-1]["scores"]
    return {
        **_heading(match),
        "turn": match.turn,
        "awaits": _awaits(match),
        "bids": rules.bid_values,
        "inkles": [bid for bid in rules.bid_values if rules.is_inkle(bid)],
        "frame": frame,
        "choices": frames.choices(view) if match.awaits_person else None,
        "may": {
            "claim": claims.is_offered(match),
            "skip": match.may_skip,
            "take_back": match.may_take_back,
        },
        "is_casual": match.is_casual,
        "has_hints": match.has_hints,
        "friends": _friends(match, away),
        "taken_back": sum(match.taken_back.values()),
        "sheet": sheet,
        "result": _result(match.game, match) | sheet[-1] if match.game.is_over else None,
        "ending": _ending(match) if match.is_over and not (match.is_practice or match.is_sitting) else None,
    }


def review(match: Match, record: Record) -> Json:
    """Describe one of a match's finished hands, move by move."""
    return {**_heading(match), "steps": steps(record), "result": _result(record.replay(), match)}


def steps(record: Record) -> list[Json]:
    """Return a frame with every card face up before each of a hand's moves, and one after the last."""
    game = record.replay(0)
    found: list[Json] = []
    for move in record.moves:
        found.append({"frame": frames.face_up(game), "move": move})
        game.step(move)
    found.append({"frame": frames.face_up(game), "move": None})
    return found


def hint(advice: Advice) -> Json:
    """Describe some advice as a hint: the move to mark, or the cards of a discard, with the reason and the odds."""
    hints = [{"move": move, "share": advice.options[0].share} for move in advice.choice]
    return {"hints": hints, "reason": advice.reason, "contract_chance": advice.contract_chance}


def remarks(found: Sequence[Remark]) -> Json:
    """Describe the better moves that a review found."""
    return {"remarks": [remark._asdict() for remark in found]}


def hindsight(found: Hindsight) -> Json:
    """Describe what the solver made of a hand."""
    return {"verdict": found.verdict, "turning_points": [point._asdict() for point in found.turning_points]}


def comparison(match: Match, entry: scorebook.Entry) -> Json:
    """Describe what the expert made of one of the person's deals, which it must have played already."""
    assert entry.experts is not None
    assert entry.expert is not None
    hand = entry.experts.game
    return {
        "agent": entry.expert,
        "headline": commentary.headline(hand, (entry.expert, *SEAT_NAMES[1:])),
        "points": hand.points,
        "lead": entry.lead,
        "counts": match.counts(hand.hand_number),
    }


def standing(pages: Sequence[scorebook.Page]) -> Json:
    """Describe how the person stands against the newest expert that has played, and against each `earlier` one."""
    summary = scorebook.summary(pages)
    newest, *earlier = [{**each._asdict(), "lead": each.lead.to_dict()} for each in summary.standings]
    return {
        "hands": summary.hands,
        "matches": len(pages),
        "yours": summary.yours,
        **newest,
        "earlier": earlier,
        "line_ups": [{"agents": agents, "hands": hands} for agents, hands in summary.line_ups],
    }


def invitation(room: CardRoom, saved: Match, seat: int) -> Json:
    """Describe the table to which a visitor is invited, from the seat on offer. It shows no card."""
    seen = saved.seen_from(seat)
    heading = _heading(seen)
    return {
        **{name: heading[name] for name in ("id", "title", "house", "players")},
        "empty_seats": [] if seen.company is None else seen.company.awaited,
        "is_seated": room.visitor in saved.seats,
        "hints": saved.has_hints,
        "take_backs": saved.is_casual,
        "name": room.hall.saves.name(room.visitor),
        "max_name": MAX_NAME,
    }


def labelled_records(match: Match) -> list[Record]:
    """Return a match's finished hands with its players' names. A study's agents go unnamed."""
    names = [name or scorebook.PERSON for name in match.setup.players]
    if match.is_sitting:
        names[1:] = ["agent"] * len(names[1:])
    chairs = {} if match.company is None else match.company.chairs
    labelled = []
    for hand in match.finished_hands:
        stood_in = {seat for seat, chair in chairs.items() if hand.record.hand in chair.stood_in}
        players = tuple(STAND_IN if seat in stood_in else name for seat, name in enumerate(names))
        labelled.append(dataclasses.replace(hand.record, players=players, match=match.id))
    return labelled


def belongings(room: CardRoom) -> Json:
    """Gather what is kept of a visitor, for them to download. The hands still in play are left out."""
    matches = [room.as_seen(match) for match in room.all_matches()]
    return {
        "version": 1,
        "name": room.hall.saves.name(room.visitor),
        "stars": room.stars(),
        "matches": [
            {**_heading(match), "hands": [record.to_dict() for record in labelled_records(match)]} for match in matches
        ],
        "scorebook": [record.to_dict() for page in room.pages() for record in page.records()],
    }


def seat_names(match: Match) -> tuple[str, ...]:
    """Return what the page calls each seat. South is "You", unless the person only watches, and friends have names."""
    names = list(SEAT_NAMES if match.setup.watching else commentary.AS_SOUTH)
    if match.company is not None:
        for seat in match.setup.friends:
            names[seat] = match.company.chairs[seat].name or names[seat]
    return tuple(names)


def _side_names(match: Match) -> tuple[str, ...]:
    setup = match.setup
    if setup.rules.seats == 3:
        return seat_names(match)[:3]
    return commentary.side_names(setup.rules) if setup.watching else ("We", "They")


def _heading(match: Match) -> Json:
    """Describe what does not change from move to move."""
    setup = match.setup
    names = seat_names(match)
    return {
        "id": match.id,
        "table": setup.table,
        "title": _title(match),
        "original": None if match.original is None else match.original._asdict(),
        **_described(setup.rules),
        "target": setup.rules.target,
        "length": match.length,
        "watching": setup.watching,
        "among_friends": match.company is not None,
        "players": [_player(match, seat, names[seat]) for seat in range(setup.rules.seats)],
        "sides": _side_names(match),
    }


@functools.lru_cache(maxsize=256)
def _described(rules: Rules) -> Json:
    """Describe some rules. Every push repeats this, and working it out would be half of a push's cost."""
    return {"rules": rules.to_dict(), "house": options.house_options(rules)}


def _player(match: Match, seat: int, name: str) -> Json:
    chair = None if match.company is None else match.company.chairs.get(seat)
    agent = match.setup.players[seat]
    if chair is not None and chair.has_stand_in:
        agent = STAND_IN
    return {
        "name": name,
        "initial": chair.name[0].upper() if chair is not None and chair.name else SEAT_NAMES[seat][0],
        "agent": None if match.is_sitting else agent,
        "side": match.setup.rules.side_of(seat),
    }


def _friends(match: Match, away: Collection[int]) -> list[Json] | None:
    """Describe each person's seat at a table of friends, South's first."""
    if match.company is None:
        return None
    held_up_by = match.held_up_by
    return [
        {
            "seat": seat,
            "is_taken": chair.visitor is not None,
            "invitation": None if chair.invitation is None else match.id + chair.invitation,
            "is_away": seat in away and seat != SOUTH,
            "has_stand_in": chair.has_stand_in,
            "is_awaited": seat in held_up_by,
        }
        for seat, chair in sorted(match.company.chairs.items())
    ]


def _title(match: Match) -> str:
    if match.is_practice:
        return "Practice"
    if match.is_sitting:
        return "Sitting"
    if match.setup.venue is not None:
        return match.setup.venue.name
    kind = "Free play" if match.company is None else "Friends"
    return f"{kind} · {PRESET_TITLES[match.setup.rules.preset]}"


def _awaits(match: Match) -> str:
    if match.is_over:
        return "nothing"
    if match.is_gathering:
        return "seats"
    if match.game.is_over:
        return "deal" if match.company is None or SOUTH in match.held_up_by else "friend"
    if match.awaits_person:
        return "you"
    return "bot" if match.awaits_bot else "friend"


def _sheet(match: Match) -> list[Json]:
    """Describe each finished hand. A sitting plays each from level scores, so its scores are added up here."""
    lines = [_sheet_line(hand.game) for hand in match.finished_hands]
    if match.is_sitting:
        for earlier, later in itertools.pairwise(lines):
            later["scores"] = [score + points for score, points in zip(earlier["scores"], later["points"], strict=True)]
    return lines


def _sheet_line(hand: Game) -> Json:
    return {
        "number": hand.hand_number,
        "contract": hand.contract,
        "declarer": hand.declarer,
        "made": hand.made,
        "points": hand.points,
        "scores": hand.scores,
    }


def _result(hand: Game, match: Match) -> Json:
    return {
        **_sheet_line(hand),
        "headline": commentary.headline(hand, seat_names(match)),
        "reasons": commentary.reasons(hand),
    }


def _ending(match: Match) -> Json:
    venue = match.setup.venue
    opens = None
    if venue is not None and match.opened_a_table:
        opens = ladder.venue(venue.number + 1).name
    return {
        "winner": match.game.winner,
        "reason": commentary.ending(match.game, _side_names(match)),
        "margin": match.margin,
        "stars": match.stars,
        "margins": None if venue is None else venue.margins,
        "opens": opens,
    }
