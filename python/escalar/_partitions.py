"""Files as Dask dataframes, with no row lost and no cell changed."""

from __future__ import annotations

import contextlib
import glob
import os
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import dask.dataframe
import fsspec
import pandas
import pyarrow.parquet

from . import _native
from ._native import Error

# A header and its titles lie within this many bytes and lines.
HEAD_BYTES, HEAD_LINES = 1 << 20, 200
# Arrow would turn text among bytes into bytes, and pandas cannot read its nested types back.
PLAIN_KINDS = ("bytes", "string", "date", "boolean", "integer", "floating", "empty")


class Block(NamedTuple):
    """The lines of a file that start within a range of bytes."""

    system: Any
    path: str
    # Of the file's size and times. Dask names a task by its arguments, and reuses results by name.
    checksum: int
    start: int
    length: int | None
    head: bytes


def read(
    source: str | os.PathLike[str] | pandas.DataFrame,
    *,
    blocksize: int | None = 16 << 20,
    storage_options: dict[str, Any] | None = None,
) -> dask.dataframe.DataFrame:
    """A file, a pattern of files, a folder or a pandas frame, with every cell as it was written.

    Parquet keeps all its columns. CSV, TSV and JSON Lines are read as by `escalar verify --batch`,
    in partitions of `blocksize` bytes. They keep the columns that it knows, and gain `unreadable`,
    which holds the reason if a row is.
    """
    reader: Any = dask.dataframe
    # Dask would turn cells of bytes into text.
    with dask.config.set({"dataframe.convert-string": False}):
        if isinstance(source, pandas.DataFrame):
            frame = reader.from_pandas(_typed(source), chunksize=1 << 16, sort=False)
        else:
            frame = _from_files(os.fspath(source), blocksize, storage_options)
    typed: dask.dataframe.DataFrame = frame
    return typed


def _typed(frame: pandas.DataFrame) -> pandas.DataFrame:
    """Gives columns of plain objects an Arrow type, without which Dask cannot write Parquet."""
    frame = frame.copy(deep=False)
    for place, (_, column) in enumerate(frame.items()):
        if column.dtype == object and pandas.api.types.infer_dtype(column) in PLAIN_KINDS:
            with contextlib.suppress(pyarrow.ArrowException, OverflowError, UnicodeError):
                cells = pyarrow.array(column, from_pandas=True)
                frame.isetitem(place, pandas.arrays.ArrowExtensionArray(cells))
    return frame


def _data_files(system: Any, source: str) -> list[str]:
    """The files that a path or a pattern stands for."""
    # A remote listing is cached, with the sizes and times of the files that were there.
    system.invalidate_cache()
    if system.exists(source):
        below = ((path, path.removeprefix(source)) for path in system.find(source))
        return [path for path, rest in below if not any(map(_is_hidden, rest.split("/")))]

    # As in a shell, a name with a leading dot is matched only by a part that has one.
    dotted = [part for part in source.split("/") if part.startswith(".")]

    def is_meant(name: str) -> bool:
        return not name.startswith(".") or any(
            name == part or fnmatchcase(name, part) for part in dotted
        )

    matches = (path for path in system.glob(source) if not system.isdir(path))
    return sorted(path for path in matches if all(map(is_meant, path.split("/"))))


def _is_hidden(name: str) -> bool:
    """Spark's rule, for .ipynb_checkpoints, _SUCCESS and _temporary. _day=1 is a partition."""
    return name.startswith(".") or name.startswith("_") and "=" not in name


def _from_files(source: str, blocksize: int | None, options: dict[str, Any] | None) -> Any:
    if blocksize is not None and blocksize < 1:
        raise Error("blocksize must be a number of bytes, or None")
    reader: Any = dask.dataframe
    system, location = fsspec.core.url_to_fs(source, **(options or {}))
    paths = _data_files(system, location)
    if not paths:
        raise Error(f"there is no file {source}")

    blocks, kinds = [], set()
    for path in paths:
        # A suffix such as .gz names the codec inside a Parquet file, not one around it.
        with system.open(path) as stream:
            if stream.read(4) == b"PAR1":
                kinds.add(("Parquet", *sorted(pyarrow.parquet.read_schema(stream).names)))
                continue
        checksum = system.checksum(path)
        with system.open(path, compression="infer") as stream:
            start = stream.read(HEAD_BYTES)
        head = _head(start, path)
        meta = _frame(head or start).iloc[:0]
        kinds.add(("text", *meta.columns))
        starts = [0]
        if head and blocksize and not fsspec.utils.infer_compression(path):
            starts += range(max(blocksize, len(head)), system.size(path), blocksize)
        for offset, end in zip(starts, [*starts[1:], None], strict=True):
            length = None if end is None else end - offset
            blocks.append(Block(system, path, checksum, offset, length, head if offset else b""))
    if len(kinds) > 1:
        raise Error(f"the files of {source} differ in their columns: {sorted(kinds)}")
    if not blocks:
        # Given the folder, Dask would choose by extension, or trust a stale _metadata.
        literal = [glob.escape(path) for path in paths]
        return reader.read_parquet(literal, dtype_backend="pyarrow", filesystem=system)
    return reader.from_map(_partition, blocks, meta=meta)


def _head(start: bytes, path: str) -> bytes:
    """The fewest lines that tell the format; none if the file cannot be split at its newlines."""
    try:
        _native.read_rows(start)
    except Error as error:
        raise Error(f"{path}: {error}") from None
    head = b""
    # UTF-16 has zeros, and its newlines may be halves of other characters.
    for line in [] if b"\0" in start else start.split(b"\n", HEAD_LINES)[:-1]:
        head += line + b"\n"
        try:
            _native.read_rows(head)
            return head
        except Error:
            continue
    return b""


def _frame(text: bytes) -> pandas.DataFrame:
    return pandas.DataFrame(dict(_native.read_rows(text)), dtype="string")


def _partition(block: Block) -> pandas.DataFrame:
    with block.system.open(block.path, compression="infer") as stream:
        if block.start == 0 and block.length is None:
            return _frame(stream.read())
        length = block.length or stream.seek(0, os.SEEK_END) - block.start
        text = fsspec.utils.read_block(stream, block.start, length, b"\n")
    # The head of JSON Lines is a row, which belongs to the first block alone.
    own = len(_frame(block.head)) if block.head else 0
    return _frame(block.head + text).iloc[own:]
