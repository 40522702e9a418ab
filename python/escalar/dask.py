"""Verifies a Dask dataframe partition by partition. It needs the extra escalar[dask]."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import Any, Literal

try:
    import dask.dataframe
except ImportError as error:
    raise ImportError("escalar.dask needs Dask: install the extra escalar[dask]") from error
import pandas
import pyarrow

from . import _native
from ._columns import Column, Packed, cells, is_dtype_s
from ._native import Curve, Error, VerifyingKey
from ._partitions import read
from ._types import AnyCurve, AnyHash, AnyKey, SignatureFormat
from ._verdicts import Verdicts

__all__ = ["read", "verify"]

_SIGNED = ("digest", "message", "message_text")
# Their cells of dtype S keep their last zeros.
_BINARY = ("key", "signature", "digest")
_COLUMNS = ("key", "signature", "r", "s", "curve", "hash", "unreadable", *_SIGNED)
_RESULTS = ("valid", "verdict", "reason")


def verify(
    frame: dask.dataframe.DataFrame,
    *,
    curve: AnyCurve | None = None,
    hash: AnyHash | None = None,
    key: AnyKey | None = None,
    encoding: Literal["hex", "base64"] = "hex",
    low_s: bool = False,
    signature_format: SignatureFormat | None = None,
    ignore: str | Iterable[str] = (),
) -> dask.dataframe.DataFrame:
    """The frame with the columns valid, verdict and reason added. It is lazy, as Dask is.

    A row needs a key, a signature (or r and s), and one of digest, message and message_text. A
    cell is bytes, or text in `encoding`. The arguments fill blanks in the columns curve, hash and
    key, and a row that contradicts one is an error. The columns in `ignore`, such as the "hash" of
    a transaction, are kept but not read. Get the frame from `read`: Dask's readers change cells.
    """
    if not isinstance(frame, dask.dataframe.DataFrame):
        raise TypeError(f"frame must come from escalar.dask.read, not be a {type(frame)}")
    partitions: Any = frame
    ignore = [ignore] if isinstance(ignore, str) else ignore
    headings = _headings(partitions._meta, set(map(_name, ignore)), has_key=key is not None)
    curve = None if curve is None else Curve(curve)
    arguments = {
        "curve": curve,
        "hash": None if hash is None else _native.hash_name(hash),
        "key": None if key is None else VerifyingKey(key, curve),
        "encoding": encoding,
        "low_s": low_s,
        "signature_format": signature_format,
    }
    work = functools.partial(_partition, headings=headings, arguments=arguments)
    # The empty partition gives the result's types, and finds a bad argument here.
    result: dask.dataframe.DataFrame = partitions.map_partitions(work, meta=work(partitions._meta))
    return result


def _name(heading: Any) -> str:
    return re.sub("[ -]", "_", str(heading).strip().lower())


def _headings(empty: pandas.DataFrame, ignored: set[str], has_key: bool) -> dict[str, Any]:
    """Each known column's heading, which may be in any case."""
    if absent := ignored - set(map(_name, empty.columns)):
        raise Error(f"the frame has no column {min(absent)} to ignore")
    headings: dict[str, Any] = {}
    for heading, dtype in empty.dtypes.items():
        name = _name(heading)
        if heading in _RESULTS:
            raise Error(f"the frame has a column {heading}, which the result would replace")
        if name not in _COLUMNS or name in ignored:
            continue
        if name in headings:
            raise Error(f"the frame has two columns {name}")
        # Floats may be a column of NaN, so they are judged row by row.
        if name in ("key", "signature", *_SIGNED) and dtype.kind in "biu":
            raise Error(f"the column {heading} holds numbers; escalar.dask.read keeps it as text")
        if name in ("message", "r", "s") and is_dtype_s(empty[heading]):
            raise Error(f"the column {heading} has dtype S, so its cells' ends are unknown")
        headings[name] = heading
    if "signature" not in headings and not {"r", "s"} <= set(headings):
        raise Error("the frame has no column signature, nor r and s")
    if not has_key and "key" not in headings:
        raise Error("the frame has no column key, and there is no argument key")
    if not any(name in headings for name in _SIGNED):
        raise Error("the frame has no column digest, message or message_text")
    return headings


def _labels(column: pandas.Series[Any]) -> list[bytes]:
    """Cells that name something, such as a curve. A blank one is empty."""
    return [
        bytes(cell)
        if isinstance(cell, bytes | bytearray)
        else (b"" if cell is None else str(cell).strip().encode())
        for cell in cells(column)
    ]


def _hex(cell: Any) -> Any:
    """r or s as text, if it is an int or big-endian bytes."""
    if isinstance(cell, bytes | bytearray):
        return f"0x{cell.hex()}" if cell else ""
    return hex(cell) if isinstance(cell, int) else cell


def _column(name: str, column: pandas.Series[Any]) -> Column:
    if name == "hash":
        return _labels(column)
    if name in ("r", "s"):
        return list(map(_hex, cells(column)))
    if name in _BINARY and is_dtype_s(column) and len(column):
        array = column.to_numpy()
        return Packed(array, array.itemsize, is_dtype_s=True)
    return cells(column)


def _partition(
    rows: pandas.DataFrame, headings: dict[str, Any], arguments: dict[str, Any]
) -> pandas.DataFrame:
    faults, curves = (
        _labels(rows[headings[name]]) if name in headings else [b""] * len(rows)
        for name in ("unreadable", "curve")
    )
    groups: dict[tuple[bytes, bytes], list[int]] = {(b"", b""): []}
    for row, labels in enumerate(zip(faults, curves, strict=True)):
        groups.setdefault(labels, []).append(row)

    parts = []
    for (fault, curve), places in groups.items():
        if fault:
            verdicts = Verdicts(bytes(4 * len(places)), [("error", fault.decode(errors="replace"))])
        else:
            columns = {
                name: _column(name, rows[heading].iloc[places])
                for name, heading in headings.items()
                if name not in ("unreadable", "curve")
            }
            # Dask runs a partition on each core.
            options = {**arguments, "threads": 1, "curve_cell": curve or None}
            verdicts = Verdicts(*_native.verify_rows(columns, len(places), **options))
        parts.append(verdicts.to_pandas(pandas.Index(places, dtype="int64")))
    results = pandas.concat(parts).sort_index()

    rows = rows.assign(**{name: results[name].array for name in _RESULTS})
    # Arrow would end a cell of dtype S at its first zero, on the way to Parquet.
    for heading in (headings[name] for name in _BINARY if name in headings):
        if is_dtype_s(rows[heading]):
            array = rows[heading].to_numpy()
            whole = array.view(f"V{array.itemsize}").tolist()
            rows[heading] = pandas.array(whole, pandas.ArrowDtype(pyarrow.large_binary()))
    return rows
