import signal
import subprocess
import sys

import pytest

# Each would run for many minutes. Only a thread that gets the GIL can interrupt it.
CALLS = [
    "verify_many(curve.generator, [bytes(132)] * 128, messages=[bytes(1 << 28)] * 128, hash='sha3-512')",
    "search(3**1200, costs='bblp07-jacobian-3', effort=100_000)",
    "compare(['optimal'], costs='bblp07-jacobian-3', samples=10_000)",
    "tune(costs='bblp07-jacobian-3', bits=1024, samples=100_000)",
    "curve.mul_many(3**3000, [curve.generator] * 200_000, method='naf', threads=1)",
    (
        "verify_many(curve.generator, (bytes(65) + b'1') * 2 * 10**6, digests=bytes(20 * 10**6),"
        " threads=1)"
    ),
    "verify(curve.generator, bytes(132), zeros)",
    "verify_many(curve.generator, [bytes(132)], messages=[zeros])",
    "verify_many(curve.generator, zeros, digests=memoryview(zeros)[: 20 << 30], threads=1)",
    "curve.mul_many(3**100_000, [curve.generator] * 4000, method='naf', threads=1)",
    "curve.sum_vartime([(3**3000, curve.generator)] * 100_000, method='naf')",
]

PROGRAM = """
import mmap, os, signal, threading, time
from escalar import *
curve = Curve("P-521", backend="portable")
# These pages take no memory, unless they are copied.
zeros = mmap.mmap(-1, 132 << 30, mmap.MAP_PRIVATE, mmap.PROT_READ)
threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    # Ends only once no thread is at work.
    spent = 0
    while time.process_time() - spent > 0.002:
        spent = time.process_time()
        time.sleep(0.3)
    print((2 * curve.generator - curve.generator) == curve.generator)
"""


@pytest.fixture(autouse=True)
def children_heed_sigint():
    """A shell's background job ignores SIGINT. Children inherit that, but never a handler."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("call", CALLS)
def test_a_long_call_releases_the_gil_and_stops_on_ctrl_c(call):
    command = [sys.executable, "-c", PROGRAM.format(call=call)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (done.stdout, done.stderr, done.returncode) == ("True\n", "", 0)


def test_ctrl_c_ends_the_command():
    command = [sys.executable, "-m", "escalar", "mul", "--curve", "P-256", "--points", "-", "0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(b"G\n" * 100)
        child.stdin.flush()
        assert child.stdout.readline().endswith(b"O\n")
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == -signal.SIGINT
