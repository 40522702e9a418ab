"""Times the Python package on P-256, beside cryptography and beside the Rust library.

`bench/run python` starts it, and times the library whenever it prints "turn".
"""

import hashlib
import statistics
import time
from collections.abc import Callable

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils

import escalar

ROWS = 4096
ROUNDS = 40


def race(contenders: list[Callable[[], float]]) -> list[list[float]]:
    """Each contender's microseconds in each round, taken in turn."""
    return [[contender() for contender in contenders] for _ in range(ROUNDS)]


def timed(job: Callable[[], bool], items: int) -> Callable[[], float]:
    def run() -> float:
        start = time.process_time()
        is_right = job()
        elapsed = time.process_time() - start
        assert is_right
        return elapsed * 1e6 / items

    return run


def library() -> float:
    print("turn", flush=True)
    return float(input())


def report(names: list[str], rounds: list[list[float]]) -> None:
    """Prints a row for each contender but the first, which is the peer."""
    for i, name in enumerate(names[1:], 1):
        ratio = statistics.median(times[0] / times[i] for times in rounds)
        print(f"{name} | {names[0]} | **{ratio:.2f}**")


def main() -> None:
    algorithm, curve = ec.ECDSA(hashes.SHA256()), escalar.Curve("P-256")
    secrets = [ec.generate_private_key(ec.SECP256R1()) for _ in range(ROWS)]
    messages = [b"message %d" % i for i in range(ROWS)]
    rows = [
        (key.public_key(), key.sign(m, algorithm), m)
        for key, m in zip(secrets, messages, strict=True)
    ]
    few = rows[:256]
    parsed = [(escalar.VerifyingKey(key), der, message) for key, der, message in few]

    def peer() -> bool:
        for key, der, message in few:
            key.verify(der, message, algorithm)
        return True

    single = [
        peer,
        lambda: all(escalar.verify(key, der, message) for key, der, message in parsed),
        lambda: all(escalar.verify(key, der, message) for key, der, message in few),
    ]
    names = [
        "cryptography",
        "`verify`, with a `VerifyingKey`",
        "`verify`, with `cryptography`'s key",
    ]
    report(names, race([timed(job, len(few)) for job in single]))

    form = (serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    keys = [key.public_bytes(*form) for key, _, _ in rows]
    halves = (utils.decode_dss_signature(der) for _, der, _ in rows)
    raw = [r.to_bytes(32, "big") + s.to_bytes(32, "big") for r, s in halves]
    digests = [hashlib.sha256(message).digest() for message in messages]

    def many(*columns: bytes | list[bytes]) -> Callable[[], float]:
        keys, signatures, digests = columns
        return timed(
            lambda: all(
                escalar.verify_many(keys, signatures, digests=digests, curve=curve, threads=1)
            ),
            ROWS,
        )

    contenders = [library, many(*map(b"".join, (keys, raw, digests))), many(keys, raw, digests)]
    names = ["The Rust library", "`verify_many`, packed rows", "`verify_many`, lists of bytes"]
    report(names, race(contenders))


if __name__ == "__main__":
    main()
