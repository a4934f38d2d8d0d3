"""What a study has found: each arm's figures, with intervals over participants."""

import dataclasses
import itertools
import math
import statistics
import sys
from collections.abc import Sequence
from typing import NamedTuple

from fh_env.support.estimate import UNKNOWN, Estimate
from fh_eval.stats import mean_of, student_t
from fh_play.errors import NotFound
from fh_play.room.match import Match
from fh_play.room.saves import Saves
from fh_play.study.conduct import check_design
from fh_play.study.design import Design
from fh_play.study.register import Decision, Participant, Register, Sitting


@dataclasses.dataclass(frozen=True)
class Played:
    """One participant's sitting in one arm, finished or not."""

    participant: Participant
    arm: str
    sitting: Sitting
    match: Match
    decisions: list[Decision]

    @property
    def net_points(self) -> float:
        """The participant's side's points less the other side's, for each finished hand on average."""
        points = [hand.game.points for hand in self.match.finished_hands]
        return statistics.fmean(ours - theirs for ours, theirs in points)

    @property
    def seconds(self) -> float | None:
        """The median time of the participant's decisions, by the page's clock, or None if it reported none."""
        times = [decision.page_seconds for decision in self.decisions if decision.page_seconds is not None]
        return statistics.median(times) if times else None


class ArmResult(NamedTuple):
    """An arm's figures, over the participants who finished their sitting in it."""

    participants: int
    unfinished: int
    """How many more began that sitting."""
    net_points: Estimate
    ratings: int
    rating: Estimate
    seconds: Estimate


class Difference(NamedTuple):
    """One arm less another, over the participants who finished both."""

    arm: str
    other: str
    participants: int
    net_points: Estimate
    rating: Estimate


class Results:
    """Everything that a study's participants have played so far. Reading it replays every hand."""

    def __init__(self, design: Design, saves: Saves) -> None:
        check_design(design, saves)
        register = Register(saves.database)
        self.design = design
        self.participants = register.participants()
        self.sittings: list[Played] = []
        for participant in self.participants:
            arms = design.sequences[participant.sequence]
            for sitting in register.sittings(participant):  # It takes no lock, as the study may be running.
                try:
                    match = saves.match(sitting.match)
                except NotFound:
                    whose = f"Sitting {sitting.number} of participant {participant.number}"
                    print(f"{whose} is damaged or has just been withdrawn, and is left out.", file=sys.stderr)
                    continue
                decisions = register.decisions(sitting)
                self.sittings.append(Played(participant, arms[sitting.number - 1], sitting, match, decisions))

    @property
    def completed(self) -> int:
        """How many participants have finished every sitting."""
        return sum(played.match.is_over and played.sitting.number == len(self.design.arms) for played in self.sittings)

    def arm(self, name: str) -> ArmResult:
        """Return an arm's figures. Each set of deals counts equally in its points, however many played it."""
        finished = list(self._finished(name).values())
        by_deals: list[list[float]] = [[] for _ in self.design.arms]
        for played in finished:
            by_deals[played.sitting.number - 1].append(played.net_points)
        ratings = [played.sitting.rating for played in finished if played.sitting.rating is not None]
        return ArmResult(
            participants=len(finished),
            unfinished=sum(played.arm == name for played in self.sittings) - len(finished),
            net_points=stratified_mean(by_deals),
            ratings=len(ratings),
            rating=mean_of(ratings),
            seconds=mean_of([played.seconds for played in finished if played.seconds is not None]),
        )

    def differences(self) -> list[Difference]:
        """Compare each pair of arms within participants. Each sequence counts equally, so the deals' luck cancels."""
        return [self._difference(arm, other) for arm, other in itertools.combinations(self.design.arms, 2)]

    def _difference(self, arm: str, other: str) -> Difference:
        ours = self._finished(arm)
        theirs = self._finished(other)
        in_both = [participant for participant in ours if participant in theirs]
        by_sequence: list[list[float]] = [[] for _ in self.design.sequences]
        rating_gaps = []
        for participant in in_both:
            by_sequence[participant.sequence].append(ours[participant].net_points - theirs[participant].net_points)
            our_rating = ours[participant].sitting.rating
            their_rating = theirs[participant].sitting.rating
            if our_rating is not None and their_rating is not None:
                rating_gaps.append(our_rating - their_rating)
        return Difference(arm, other, len(in_both), stratified_mean(by_sequence), mean_of(rating_gaps))

    def _finished(self, arm: str) -> dict[Participant, Played]:
        return {played.participant: played for played in self.sittings if played.arm == arm and played.match.is_over}


def stratified_mean(strata: Sequence[Sequence[float]]) -> Estimate:
    """Estimate the mean of some groups' means, with Student's interval from the spread within the groups.

    There is no estimate while any group is empty, and no interval until one of them has two values.
    """
    if not all(strata):
        return UNKNOWN
    means = [statistics.fmean(values) for values in strata]
    freedom = sum(len(values) - 1 for values in strata)
    if freedom == 0:
        return Estimate.around(statistics.fmean(means), math.inf)
    squares = sum((value - mean) ** 2 for values, mean in zip(strata, means, strict=True) for value in values)
    variance = squares / freedom * sum(1 / len(values) for values in strata) / len(strata) ** 2
    return Estimate.around(statistics.fmean(means), student_t(freedom) * math.sqrt(variance))
