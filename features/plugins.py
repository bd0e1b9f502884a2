"""Extractors and suites are modules that params.yaml names."""

import importlib
import pkgutil
from typing import Any

from textlapse.errors import InputError


def load(package: str, name: str) -> Any:
    """The module `name` of `package`, or an error that lists the choices."""
    known = [module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__)]
    if name not in known:
        raise InputError(f"params.yaml: {name!r} is not in {package}. Choose from {', '.join(known)}.")
    return importlib.import_module(f"{package}.{name}")
