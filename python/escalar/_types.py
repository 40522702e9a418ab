"""What the arguments may be, for type checkers."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Literal, Protocol, TypeAlias

from ._native import Curve, Point, VerifyingKey


class Named(Protocol):
    """A hash of hashlib, or a hash or curve of cryptography."""

    @property
    def name(self) -> str: ...


class ForeignKey(Protocol):
    """A public key or certificate of cryptography."""

    @property
    def public_bytes(self) -> Any: ...


class Buffer(Protocol):
    """collections.abc.Buffer, before Python 3.12."""

    def __buffer__(self, flags: int, /) -> memoryview: ...


class Array(Protocol):
    """A NumPy array, whose type is no Buffer before Python 3.12."""

    def tobytes(self) -> bytes: ...


Bytes: TypeAlias = bytes | bytearray | memoryview | Buffer | Array
AnyCurve: TypeAlias = Curve | str | bytes | os.PathLike[str] | Named
AnyHash: TypeAlias = str | Named
AnyKey: TypeAlias = VerifyingKey | Point | Bytes | str | Mapping[str, Any] | ForeignKey
SignatureFormat: TypeAlias = Literal["der", "raw"]
