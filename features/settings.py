"""The base of every group of parameters in params.yaml."""

from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from textlapse.errors import InputError

T = TypeVar("T")


class Settings(BaseModel, frozen=True, extra="forbid"):
    """A misspelt parameter is refused, since it would otherwise rerun a stage to no effect."""


def checked(kind: type[T], value: Any, name: str) -> T:
    """`value`, the parameter or group `name`, as a `kind`."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, [name, *fault["loc"]]))
        raise InputError(f"params.yaml: {where}: {fault['msg']}.") from None
