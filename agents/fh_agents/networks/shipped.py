"""Trained tiers: those that ship, and any ONNX file that keeps the contract in docs/tier-format.md."""

import functools
from pathlib import Path

from fh_agents.bots.club import Club
from fh_agents.certain_tricks import underbids
from fh_agents.networks.searching import DEFAULT_SAMPLES, WIDE, SearchingTier
from fh_agents.networks.strangers import Stranger
from fh_agents.networks.tier import Tier
from fh_agents.networks.tier_file import TierFile, open_tier
from fh_agents.search.equity_table import fitted_equity
from fh_agents.styles import unnatural_bids
from fh_env.core.batched import Flags
from fh_env.core.table import Tables
from fh_env.rules import PRESETS

WEIGHTS = Path(__file__).with_name("weights")


def _files(name: str, *presets: str) -> dict[str, Path]:
    return {preset: WEIGHTS / f"{name}-{preset}.onnx" for preset in presets}


_EXPERT_V1 = _files("expert-v1", "australian", "three_player", "full_deck")
_EXPERT_V2 = _files("expert-v2", *PRESETS)


def misleading_calls(tables: Tables) -> Flags:
    """Training makes these rare, but a person who partners a tier, or learns from it, must be able to count on it."""
    has_partner = tables["rules"]["sides"] < tables["rules"]["seats"]
    return underbids(tables) | unnatural_bids(tables) & has_partner[:, None]


def adept() -> Tier:
    return Tier("adept-v1", _files("adept-v1", "australian"))


def expert() -> Tier:
    return Tier("expert-v1", _EXPERT_V1)


def master(seed: int | None = None, samples: int = DEFAULT_SAMPLES) -> SearchingTier:
    return SearchingTier("master-v1", _EXPERT_V1, seed, samples)


def adept_v2() -> Tier:
    return Tier("adept", _files("adept-v2", "australian"), misleading_calls)


def expert_v2() -> Tier:
    return Tier("expert", _EXPERT_V2, misleading_calls)


def master_v2(seed: int | None = None, samples: int = DEFAULT_SAMPLES) -> SearchingTier:
    equity = functools.partial(fitted_equity, match_weight=0.75)
    strangers = Stranger(Club(), as_partner=0.1, as_opponents=0.3), Stranger(expert(), as_partner=0, as_opponents=0.3)
    return SearchingTier("master", _EXPERT_V2, seed, samples, misleading_calls, equity, WIDE, strangers)


def from_file(path: Path | TierFile, seed: int | None = None, samples: int | None = None) -> Tier:
    """The network alone, or with `samples`, guiding a search as `master-v1`'s does."""
    file = path if isinstance(path, TierFile) else open_tier(path)
    name, files = file.path.name, {file.rules.preset: file}
    return Tier(name, files) if samples is None else SearchingTier(name, files, seed, samples)
