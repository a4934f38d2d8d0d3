"""Training networks to play, and exporting them as tiers. The only package that needs torch."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fh_train.export import export_policy
    from fh_train.models.features import SuitFeatures, unpack

__all__ = ["SuitFeatures", "export_policy", "unpack"]

_HOMES = {
    "export_policy": "fh_train.export",
    "SuitFeatures": "fh_train.models.features",
    "unpack": "fh_train.models.features",
}


def __getattr__(name: str) -> Any:
    """Torch is imported only when it is needed, so that `fh --help` works without it."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
