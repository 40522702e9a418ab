import base64
import hashlib
from dataclasses import dataclass

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils


@dataclass
class Signed:
    """A deterministic signature by cryptography, which is OpenSSL."""

    private: ec.EllipticCurvePrivateKey
    message: bytes
    der: bytes

    @property
    def public(self):
        return self.private.public_key()

    @property
    def digest(self):
        return hashlib.sha256(self.message).digest()

    @property
    def raw(self):
        size = (self.public.curve.key_size + 7) // 8
        return b"".join(part.to_bytes(size, "big") for part in utils.decode_dss_signature(self.der))

    def key(self, encoding="X962", form="UncompressedPoint"):
        return self.public.public_bytes(
            getattr(serialization.Encoding, encoding), getattr(serialization.PublicFormat, form)
        )

    def jwk(self, **more):
        """RFC 7518, section 6.2.1."""
        point, bits = self.key()[1:], self.public.curve.key_size
        halves = point[: len(point) // 2], point[len(point) // 2 :]
        x, y = (base64.urlsafe_b64encode(half).rstrip(b"=").decode() for half in halves)
        return {"kty": "EC", "crv": f"P-{bits}", "x": x, "y": y, **more}


def _sign(number, curve=ec.SECP256R1, hash=hashes.SHA256, message=None):
    secret = int.from_bytes(hashlib.sha256(b"%d" % number).digest()[:23], "big")
    private = ec.derive_private_key(secret, curve())
    message = b"row %06d" % number if message is None else message
    der = private.sign(message, ec.ECDSA(hash(), deterministic_signing=True))
    return Signed(private, message, der)


@pytest.fixture(scope="session")
def sign():
    return _sign


@pytest.fixture(scope="session")
def rows():
    """Rows of which every seventh has a wrong message, and whether each is valid."""
    signed = [_sign(i) for i in range(1200)]
    for row in signed[::7]:
        row.message = row.message.upper()
    return signed, [i % 7 != 0 for i in range(len(signed))]
