"""Timing every loop in one run."""

import contextlib
import statistics

import fh_env
from fh_eval.speed import loops
from fh_eval.speed.comparison import Speeds

ROUNDS = 5
TABLES = 1024
MANY_TABLES = 32_768

BATCH = f"Batch, {TABLES:,} tables"
PACKED = f"{BATCH}, packed"
FILLING = "Merely filling its arrays"
PLAYOUTS = f"Playouts by club, in a {BATCH}"
GAME_PLAYOUTS = "Playouts by club, through Game"
ONE_THREAD = f"Batch, {MANY_TABLES:,} tables"
TWO_THREADS = f"{ONE_THREAD}, two threads"
PACKED_TWO_THREADS = f"{TWO_THREADS}, packed"
TWO_PROCESSES = f"{PACKED}, in each of two processes"
AEC = "AEC environment"
SINGLE = "Gymnasium env against club"
VECTOR = f"Vector env against club, {TABLES:,} tables"

SKAT = "OpenSpiel skat"
SKAT_IN_PLACE = f"{SKAT}, observed in place"
EUCHRE = "OpenSpiel euchre"
EUCHRE_IN_PLACE = f"{EUCHRE}, observed in place"
HOLDEM = "PettingZoo texas_holdem"

COMPARED_WITH: dict[str, tuple[str, ...]] = {
    BATCH: (SKAT, SKAT_IN_PLACE, FILLING),
    PACKED: (SKAT_IN_PLACE,),
    PLAYOUTS: (GAME_PLAYOUTS,),
    TWO_THREADS: (ONE_THREAD,),
    PACKED_TWO_THREADS: (PACKED,),
    TWO_PROCESSES: (PACKED,),
    AEC: (EUCHRE, EUCHRE_IN_PLACE, HOLDEM),
}


def ours() -> dict[str, loops.Loop]:
    """Return each of our own loops, by name."""
    return {
        BATCH: loops.batch(TABLES),
        PACKED: loops.batch(TABLES, packed=True),
        FILLING: loops.filling(TABLES),
        PLAYOUTS: loops.playouts_in_a_batch(TABLES),
        GAME_PLAYOUTS: loops.playouts_through_game(),
        ONE_THREAD: loops.batch(MANY_TABLES),
        TWO_THREADS: loops.batch(MANY_TABLES, threads=2),
        PACKED_TWO_THREADS: loops.batch(MANY_TABLES, threads=2, packed=True),
        TWO_PROCESSES: loops.two_processes(TABLES),
        AEC: loops.aec(fh_env.env()),
        SINGLE: loops.single(),
        VECTOR: loops.vector(TABLES),
    }


def peers() -> dict[str, loops.Loop]:
    """Return each peer's loop, by name. One that is not installed raises `ImportError` at its first step."""
    return {
        SKAT: loops.open_spiel("skat"),
        SKAT_IN_PLACE: loops.open_spiel("skat", in_place=True),
        EUCHRE: loops.open_spiel("euchre"),
        EUCHRE_IN_PLACE: loops.open_spiel("euchre", in_place=True),
        HOLDEM: loops.texas_holdem(),
    }


def measure(seconds: float) -> Speeds:
    """Time each loop that is installed, for about `seconds` apiece.

    Each figure is a median of rounds in which the loops take turns, so a busy moment favours none.
    """
    running = ours()
    for loop in running.values():
        next(loop)  # Compile before the clock starts.
    for name, loop in peers().items():
        with contextlib.suppress(ImportError):
            next(loop)
            running[name] = loop
    rates: dict[str, list[float]] = {name: [] for name in running}
    for _ in range(ROUNDS):
        for name, loop in running.items():
            rates[name].append(loops.rate(loop, seconds / ROUNDS))
    return Speeds({name: statistics.median(rounds) for name, rounds in rates.items()}, COMPARED_WITH)
