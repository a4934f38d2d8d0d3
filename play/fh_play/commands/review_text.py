"""What `fh review` prints."""

from pathlib import Path

from fh_env import Phase, records
from fh_env.agent import give_notice
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.notation.spelling import parse_seat
from fh_env.records import Record
from fh_play.coach.coach import Coach
from fh_play.coach.hindsight import hindsight
from fh_play.coach.remarks import Remark
from fh_play.wording import commentary
from fh_play.wording.commentary import listed


def print_reviews(file: Path, hand: int | None, seat: str) -> None:
    """Review a seat's decisions in the hands of a file, or in one of them, printing each review as it is made."""
    coach = Coach()
    for number, record in records.read_numbered(file, hand):
        reviewed_seat = parse_seat(seat, record.rules.seats)
        give_notice(coach.tier, record.rules)
        print(f"Record {number}, {record.heading}")
        _show_hand(record)

        remarks = [_in_words(remark, record) for remark in coach.remarks(record, seat=reviewed_seat)]
        _show_list(f"Better moves, from what {SEAT_NAMES[reviewed_seat]} could know", remarks or ["No clear mistakes."])

        verdict, turning_points = hindsight(record, SEAT_NAMES)
        _show_list("Hindsight, with every card face up", [verdict, *(point.words for point in turning_points)])
        print()


def _show_hand(record: Record) -> None:
    for seat, cards in enumerate(record.replay(0).hands):
        print(f"  {SEAT_NAMES[seat]:<10}{listed(cards)}")
    end = record.replay()
    for stage, words in commentary.story(end).items():
        print(f"  {stage:<10}{words}")
    print(f"{commentary.headline(end)}.", flush=True)


def _show_list(title: str, lines: list[str]) -> None:
    print(f"\n{title}")
    for line in lines:
        print(f"  {line}", flush=True)


def _in_words(remark: Remark, record: Record) -> str:
    gain = f"{remark.gain:.0f} ± {remark.error:.0f} points"
    if remark.keep:
        return f"Discard: the coach prefers throwing {listed(remark.throw)} to {listed(remark.keep)}, by {gain}."
    before = record.replay(remark.at)
    stage = f"Call {remark.at + 1}" if before.phase is Phase.AUCTION else f"Trick {len(before.tricks) + 1}"
    return f"{stage}: the coach prefers {pretty(remark.better)} to {pretty(remark.played)}, by {gain}."
