"""Checking the shape of a request or a saved file, with pydantic, and saying in plain words what is wrong with it."""

import json
from typing import Any, ClassVar, Self

import pydantic

from fh_env import FhError


class MalformedError(FhError):
    """A request or a saved file does not have the fields that it should."""


class Validated(pydantic.BaseModel):
    """Data that comes from outside. Each field's `description` finishes the sentence "It must be ..."."""

    subject: ClassVar[str]
    """What a complaint calls the whole, such as "the request"."""

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        """Read a JSON object, or raise `MalformedError` with its first fault."""
        try:
            fields = json.loads(content)  # Unlike pydantic's parser, this accepts an editor's byte-order mark.
        except (ValueError, RecursionError) as error:
            raise MalformedError(f"{cls.subject} is not JSON, or is cut short") from error
        if not isinstance(fields, dict):
            raise MalformedError(f"{cls.subject} is not a JSON object")
        return cls.from_fields(fields)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """Check some fields, or raise `MalformedError` with their first fault."""
        try:
            return cls.model_validate(fields)
        except pydantic.ValidationError as error:
            raise MalformedError(cls._complaint(error)) from error

    @classmethod
    def _complaint(cls, error: pydantic.ValidationError) -> str:
        fault = error.errors()[0]
        if fault["type"] == "value_error":  # From a validator of ours, which has its own words.
            return str(fault["ctx"]["error"])
        name = str(fault["loc"][0])
        wanted = cls.model_fields[name].description
        if fault["type"] == "missing":
            return f"{cls.subject} needs {name!r}, as {wanted}"
        return f"{name!r} must be {wanted}"
