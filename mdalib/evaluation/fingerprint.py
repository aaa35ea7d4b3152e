"""A name for a method's behaviour: its parameters and, for a user's method, its code and all that the code uses."""

import dataclasses
import inspect
import os
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mdalib import storage
from mdalib.evidence.associations import Associations
from mdalib.methods import Method

_FOLDERS = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), storage.PACKAGE)
_INSTALLED = tuple(f"{folder}{os.sep}" for folder in _FOLDERS)


def _is_own(module: ModuleType | None) -> bool:
    """Whether a module is the user's own source, not an installed one."""
    file = vars(module).get("__file__") if module else None
    return bool(file and file.endswith(".py") and not file.startswith(_INSTALLED))


def _is_own_class(cls: type) -> bool:
    return cls.__module__ == "__main__" or _is_own(inspect.getmodule(cls))


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _parts(value: Any, seen: dict[int, Any], names: tuple[str, ...] = ()) -> Iterator[str | bytes]:
    import joblib

    if isinstance(value, type | FunctionType | Method) and id(value) in seen:
        return
    seen[id(value)], inner = value, []
    match value:
        case CodeType():
            yield value.co_code
            inner = [value.co_names, *value.co_consts]
        case FunctionType() if not value.__code__.co_filename.startswith(_INSTALLED):
            names = tuple(_names(value.__code__))
            inner = [value.__code__, value.__defaults__, value.__kwdefaults__]
            inner += [cell.cell_contents for cell in value.__closure__ or ()]
            inner += [value.__globals__[name] for name in names if name in value.__globals__]
        case ModuleType():
            yield f"{value.__name__} {vars(value).get('__version__')}"
            if _is_own(value):
                inner = [
                    vars(value)[name] for name in names if name in vars(value) and id(vars(value)[name]) not in seen
                ]
        case type() if issubclass(value, Method) and value.is_built_in():
            yield value.__name__
        case type() if issubclass(value, Method) or _is_own_class(value):
            own = {
                name: part
                for name, part in vars(value).items()
                if name in ("__call__", "__post_init__") or not name.startswith("__")
            }
            inner = [*value.__bases__, *own, *own.values()]
        case Method():
            inner = [type(value), *(getattr(value, field.name) for field in dataclasses.fields(value) if field.compare)]
            inner += [part.settings for recipe in value.recipes for part in recipe.walk()]  # the files that they name
        case property():
            inner = [value.fget]
        case Associations():
            yield value.checksum
        case dict():
            inner = list(value.items())
        case list() | tuple() if len(value) < 1000:
            yield f"{len(value)} items"
            inner = list(value)
        case str() | int() | float() | None:
            yield repr(value)
        case _ if hasattr(value, "__wrapped__"):
            inner = [value.__wrapped__]
        case _:
            yield joblib.hash(value)
            inner = [type(value)] if _is_own_class(type(value)) else []
    for part in inner:
        yield from _parts(part, seen, names)


def fingerprint(method: Method) -> str | None:
    """None if the method uses something that cannot be described; its results are then never kept."""
    try:
        return storage.digest(_parts(method, {}))
    except Exception:  # hashing a user's objects can raise anything
        return None


def own_modules(method: Method) -> set[ModuleType]:
    """The user's modules that a method draws on."""
    seen: dict[int, Any] = {}
    with suppress(Exception):
        list(_parts(method, seen))
    named = (value for value in seen.values() if isinstance(value, type | FunctionType | ModuleType))
    return {module for module in map(inspect.getmodule, named) if module and _is_own(module)}
