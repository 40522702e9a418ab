import hashlib
import pickle
import tracemalloc

import numpy
import pandas
import pyarrow
import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils

from escalar import Curve, Error, VerifyingKey, verify, verify_many

CURVES = [
    ec.SECP192R1, ec.SECP224R1, ec.SECP256R1, ec.SECP384R1, ec.SECP521R1, ec.SECP256K1,
    ec.BrainpoolP256R1, ec.BrainpoolP384R1, ec.BrainpoolP512R1,
]  # fmt: skip


def truths(verdicts):
    return [bool(verdict) for verdict in verdicts]


def matrix(cells):
    return numpy.array([list(cell) for cell in cells], numpy.uint8)


@pytest.mark.parametrize("curve", CURVES)
def test_every_form_of_key_and_signature(sign, curve):
    row = sign(1, curve, hashes.SHA384)
    pem = row.key("PEM", "SubjectPublicKeyInfo")
    parsed = VerifyingKey(row.key(form="CompressedPoint"), curve.name)
    assert pickle.loads(pickle.dumps(parsed)) == parsed and len({parsed, parsed.prepare()}) == 1
    keys = [row.public, pem, pem.decode(), row.key("DER", "SubjectPublicKeyInfo"), parsed.point]
    keys += [parsed, parsed.prepare()]
    for key in keys:
        assert verify(key, row.der, row.message, "sha384") is True
        assert verify(key, bytearray(row.raw), memoryview(row.message), hash=hashes.SHA384())
        assert verify(key, row.der, digest=hashlib.sha384(row.message).digest())
        assert verify(key, row.der, row.message) is False
        assert all(verify_many(key, [row.der, row.raw], messages=[row.message] * 2, hash="sha384"))
    count = len(keys)
    many = verify_many(keys, [row.der] * count, messages=[row.message] * count, hash="SHA-384")
    assert truths(many) == [True] * count


def test_a_jwk_may_be_a_dict(sign):
    row = sign(1)
    jwk, twice = row.jwk(kid="a"), {"signatures": [row.der] * 2, "messages": [row.message] * 2}
    assert VerifyingKey(jwk) == VerifyingKey(row.public) and verify(jwk, row.der, row.message)
    assert all(verify_many(jwk, **twice))
    assert [row.verdict for row in verify_many([jwk, {}], **twice)] == ["valid", "error"]
    with pytest.raises(Error, match="private"):
        VerifyingKey(row.jwk(d="AQ"))


def test_signature_format_pins_der_or_raw(sign):
    row = sign(1)
    both = {"der": row.der, "raw": row.raw}
    for form, signature in both.items():
        many = verify_many(
            row.public, both.values(), messages=[row.message] * 2, signature_format=form
        )
        assert [one.verdict for one in many] == [
            "valid" if own == form else "error" for own in both
        ]
        assert verify(row.public, signature, row.message, signature_format=form)
    with pytest.raises(Error, match="raw signature .* has 64 bytes"):
        verify(row.public, row.der, row.message, signature_format="raw")
    with pytest.raises(Error, match="DER"):
        verify(row.public, row.raw, row.message, signature_format="der")
    with pytest.raises(Error, match="'der' or 'raw'"):
        verify(row.public, row.raw, row.message, signature_format="hex")


def test_a_keys_alg_picks_the_hash(sign):
    row = sign(1, ec.SECP384R1, hashes.SHA384)
    jwk, digest = row.jwk(alg="ES384"), hashlib.sha384(row.message).digest()
    for key in (jwk, pickle.loads(pickle.dumps(VerifyingKey(jwk).prepare()))):
        assert verify(key, row.der, row.message) and verify(key, row.der, digest=digest)
        with pytest.raises(Error, match="contradicts"):
            verify(key, row.der, row.message, "sha256")
        with pytest.raises(Error, match="contradicts"):
            verify_many(key, [row.der], messages=[row.message], hash="sha256")
        with pytest.raises(Error, match="alg"):
            verify(key, row.der, digest=row.digest)

    keys = [jwk, row.jwk(), row.jwk(alg="ES256"), row.jwk(use="enc"), row.jwk(key_ops=["sign"])]
    for hash, expected in [
        (None, ["valid", "invalid"]),
        ("sha384", ["valid", "valid"]),
        ("sha512", ["error", "invalid"]),
    ]:
        found = verify_many(keys, [row.der] * 5, messages=[row.message] * 5, hash=hash)
        assert [one.verdict for one in found] == expected + ["error"] * 3


def test_low_s(sign):
    row, n = sign(2), Curve("P-256").order
    r, s = utils.decode_dss_signature(row.der)
    both = [utils.encode_dss_signature(r, value) for value in sorted([s, n - s])]
    assert [verify(row.public, der, row.message) for der in both] == [True, True]
    assert [verify(row.public, der, row.message, low_s=True) for der in both] == [True, False]
    strict = verify_many(row.public, both, messages=[row.message] * 2, low_s=True)
    assert truths(strict) == [True, False]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "pack",
    [
        list,
        iter,
        b"".join,
        matrix,
        lambda cells: numpy.asfortranarray(matrix(cells)),
        lambda cells: numpy.array(cells),
        lambda cells: numpy.array(cells, object),
        lambda cells: numpy.frombuffer(b"".join(cells), f"V{len(cells[0])}"),
        pandas.Series,
        pyarrow.array,
    ],
)
def test_columns_in_every_form(rows, pack, threads):
    signed, expected = rows
    cells = [(row.key(), row.raw, row.digest) for row in signed]
    keys, signatures, digests = (pack(list(column)) for column in zip(*cells, strict=True))
    verdicts = verify_many(keys, signatures, digests=digests, curve="P-256", threads=threads)
    assert truths(verdicts) == expected


def test_packed_der_may_be_padded_with_zeros_alone(rows):
    signed, expected = rows
    keys, messages = [row.public for row in signed], matrix(row.message for row in signed)
    padded = numpy.array([row.der for row in signed], "S80")
    assert truths(verify_many(keys, padded, messages=messages)) == expected
    der = signed[1].der
    for trailing in (matrix([der + b"\0\1"]), [der + b"\0"]):
        assert verify_many(keys[1], trailing, messages=messages[1:2])[0].verdict == "error"


def test_packed_rows_make_no_python_objects(sign):
    row, count = sign(3), 20_000
    columns = [cell * count for cell in (row.key(), row.raw, row.digest)]
    tracemalloc.start()
    verdicts = verify_many(*columns[:2], digests=columns[2], curve="P-256")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(verdicts) == count and all(verdicts) and peak < 8 * count


@pytest.mark.parametrize("order", ["C", "F"])
def test_large_buffers_are_read_in_pieces(sign, order):
    # Not a whole number of pieces, and no two alike.
    message = hashlib.shake_128(b"long").digest(3 * 13_333_337)
    row, short = sign(3, message=message), sign(3)
    square = numpy.frombuffer(message, "u1").reshape(-1, 3).copy(order)
    digests = numpy.zeros((2000, 20_000), "u1", order)
    digests[1::2, :32] = list(short.digest)
    tracemalloc.start()
    assert verify(row.public, row.der, square)
    assert all(verify_many(row.public, [row.der], messages=[square]))
    found = verify_many(row.public, [short.der] * 2000, digests=digests, threads=2)
    if order == "C":
        assert all(verify_many(row.public, [row.der], messages=square[None]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert truths(found) == [False, True] * 1000 and peak < len(message) / 2


def test_each_row_has_its_own_verdict_and_pandas_takes_them(sign):
    row, other = sign(4), sign(5, ec.SECP384R1)
    keys = [row.key(), row.key(), b"\x04" + bytes(64), None, other.public, row.key()]
    signatures = [row.der, sign(6).der, row.der, row.der, other.der, b"\x30"]
    verdicts = verify_many(keys, signatures, messages=[row.message] * 6, curve="P-256")
    names = ["valid", "invalid"] + ["error"] * 4
    causes = ["does not match", "key: ", "no key", "not on P-256", "signature: "]
    assert [verdict.verdict for verdict in verdicts] == names
    assert all(cause in row.reason for cause, row in zip(causes, verdicts[1:], strict=True))
    assert repr(verdicts) == "<Verdicts: 1 valid, 1 invalid, 4 error>"
    assert pickle.loads(pickle.dumps(verdicts)) == verdicts == [True] + [False] * 5
    assert verdicts.count(False) == 5 and verdicts.valid.sum() == 1
    with pytest.raises(TypeError, match="all"):
        bool(verdicts)

    for frame in (verdicts.to_pandas(), pandas.DataFrame(verdicts)):
        assert list(frame.columns) == ["valid", "verdict", "reason"]
        assert list(frame.verdict) == names and list(frame.reason.isna()) == truths(verdicts)
    frame["again"] = verdicts
    assert frame.again.dtype == pandas.Series(verdicts).dtype == bool
    assert list(frame.again) == [True] + [False] * 5


def test_missing_cells_and_shortened_digests_say_so(sign):
    row = sign(4)
    verdicts = verify_many(
        row.public, [row.der] * 3, digests=[numpy.nan, pandas.NA, row.digest[:31]]
    )
    assert [verdict.reason for verdict in verdicts[:2]] == ["the row has no digest"] * 2
    assert "the digest has 31 bytes" in verdicts[2].reason


def test_no_rows():
    assert list(verify_many([], [], digests=[])) == []
    assert list(verify_many(b"", b"", digests=numpy.empty((0, 32), "u1"), curve="P-256")) == []


def test_bad_input_names_its_cause(sign):
    row = sign(7)
    key, der, message = row.public, row.der, row.message
    private = ec.derive_private_key(5, ec.SECP256R1())
    foreign = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)).public_key()
    for kind, text, call in [
        (TypeError, "message must be bytes, not str", lambda: verify(key, der, "text")),
        (TypeError, "signature must be bytes, not str", lambda: verify(key, der.hex(), message)),
        (TypeError, "key must be bytes, not str", lambda: verify(row.key().hex(), der, message)),
        (TypeError, "private key", lambda: verify(private, der, message)),
        (TypeError, "elliptic-curve", lambda: verify(foreign, der, message)),
        (TypeError, "not ndarray", lambda: verify(key, der, numpy.array([1, 2]))),
        (TypeError, "either", lambda: verify(key, der)),
        (Error, "signature", lambda: verify(key, der[:-1], message)),
        (Error, "give its curve", lambda: verify(row.key(), der, message)),
        (Error, "not on P-384", lambda: verify(key, der, message, curve="P-384")),
        (Error, "makes 48", lambda: verify(key, der, digest=row.digest, hash="sha384")),
        (Error, "nearest", lambda: verify(key, der, message, "sha265")),
        (TypeError, r"messages\[1\].*str", lambda: verify_many(key, [der] * 2, messages=[b"", ""])),
        (TypeError, "not str", lambda: verify_many(key, [der], messages="m")),
        (TypeError, "str", lambda: verify_many(key, [der], messages=numpy.array(["m"]))),
        (TypeError, "iterable", lambda: verify_many(key, [der] * 2, messages=message)),
        (TypeError, "padded", lambda: verify_many(key, [der], messages=numpy.array([message]))),
        (TypeError, "uint8", lambda: verify_many(key, [der], digests=numpy.zeros((1, 32)))),
        (TypeError, "in order", lambda: verify_many(key, {der}, messages=[message])),
        (Error, "2 keys for 1", lambda: verify_many([key] * 2, [der], messages=[message])),
        (Error, "not the digests of 2", lambda: verify_many(key, [der] * 2, digests=row.digest)),
        (Error, "64 bytes each", lambda: verify_many(key, der, digests=row.digest)),
        (Error, "key", lambda: verify_many(b"junk", [der], messages=[message], curve="P-256")),
    ]:
        with pytest.raises(kind, match=text):
            call()
