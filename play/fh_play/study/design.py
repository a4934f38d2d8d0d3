"""A study's file, and the order in which each participant meets its arms."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from fh_env import FhError, Rules
from fh_env.support.files import open_text
from fh_env.support.paths import data_folder
from fh_env.support.toml_hints import toml_hint
from fh_env.support.words import printable

MAX_CHARACTERS = 100_000
MAX_ARMS = 8
MAX_HANDS = 50
RATINGS = (1, 2, 3, 4, 5)

_Label = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a setting of a study",
    "string_pattern_mismatch": "must be up to 40 letters, digits, hyphens and underscores",
    "string_too_short": "is empty",
}


class StudyError(FhError):
    """A study's file makes no sense, or does not fit the results that have been gathered under its name."""


class Arm(BaseModel):
    """One condition of a study: the agents that a participant plays with and against."""

    model_config = ConfigDict(extra="forbid", strict=True)

    partner: _Text
    opponents: _Text


class Design(BaseModel):
    """What a study's file says. Every participant plays one sitting in each arm."""

    model_config = ConfigDict(extra="forbid", strict=True)

    version: Literal[1]
    name: _Label
    title: _Text
    consent: _Text
    thanks: _Text = "That was the last sitting. Thank you for taking part."
    rating: _Text | None = None
    """The question about the partner that follows each sitting, if there is one."""
    hands: int = Field(ge=1, le=MAX_HANDS)
    """The hands in each sitting."""
    seed: int | None = Field(None, ge=0)
    rules: str = "australian"
    house: dict[str, Any] = {}
    arms: dict[_Label, Arm] = Field(min_length=1, max_length=MAX_ARMS)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a study's file, or raise `StudyError` with its first fault."""
        with open_text(path) as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise StudyError(f"{path} has over {MAX_CHARACTERS:,} characters")
        try:
            design = cls.model_validate(tomllib.loads(text))
            seats = design.table_rules.seats
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise StudyError(f"{path} is not valid TOML: {error}{toml_hint(text)}") from error
        except pydantic.ValidationError as error:
            raise StudyError(printable(f"{path}: {_complaint(error)}")) from error
        except FhError as error:
            raise StudyError(f"{path}: {error}") from error
        if seats != 4:
            raise StudyError(f"{path}: a study seats a partner, so its game must have four seats")
        return design

    @property
    def table_rules(self) -> Rules:
        """The rules of every sitting."""
        return Rules.of(self.rules, **self.house)

    @property
    def folder(self) -> Path:
        """The folder that holds the study's database, unless another is given."""
        return data_folder() / "studies" / self.name

    @property
    def sequences(self) -> list[tuple[str, ...]]:
        """The orders in which participants meet the arms, which make a Williams design.

        Across them, each arm comes equally often at each sitting, and equally often straight after each other arm.
        """
        arms = list(self.arms)
        count = len(arms)
        zigzag = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(count)]  # 0, 1, -1, 2, -2 and so on.
        square = [tuple(arms[(first + offset) % count] for offset in zigzag) for first in range(count)]
        if count % 2 == 0 or count == 1:
            return square
        return square + [sequence[::-1] for sequence in square]


def paragraphs(text: str) -> list[str]:
    """Split some text at its blank lines."""
    return [" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)]


def _complaint(error: pydantic.ValidationError) -> str:
    # A misspelt setting is also a missing one, and its spelling is the more useful to hear of.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    setting = ".".join(str(part) for part in fault["loc"] if part != "[key]")
    if fault["type"] in _FAULTS:
        return f"{setting!r:.80} {_FAULTS[fault['type']]}"
    is_quoted_number = isinstance(fault["input"], str) and fault["input"].isdigit()
    if is_quoted_number and fault["type"] in ("int_type", "literal_error"):
        return f"{setting!r:.80} is a number, so write it without quotes"
    return f"{setting!r:.80} is wrong. {fault['msg']}"
