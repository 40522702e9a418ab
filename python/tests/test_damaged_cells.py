"""Cells that NumPy and pandas have changed, and cells that are no ECDSA input."""

import datetime

import numpy
import pandas
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

import escalar.dask
from escalar import Error, verify, verify_many

SPKI = "SubjectPublicKeyInfo"


def in_a_batch(frame, **options):
    found = verify_many(frame["key"], frame["signature"], digests=frame["digest"], **options)
    return found.to_pandas()


def in_dask(frame, **options):
    return escalar.dask.verify(escalar.dask.read(frame), **options).compute(scheduler="sync")


both_ways = pytest.mark.parametrize("check", [in_a_batch, in_dask])


def frame_of(signed, **columns):
    """Assigning an array keeps its dtype S."""
    keys, signatures = [row.key("DER", SPKI) for row in signed], [row.der for row in signed]
    return pandas.DataFrame({"key": keys, "signature": signatures}).assign(**columns)


@both_ways
@pytest.mark.parametrize(("key", "signature"), [("S", "raw"), ("S70", "der"), ("S70", "raw")])
def test_columns_of_dtype_s_keep_their_last_zeros(rows, check, key, signature):
    signed, expected = rows
    forms = ["CompressedPoint", "UncompressedPoint"]
    columns = {
        "key": [row.key(form=forms[i % 2]) for i, row in enumerate(signed)],
        "signature": [getattr(row, signature) for row in signed],
        "digest": [row.digest for row in signed],
    }
    for cells in columns.values():
        assert any(cell[-1] == 0 and good for cell, good in zip(cells, expected, strict=True))
    types = {"key": key, "signature": key.replace("70", "80"), "digest": "S"}
    frame = pandas.DataFrame().assign(**{n: numpy.array(columns[n], types[n]) for n in columns})
    found = check(frame, curve="P-256")
    assert list(found.verdict) == ["valid" if good else "invalid" for good in expected]


@both_ways
def test_a_digest_that_has_lost_its_zeros_is_never_called_invalid(rows, check):
    signed = [row for row, good in zip(*rows, strict=True) if good and row.digest[-1] == 0]
    # This constructor takes the items out of the array, and they lack their last zeros.
    cut = pandas.DataFrame({"digest": numpy.array([row.digest for row in signed])}).digest
    found = check(frame_of(signed, digest=cut))
    assert set(found.verdict) == {"error"} and all("dtype S" in text for text in found.reason)
    forged = check(frame_of(signed, digest=[digest[::-1] for digest in cut]))
    assert set(forged.verdict) == {"invalid"}
    with pytest.raises(Error, match="dtype S"):
        verify(signed[0].public, signed[0].der, digest=cut[0])


@both_ways
def test_a_padded_digest_needs_its_hash_named(sign, check):
    row = sign(1, ec.SECP384R1)
    frame = frame_of([row] * 2, digest=numpy.array([row.digest, row.digest[::-1]], "S64"))
    assert list(check(frame, hash="sha256").verdict) == ["valid", "invalid"]
    assert list(check(frame).verdict) == ["error", "invalid"]


def test_messages_of_dtype_s_are_refused(sign):
    row = sign(1, message=b"pay")
    frame = frame_of([row], message=numpy.array([b"pay\0"]))
    with pytest.raises(TypeError, match="ends are unknown"):
        verify_many(frame.key, frame.signature, messages=frame.message)
    with pytest.raises(Error, match="ends are unknown"):
        in_dask(frame)


@both_ways
@pytest.mark.parametrize("blank", [numpy.nan, None, pandas.NA, b""])
@pytest.mark.parametrize("casts", [[], ["S32"], ["S32", object]])
def test_a_missing_digest_is_its_rows_error(sign, check, blank, casts):
    row = sign(1)
    digests = numpy.array([row.digest, blank], object)
    for dtype in casts:
        digests = digests.astype(dtype)
    found = check(frame_of([row] * 2, digest=digests))
    assert list(found.verdict) == ["valid", "error"]
    cause = "the digest is empty" if isinstance(blank, bytes) else "the row has no digest"
    assert found.reason.iloc[1] == cause


def test_a_column_of_nothing_but_nan(sign):
    row, nans = sign(1), numpy.full(2, numpy.nan)
    found = verify_many(row.public, [row.der] * 2, digests=nans)
    assert [verdict.reason for verdict in found] == ["the row has no digest"] * 2
    assert list(in_dask(frame_of([row] * 2, digest=nans)).verdict) == ["error"] * 2
    found = in_dask(frame_of([row] * 2, digest=[numpy.nan, 7.0], message=row.message))
    assert list(found.verdict) == ["valid", "error"] and "not float" in found.reason.iloc[1]


def certificate(private):
    name, day = x509.Name.from_rfc4514_string("CN=test"), datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(name, name, private.public_key(), 1, day, day)
    return builder.sign(private, hashes.SHA256())


def test_a_key_of_another_kind_is_one_rows_error(sign):
    row, foreign = sign(1), rsa.generate_private_key(65537, 1024)
    edwards = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)).public_key()
    keys = [certificate(row.private), certificate(foreign), foreign.public_key(), edwards]
    found = verify_many(keys, [row.der] * 4, messages=[row.message] * 4).to_pandas()
    assert list(found.verdict) == ["valid", "error", "error", "error"]
    kinds = zip(["RSA", "RSA", "Ed25519"], found.reason.iloc[1:], strict=True)
    assert all(kind in reason for kind, reason in kinds)
    with pytest.raises(Error, match="RSA"):
        verify(keys[1], row.der, row.message)
