import base64
import datetime
import json
import os
import subprocess
import sys
from pathlib import Path

import dask.dataframe
import distributed
import numpy
import pandas
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

import escalar.dask
from escalar import Error

EXAMPLE = Path(__file__).parents[1] / "examples/cluster.py"


def table(signed, encode=bytes.hex):
    cells = [(i, *map(encode, (row.key(), row.der, row.digest))) for i, row in enumerate(signed)]
    return pandas.DataFrame(cells, columns=["id", "key", "signature", "digest"])


def verdicts(path, **options):
    return escalar.dask.verify(escalar.dask.read(path), **options).compute(scheduler="sync")


@pytest.mark.parametrize(
    "saved",
    [{}, {"sep": ";", "lineterminator": "\r\n", "encoding": "utf-8-sig"}, {"sep": "\t"}],
)
def test_csv_as_people_save_it(rows, tmp_path, saved):
    table(rows[0]).rename(columns=str.title).to_csv(tmp_path / "a.csv", index=False, **saved)
    frame = escalar.dask.read(tmp_path / "a.csv", blocksize=50_000)
    result = escalar.dask.verify(frame, curve="P-256").compute()
    assert frame.npartitions > 4 and list(result.valid) == rows[1]


@pytest.mark.parametrize("encode", [bytes, lambda cell: base64.b64encode(cell).decode()])
def test_parquet_of_bytes_or_base64(rows, tmp_path, encode):
    table(rows[0], encode).to_parquet(tmp_path / "a.parquet")
    assert list(verdicts(tmp_path / "a.parquet", curve="P-256", encoding="base64").valid) == rows[1]


def test_rows_speak_for_themselves(sign, tmp_path):
    a, b, c = (
        sign(1, message=b"NA"),
        sign(2, ec.SECP384R1, hashes.SHA384, b"007"),
        sign(3, message=b""),
    )
    (tmp_path / "curve.txt").write_text("P-256")
    lines = [
        "curve,hash,key,signature,message_text",
        f"P-256,,{a.key().hex()},{a.der.hex()},NA",
        f"secp384r1,SHA-384,{b.key().hex()},{b.der.hex()},007",
        f"P-256,sha256,{c.key().hex()},{c.der.hex()},",
        f"P-256,,{a.key().hex()},{a.der.hex()},na",
        f"P-256,,zz,{a.der.hex()},NA",
        f"{tmp_path / 'curve.txt'},,{a.key().hex()},{a.der.hex()},NA",
    ]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    rest = ["valid", "invalid", "error", "error"]
    assert list(verdicts(tmp_path / "a.csv").verdict) == ["valid", "valid", *rest]
    for fixed in ({"curve": "P-256"}, {"hash": "SHA-256"}):
        result = verdicts(tmp_path / "a.csv", **fixed)
        assert list(result.verdict) == ["valid", "error", *rest]
        assert "contradicts" in result.reason.iloc[1]


@pytest.mark.parametrize("blocksize", [None, 97, 700])
@pytest.mark.parametrize("form", ["csv", "utf-16", "json"])
def test_broken_rows_get_what_the_command_gives_them(sign, tmp_path, form, blocksize):
    row = sign(1, message=b"hi")
    key, der = row.key().hex(), row.der.hex()
    ends = [',"hi', ",hi", ",hi, there", ',5"', "", ',"h"i', ",hi"]
    lines = ["A title", "", "id,key,signature,message_text"]
    lines += [f"{i},{key},{der}{end}" for i, end in enumerate(ends)]
    if form == "json":
        fields = [{"message_text": "hi"}, {"digest": row.digest.hex()}, {}, {"message": "00"}]
        lines = [json.dumps({"key": key, "signature": der, **own}) for own in fields]
        lines += ["{", *lines]
    path = tmp_path / "rows"
    path.write_text("\n".join(lines), encoding="utf-16" if form == "utf-16" else "utf-8")

    command = [sys.executable, "-m", "escalar", "verify", "--json", "--curve", "P-256", "--batch"]
    printed = subprocess.run([*command, path], capture_output=True, check=False).stdout
    expected = [json.loads(line)["verdict"] for line in printed.splitlines()]
    frame = escalar.dask.verify(escalar.dask.read(path, blocksize=blocksize), curve="P-256")
    assert list(frame.compute().verdict) == expected
    assert set(expected) == {"valid", "invalid", "error"}


def test_bytes_in_a_pandas_frame_stay_bytes(sign):
    signed = [sign(1, message=b"cafe"), sign(1, message=b"\xca\xfe")]
    frame = table(signed, bytes).drop(columns="digest").assign(message=b"cafe")
    assert list(verdicts(frame, curve="P-256").valid) == [True, False]


def test_files_must_agree_on_their_columns(rows, tmp_path):
    table(rows[0][:2]).to_parquet(tmp_path / "a.parquet")
    table(rows[0][:2]).assign(hash="sha256").to_parquet(tmp_path / "b.parquet")
    with pytest.raises(Error, match="differ in their columns"):
        escalar.dask.read(tmp_path)
    with pytest.raises(Error, match="no file"):
        escalar.dask.read(tmp_path / "c.csv")


@pytest.mark.parametrize("name", ["day.csv", "day.parquet", "day"])
def test_an_overwritten_file_is_verified_again(sign, tmp_path, name):
    path, rows = tmp_path / name, table([sign(1)] * 3)
    part = path / "part.0.parquet" if name == "day" else path
    if name == "day":
        # Its _metadata goes stale.
        escalar.dask.read(rows).to_parquet(path, write_metadata_file=True, write_index=False)

    def persisted(rows):
        (rows.to_csv if name == "day.csv" else rows.to_parquet)(part, index=False)
        # As after cp -p, only the time of the last change of status tells the two apart.
        os.utime(part, (1e9, 1e9))
        return escalar.dask.verify(escalar.dask.read(path), curve="P-256").persist()

    with distributed.Client(processes=False, n_workers=1, dashboard_address=None):
        good = persisted(rows)
        assert list(good.compute().verdict) == ["valid"] * 3
        forged = persisted(rows.assign(digest=sign(2).digest.hex()))
        assert list(forged.compute().verdict) == ["invalid"] * 3


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_folder_gives_every_part_and_nothing_hidden(rows, tmp_path, form):
    parts = ["a/0.parquet", "a/0001[0]", "b/2.parquet.gz" if form == "parquet" else "b/2"]
    hidden = [".ipynb_checkpoints/0.parquet", "a/.0.parquet", "_temporary/0/1.parquet"]
    top = tmp_path / ".data"
    for i, name in enumerate(parts + hidden):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        getattr(table(rows[0][:1]).assign(id=i), f"to_{form}")(top / name, index=False)
    (top / "_SUCCESS").touch()

    def ids(source):
        return sorted(map(int, escalar.dask.read(source).compute()["id"]))

    assert ids(top) == ids(f"{top}/") == [0, 1, 2]
    assert ids(top / "*/0*") == [0, 1]
    assert ids(top / ".ipynb_checkpoints") == ids(top / ".*/*") == [3]


def test_a_folders_name_may_hold_a_column(sign, tmp_path):
    signed = [sign(1), sign(2, ec.SECP384R1)]
    frame = table(signed).assign(curve=["P-256", "P-384"], _day=1)
    frame.to_parquet(tmp_path, partition_cols=["_day", "curve"])
    assert list(verdicts(tmp_path).verdict) == ["valid"] * 2


def test_an_unrelated_column_can_be_set_aside(rows):
    frame = table(rows[0][:3]).assign(Hash=["0xab", "0xcd", "0xef"], message=7)
    result = verdicts(frame, curve="P-256", hash="sha256", ignore=["Hash", "message"])
    assert list(result.valid) == rows[1][:3] and list(result.Hash) == list(frame.Hash)
    assert 'ignore="hash"' in verdicts(frame, curve="P-256", ignore="message").reason.iloc[0]
    with pytest.raises(Error, match="no column hsh to ignore"):
        verdicts(frame, ignore="hsh")


@pytest.mark.parametrize("form", ["csv", "json", "frame"])
def test_r_and_s_stand_for_the_signature(sign, tmp_path, form):
    row = sign(1)
    der, (r, s) = row.der.hex(), utils.decode_dss_signature(row.der)
    cells = [
        (None, hex(r), f"{s:x}", "valid"),
        (der, str(r), str(s), "valid"),
        (None, hex(s), hex(r), "invalid"),
        (der, hex(s), hex(r), "error"),
        (None, hex(r), None, "error"),
        (None, str(r), str(s), "error"),
    ]
    if form == "json":
        cells += [(None, 12, 34, "error")]
    if form == "frame":
        cells += [(None, r, row.raw[32:], "valid"), (None, 1.5, s, "error")]
    frame = pandas.DataFrame(cells, columns=["signature", "r", "s", "id"], dtype=object)
    source = frame = frame.assign(key=row.key().hex(), digest=row.digest.hex())
    if form != "frame":
        source = tmp_path / "rows"
        as_json = frame.to_json(orient="records", lines=True)
        source.write_text(as_json if form == "json" else frame.to_csv(index=False))
    assert list(verdicts(source, curve="P-256").verdict) == list(frame.id)
    assert list(verdicts(frame[:1].drop(columns="signature"), curve="P-256").valid) == [True]


@pytest.mark.parametrize("blocksize", [None, 300])
def test_a_row_above_the_header_is_one_error(sign, tmp_path, blocksize):
    header, *lines = table([sign(1)] * 4).to_csv(index=False).splitlines(keepends=True)
    (tmp_path / "a.csv").write_text("".join([lines[0], header, *lines[1:]]))
    frame = escalar.dask.read(tmp_path / "a.csv", blocksize=blocksize)
    result = escalar.dask.verify(frame, curve="P-256").compute()
    assert list(result.verdict) == ["error"] + ["valid"] * 3


def test_signature_format_pins_der_or_raw(sign):
    row = sign(1)
    frame = table([row] * 2).assign(signature=[row.der.hex(), row.raw.hex()])
    for form, expected in [("der", ["valid", "error"]), ("raw", ["error", "valid"])]:
        assert list(verdicts(frame, curve="P-256", signature_format=form).verdict) == expected


def test_a_keys_alg_picks_the_hash(sign, tmp_path):
    row = sign(1, ec.SECP384R1, hashes.SHA384)
    limited, free = row.jwk(alg="ES384"), row.jwk()
    cells = [(limited, None), (limited, "sha384"), (limited, "sha256"), (free, None)]
    frame = pandas.DataFrame(cells, columns=["key", "hash"])
    frame = frame.assign(signature=row.der.hex(), message=row.message.hex())
    frame.to_json(tmp_path / "a.json", orient="records", lines=True)
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, tmp_path / "a.json", tmp_path / "a.parquet"):
        # The limit holds whether the row or the argument brings it.
        for key, last in [(None, "invalid"), (free, "invalid"), (limited, "valid")]:
            result = verdicts(source, key=key)
            assert list(result.verdict) == ["valid", "valid", "error", last]
            assert "contradicts" in result.reason.iloc[2]
    with pytest.raises(Error, match="contradicts"):
        escalar.dask.verify(escalar.dask.read(frame), key=limited, hash="sha256")


@pytest.mark.parametrize("dtype", [object, "S"])
def test_results_go_through_parquet(rows, tmp_path, dtype):
    frame = table(rows[0], bytes).assign(day=datetime.date(2020, 1, 1), note=None)
    digests = list(frame.digest)
    frame["digest"] = numpy.array(digests, dtype)
    escalar.dask.verify(escalar.dask.read(frame), curve="P-256").to_parquet(tmp_path)
    stored = pandas.read_parquet(tmp_path)
    assert list(stored.valid) == list(stored.reason.isna()) == rows[1]
    assert list(stored.digest) == digests
    assert all(list(stored[name]) == list(frame[name]) for name in ("key", "signature", "day"))


def test_one_key_and_bad_arguments(rows):
    frame = dask.dataframe.from_pandas(table(rows[0][:3]), npartitions=2)
    result = escalar.dask.verify(frame.drop(columns="key"), key=rows[0][1].public).compute()
    assert list(result.valid) == [False, True, False]
    result = escalar.dask.verify(frame, key=rows[0][1].public).compute()
    assert list(result.verdict) == ["error", "valid", "error"]
    for text, own, options in [
        ("no column signature", frame.drop(columns="signature"), {}),
        ("holds numbers", frame.assign(message=7), {}),
        ("would replace", frame.assign(valid=True), {}),
        ("unknown hash", frame, {"hash": "md5"}),
        ("encoding", frame, {"encoding": "hex2"}),
    ]:
        with pytest.raises(Error, match=text):
            escalar.dask.verify(own, **options)


def test_every_verdict_comes_once_when_a_worker_ends_in_mid_run(rows, tmp_path):
    table(rows[0]).to_csv(tmp_path / "a.csv", index=False)
    marker = tmp_path / "ended"

    def end_once(part):
        if "600" in set(part["id"]) and not marker.exists():
            marker.write_text(str(os.getpid()))
            os._exit(1)
        return part

    frame = escalar.dask.verify(
        escalar.dask.read(tmp_path / "a.csv", blocksize=20_000), curve="P-256"
    )
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        workers = set(client.run(os.getpid).values())
        result = frame.map_partitions(end_once, meta=frame._meta).compute()
        assert int(marker.read_text()) in workers
        assert list(zip(map(int, result["id"]), result.valid, strict=True)) == list(
            enumerate(rows[1])
        )

        # The example, on this scheduler and then on its own.
        for i, flags in enumerate([["--scheduler", cluster.scheduler_address], []]):
            paths = [EXAMPLE, tmp_path / "a.csv", tmp_path / f"out{i}"]
            command = [sys.executable, *paths, "--curve", "P-256", *flags]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            assert done.stdout == "1028 valid, 172 invalid, 0 unreadable\n", done.stderr
            assert list(pandas.read_parquet(paths[2]).valid) == rows[1] and done.returncode == 1
