"""Analyse: reviewing a record from anywhere, and advice on a hand that is tapped in. Nothing is kept on the server."""

import dataclasses
import json
import threading
from typing import Any

import fh_agents
from fh_env import Phase, Rules, View, records
from fh_env.agent import notice_of
from fh_env.deals import pile_of
from fh_env.notation.names import SEAT_NAMES, SOUTH, card_names, pretty
from fh_env.recollection import Recollection
from fh_env.records import Record, RecordError
from fh_env.rules import HAND_SIZE
from fh_env.support.words import plural
from fh_play.coach.hints import HINTER, Coach
from fh_play.errors import BadRequest
from fh_play.web import replies
from fh_play.web.bodies import field
from fh_play.web.frames import Json
from fh_play.wording import commentary, options
from fh_play.wording.commentary import AS_SOUTH


class Analysis:
    def __init__(self, coach: Coach) -> None:
        self.coach = coach

    def open(self, upload: bytes) -> Json:
        notices: list[str] = []
        hands = list(records.loads(upload.decode(json.detect_encoding(upload), "replace"), notices.append))
        if not hands:
            raise RecordError("there are no hands in it")
        return {"hands": list(map(_listing, hands)), "notices": notices}

    def review(self, body: Json) -> Json:
        record, seat = _record_and_seat(body)
        rules = record.rules
        seats = _from(seat, range(rules.seats))
        names, players = tuple(SEAT_NAMES[each] for each in seats), record.players or (None,) * rules.seats
        game = (turned := _turned(record, seat)).replay()
        return {
            "title": f"Analysis · {options.PRESET_TITLES[rules.preset]}",
            "target": rules.target,
            "players": [
                {"name": names[n], "initial": names[n][0], "agent": players[each], "side": rules.side_of(n)}
                for n, each in enumerate(seats)
            ],
            "sides": names if rules.seats == 3 else ("We", "They"),
            "steps": replies.steps(turned),
            "result": {"headline": commentary.headline(game, names)},
            "notices": _notices(rules),
        }

    def remarks(self, body: Json, abandoned: threading.Event) -> Json:
        record, seat = _record_and_seat(body)
        return {"remarks": [remark._asdict() for remark in self.coach.remarks(record, abandoned, seat)]}

    def hindsight(self, body: Json) -> Json:
        return replies.with_hindsight(_record_and_seat(body)[0], SEAT_NAMES)

    def position(self, body: Json) -> Json:
        """What has been tapped in so far, and what may be tapped next."""
        rules, taps = _rules_and_taps(body)
        reply = {"pack": card_names(rules.cards), "bids": rules.bid_values, "may_ask": False}
        if len(taps) < HAND_SIZE:
            held = pile_of(taps, rules, 0)
            prompt = f"Tap your cards as dealt: {HAND_SIZE - len(taps)} to go"
            choices = list(card_names(rules.cards ^ held))
            return reply | {
                "hand": card_names(held),
                "story": {},
                "wants": "card",
                "prompt": prompt,
                "choices": choices,
            }
        known = _recollection(body)
        wants, prompt, choices = _next_tap(known)
        story = commentary.story(known, AS_SOUTH)
        if known.declarer != SOUTH and (exposed := known.visible_hands[known.declarer or SOUTH]) and known.contract:
            story["Face up"] = commentary.listed(exposed)
        return reply | {
            "hand": known.visible_hands[SOUTH],
            "story": story,
            "wants": wants,
            "prompt": prompt,
            "choices": choices,
            "may_ask": known.to_act == SOUTH and not known.kitty_due and not known.exposed_due,
        }

    def advice(self, body: Json, abandoned: threading.Event) -> Json:
        known = _recollection(body)
        if known.kitty_due or known.exposed_due:
            raise BadRequest("some cards that you have seen are still to be named")
        advice = self.coach.advice(View(known.rules, known.concealed()), abandoned)
        return advice.to_dict() | {"agent": HINTER, "notices": _notices(known.rules)}


def _listing(record: Record) -> Json:
    return {
        "record": record.to_dict(),
        "headline": commentary.headline(record.replay()),
        "seats": SEAT_NAMES[: record.rules.seats],
        "game": " · ".join([options.PRESET_TITLES[record.rules.preset], *options.house_options(record.rules)]),
    }


def _notices(rules: Rules) -> list[str]:
    return [options.of_agent(notice)] if (notice := notice_of(fh_agents.load(HINTER), rules)) else []


def _record_and_seat(body: Json) -> tuple[Record, int]:
    record, seat = Record.from_dict(field(body, "record", dict)), field(body, "seat", int)
    if not 0 <= seat < record.rules.seats:
        raise BadRequest(f"the seats run from 0 to {record.rules.seats - 1}")
    return record, seat


def _from(first: int, items: Any) -> list[Any]:
    return [*items[first:], *items[:first]]


def _turned(record: Record, seat: int) -> Record:
    """The same hand with that seat as South, where the page draws it."""
    deal, rules = record.deal.copy(), record.rules
    deal["hands"], deal["dealer"] = _from(seat, deal["hands"]), (deal["dealer"] - seat) % rules.seats
    deal["scores"] = _from(rules.side_of(seat), deal["scores"])
    return dataclasses.replace(record, deal=deal, players=None)


def _rules_and_taps(body: Json) -> tuple[Rules, list[str]]:
    if not all(isinstance(tap, str) for tap in field(body, "taps", list)):
        raise BadRequest("taps must be names, such as 'HT', '7NT' and 'PASS'")
    return Rules.of(field(body, "rules", dict)), body["taps"]


def _recollection(body: Json) -> Recollection:
    """The taps are the hand as dealt, and then each call and card in the order that South saw them."""
    rules, taps = _rules_and_taps(body)
    known = Recollection(rules, SOUTH, taps[:HAND_SIZE], field(body, "dealer", int), field(body, "scores", list))
    for tap in taps[HAND_SIZE:]:
        (known.turn_up if known.kitty_due or known.exposed_due else known.step)(tap)
        known.finish_unseen_discard()
    return known


def _next_tap(known: Recollection) -> tuple[str, str, list[str]]:
    """What kind it is, the question, and the possible answers."""
    if due := known.kitty_due or known.exposed_due:
        pile = "the kitty" if known.kitty_due else f"{SEAT_NAMES[known.declarer or 0]}'s open misère"
        return "card", f"Tap the cards of {pile}: {due} to go", list(known.unseen)
    if known.to_act is None:
        return "nothing", commentary.headline(known, AS_SOUTH), []
    who = "you" if known.to_act == SOUTH else SEAT_NAMES[known.to_act]
    if known.phase is Phase.AUCTION:
        return "call", f"What did {who} call?", known.possible_moves
    if known.phase is Phase.DISCARD:
        left = plural(known.rules.kitty_size - len(known.discards), "card")
        return "card", f"What did you throw away? {left} to go", known.possible_moves
    verb = "play" if known.trick else "lead"
    return "card", f"What did {who} {verb} in {pretty(known.contract or '')}?", known.possible_moves
