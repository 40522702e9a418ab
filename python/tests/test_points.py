import copy
import pickle
import random

import numpy
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import escalar
from escalar import Curve, Error

P256 = Curve("P-256")
G = P256.generator
THEIRS = [ec.SECP192R1, ec.SECP256R1, ec.SECP384R1, ec.SECP521R1, ec.SECP256K1, ec.BrainpoolP512R1]


def times_g(k, curve=ec.SECP256R1):
    numbers = ec.derive_private_key(k, curve()).public_key().public_numbers()
    return numbers.x, numbers.y


@pytest.mark.parametrize("theirs", THEIRS)
def test_operators_agree_with_openssl(theirs):
    curve, rng = Curve(theirs()), random.Random(1)
    k, m = sorted(rng.randrange(1, curve.order // 2) for _ in range(2))
    p, q = curve.point(*times_g(k, theirs)), curve.generator * m
    assert (q.x, q.y) == times_g(m, theirs) and type(q.x) is int
    assert (p + q).coordinates == times_g(k + m, theirs)
    assert (q - p).coordinates == times_g(m - k, theirs)
    assert (m * p).coordinates == times_g(k * m % curve.order, theirs)
    assert (-1 * p).coordinates == (-p).coordinates == (p.x, curve.p - p.y)
    assert p - p == curve.identity == 0 * p == curve.order * p
    assert len({p, p + curve.identity, q}) == 2


def test_a_curve_comes_from_a_name_a_spec_or_a_file(tmp_path):
    path = tmp_path / "curve.txt"
    path.write_text("prime256v1\r\n", encoding="utf-16")
    assert Curve(path) == Curve(str(path)) == Curve(path.read_bytes()) == Curve(P256) == P256
    assert Curve("P-256", backend="portable").backend == "portable"
    small = Curve("weierstrass:p=23:a=1:b=1")
    assert (small.name, small.order, small.coefficients) == (None, None, {"a": 1, "b": 1})
    assert (small.identity.x, small.identity.coordinates) == (None, None)
    assert numpy.int64(2) * small.point(3, 10) == small.point(7, 12)


@pytest.mark.parametrize("name", [*escalar.curves(), "weierstrass:p=23:a=1:b=1:g=3,10"])
def test_reprs_pickles_and_bytes_give_the_point_back(name):
    curve = Curve(name)
    for point in (5 * curve.generator, curve.identity):
        assert eval(repr(point), vars(escalar)) == point
        assert pickle.loads(pickle.dumps(point)) == copy.deepcopy(point) == point
        assert curve.point_from_bytes(point.to_bytes(compressed=True)) == point
        assert curve.parse_point(str(point)) == point


def test_a_point_at_infinity_is_not_the_identity():
    point = 2 * Curve("edwards:p=13:d=4").point(4, 5)
    assert (point.x, point.is_identity) == (None, False)
    assert eval(repr(point), vars(escalar)) == pickle.loads(pickle.dumps(point)) == point
    with pytest.raises(Error, match="no encoding"):
        point.to_bytes()


@pytest.mark.parametrize("count", [0, 3, 4200])
def test_mul_many(count):
    points = [P256.point(*times_g(i % 50 + 1)) for i in range(count)]
    expected = [times_g(841232 * (i + 1)) for i in range(50)] * 84

    def coordinates(*args, **options):
        return [point.coordinates for point in P256.mul_many(*args, **options)]

    assert coordinates(841232, iter(points)) == expected[:count]
    assert coordinates(841232, [p.to_bytes(True) for p in points], threads=1) == expected[:count]
    assert coordinates(escalar.recode(841232, "hbtf"), points) == expected[:count]
    each = [times_g((i + 2) * (i % 50 + 1)) for i in range(count)]
    assert coordinates(range(2, count + 2), points, threads=1) == each


def test_sums_by_a_named_method():
    terms = [(1225, G), (723, P256.point(*times_g(1000)))]
    for options in ({}, {"method": "hbtjf", "coords": "affine"}, {"order": "right-to-left"}):
        assert P256.sum_vartime(terms, **options).coordinates == times_g(724225)


@pytest.mark.parametrize(
    ("kind", "text", "call"),
    [
        (Error, "nearest: P-256", lambda: Curve("P-265")),
        (Error, "absent.pem", lambda: Curve("absent.pem")),
        (TypeError, "not int", lambda: Curve(256)),
        (Error, "not on P-256", lambda: P256.point(1, 2)),
        (Error, "no generator", lambda: Curve("weierstrass:p=23:a=1:b=1").generator),
        (Error, "secp256k1", lambda: G + Curve("secp256k1").generator),
        (Error, "bits", lambda: (1 << 2**20) * G),
        (TypeError, "unsupported operand", lambda: 2.0 * G),
        (TypeError, "unsupported operand", lambda: G * G),
        (TypeError, "bytes, not str", lambda: P256.point_from_bytes("00")),
        (Error, r"points\[1\]", lambda: P256.mul_many(2, [G, b"\x02"])),
        (Error, "2 scalars for 1 points", lambda: P256.mul_many([1, 2], [G])),
        (TypeError, "not bytes", lambda: P256.mul_many(b"\x01", [G])),
        (Error, "threads", lambda: P256.mul_many(2, [G], threads=0)),
        (Error, "negative", lambda: P256.mul_many(2, [G], threads=-1)),
    ],
)
def test_bad_input_names_its_cause(kind, text, call):
    assert issubclass(Error, ValueError)
    with pytest.raises(kind, match=text):
        call()


@pytest.mark.parametrize("method", [None, "naf", "interleave"])
def test_a_sum_of_many_parts(method):
    curve = Curve("P-256")
    scalars = [3**3000 + i for i in range(500)]
    total = curve.sum_vartime([(k, curve.generator) for k in scalars], method=method)
    expected = ec.derive_private_key(sum(scalars) % curve.order, ec.SECP256R1()).public_key()
    assert total.coordinates == (expected.public_numbers().x, expected.public_numbers().y)


@pytest.mark.parametrize("method", ["glv", "eisenstein"])
def test_split_methods_agree_with_openssl(method):
    curve, k = Curve("secp256k1"), 3**160 + 7
    product = curve.sum_vartime([(k, curve.generator)], method=method)
    assert product.coordinates == times_g(k, ec.SECP256K1)
    assert curve.mul_many(k, [curve.generator] * 3, method=method) == [product] * 3
    with pytest.raises(Error, match="a is not 0"):
        P256.sum_vartime([(k, G)], method=method)


def test_a_member_plus_a_point_of_order_three_is_no_member():
    curve = Curve("BLS12-381")
    member, small = 5 * curve.generator, curve.point(0, 2)
    points = [member, small, member + small, curve.identity, member.to_bytes()]
    assert curve.in_subgroup(points * 60) == [True, False, False, True, True] * 60
    with pytest.raises(Error, match="generator"):
        Curve("weierstrass:p=23:a=1:b=1").in_subgroup([])
