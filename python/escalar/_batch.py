"""verify_many."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._columns import Column, Flat, Packed, byte_view, column, count
from ._native import Curve, Error, VerifyingKey
from ._types import AnyCurve, AnyHash, AnyKey, Bytes, SignatureFormat
from ._verdicts import Verdicts

DIGEST_LENGTHS = (20, 28, 32, 48, 64)
# No key file is longer, so a longer buffer need not be tried as one.
LONGEST_KEY = 1 << 16


def verify_many(
    keys: AnyKey | Iterable[AnyKey | None],
    signatures: Bytes | Iterable[Bytes | None],
    *,
    messages: Bytes | Iterable[Bytes | None] | None = None,
    digests: Bytes | Iterable[Bytes | None] | None = None,
    hash: AnyHash | None = None,
    curve: AnyCurve | None = None,
    low_s: bool = False,
    threads: int | None = None,
    signature_format: SignatureFormat | None = None,
) -> Verdicts:
    """A Verdict for each row, in order. Only a valid row's is true.

    Each column holds what `verify` takes, as an iterable or as packed rows in any buffer. `keys`
    may be one key for all rows. Give `messages` or `digests`. A row that cannot be read gets the
    verdict "error", and the others go on. By default there is a thread per core.
    """
    if (messages is None) == (digests is None):
        raise TypeError("give either messages or digests")
    curve = None if curve is None else Curve(curve)
    key = _one_key(keys, curve)
    key_rows = None if key else column("keys", keys)
    signature_rows = column("signatures", signatures)
    data_name, data = ("message", messages) if digests is None else ("digest", digests)
    data_rows = column(f"{data_name}s", data)

    if isinstance(signature_rows, Flat):
        signature_rows = _raw_signatures(signature_rows, key.curve if key else curve)
    rows = count(signature_rows)
    if isinstance(key_rows, Flat):
        size = (curve.p.bit_length() + 7) // 8 if curve else 0
        widths = (size, size + 1, 2 * size, 2 * size + 1) if size else ()
        packed = _split(key_rows, rows, widths)
        key, key_rows = None if packed else VerifyingKey(key_rows.buffer, curve), packed
    if isinstance(data_rows, Flat):
        if digests is None:
            raise TypeError("messages must be an iterable of bytes, or a 2-D array of them")
        split = _split(data_rows, rows, DIGEST_LENGTHS)
        if split is None:
            raise Error(f"{data_rows.size} bytes are not the digests of {rows} signatures")
        data_rows = split

    columns: dict[str, Column] = {} if key_rows is None else {"key": key_rows}
    columns |= {"signature": signature_rows, data_name: data_rows}
    return Verdicts(
        *_native.verify_rows(
            columns,
            rows,
            key=key,
            hash=hash,
            curve=curve,
            signature_format=signature_format,
            low_s=low_s,
            threads=threads,
        )
    )


def _one_key(keys: Any, curve: Curve | None) -> VerifyingKey | None:
    """The key for all rows, unless `keys` is a column or a flat buffer that is no one key."""
    view = byte_view(keys)
    if view is None:
        is_column = isinstance(keys, Iterable) and not isinstance(keys, str | Mapping)
        return None if is_column else VerifyingKey(keys, curve)
    if view.ndim == 1 and view.itemsize == 1 and view.nbytes <= LONGEST_KEY:
        with contextlib.suppress(Error):
            return VerifyingKey(keys, curve)
    return None


def _split(flat: Flat, rows: int, widths: Iterable[int]) -> Packed | None:
    fitting = (width for width in widths if width * rows == flat.size)
    return next((Packed(flat.buffer, width) for width in fitting), None)


def _raw_signatures(flat: Flat, curve: Curve | None) -> Packed:
    if curve is None or curve.order is None:
        raise Error("signatures in a flat buffer need a curve with an order, to give their width")
    width = 2 * ((curve.order.bit_length() + 7) // 8)
    if flat.size % width:
        raise Error(f"{flat.size} bytes are not raw signatures of {width} bytes each")
    return Packed(flat.buffer, width)
