import base64
import json
import pickle

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from escalar import Error, VerifyingKey, verify, verify_many


def jwk(row, **members):
    point = row.key()
    x, y = (base64.urlsafe_b64encode(half).decode() for half in (point[1:49], point[49:]))
    return json.dumps({"kty": "EC", "crv": "P-384", "x": x, "y": y, **members})


def test_a_keys_alg_picks_the_hash_even_after_a_pickle(sign):
    good, other = (sign(1, ec.SECP384R1, hash) for hash in (hashes.SHA384, hashes.SHA256))
    text = jwk(good, alg="ES384")
    for key in text, pickle.loads(pickle.dumps(VerifyingKey(text))):
        assert verify(key, good.der, good.message) is True
        for keys in key, [key] * 2:
            verdicts = verify_many(keys, [good.der, other.der], messages=[good.message] * 2)
            assert [bool(verdict) for verdict in verdicts] == [True, False]
        with pytest.raises(Error, match="the key's alg"):
            verify(key, other.der, other.message, "sha256")
        with pytest.raises(Error, match="the key's alg"):
            verify(key, other.der, digest=other.digest)


def test_a_key_for_encryption_vouches_for_nothing(sign):
    row = sign(1, ec.SECP384R1)
    with pytest.raises(Error, match="not for signatures"):
        verify(jwk(row, use="enc"), row.der, row.message)
