"""The forms that a column of a batch takes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple, TypeAlias

# Packed rows are copied whole, so a wider one is read as a buffer of its own, in pieces.
WIDEST_PACKED = 1 << 22


class Packed(NamedTuple):
    """Rows of one width, in a buffer."""

    buffer: Any
    width: int
    is_dtype_s: bool = False


class Flat(NamedTuple):
    """Packed rows whose width is not known yet."""

    buffer: Any
    size: int


Column: TypeAlias = Packed | list[Any]


def byte_view(value: Any) -> memoryview | None:
    """None for what is no buffer, and for objects and text, which are read one by one."""
    try:
        view = memoryview(value)
    except (TypeError, ValueError):
        return None
    return None if re.search("[Owu]", view.format) else view


def is_dtype_s(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", None) == "S"


def column(name: str, value: Any) -> Column | Flat:
    """The rows of a buffer or an iterable. No buffer is copied."""
    # The items of such a pandas column lack their last zeros, which its array still has.
    is_series = is_dtype_s(value) and hasattr(value, "to_numpy")
    if is_series:
        value = value.to_numpy()
    view = byte_view(value)
    if view is None:
        if isinstance(value, str | Mapping | AbstractSet) or not isinstance(value, Iterable):
            raise TypeError(f"{name} must be rows of bytes, in order, not {type(value).__name__}")
        return cells(value)
    if not re.fullmatch(r"[@=<>!]?([Bbc]|\d*[sx])", view.format) or not view.shape:
        # A column with nothing in it has no better type than float.
        if (
            view.nbytes == 0
            or view.ndim == 1
            and view.format in "fd"
            and all(map(math.isnan, view))
        ):
            return [None] * (len(view) if view.nbytes else 0)
        raise TypeError(f"{name} must hold bytes or uint8, not items of format {view.format!r}")
    if name == "messages" and view.format.endswith("s"):
        raise TypeError(
            "messages of dtype S are padded with zeros, so their ends are unknown: "
            "give a list, or a 2-D array of uint8"
        )
    width = view.itemsize * math.prod(view.shape[1:])
    if view.nbytes == 0:
        return [b""] * len(view)
    if view.ndim == 1 and width == 1 and not is_series:
        return Flat(value, view.nbytes)
    if width > WIDEST_PACKED:
        return [view[row : row + 1] for row in range(len(view))]
    return Packed(value, width, view.format.endswith("s"))


def cells(rows: Any) -> list[Any]:
    """An object per row, with None for what pandas calls missing."""
    if hasattr(rows, "isna") and getattr(rows, "ndim", 1) == 1:
        return list(rows.to_numpy(dtype=object, na_value=None))
    return rows.to_pylist() if hasattr(rows, "to_pylist") else list(rows)


def count(rows: Column) -> int:
    return len(rows) if isinstance(rows, list) else memoryview(rows.buffer).nbytes // rows.width
