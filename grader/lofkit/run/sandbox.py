"""One submission's code in a worker, which is replaced whenever it has to be stopped."""

import json
import pickle
import socket
import struct
from collections.abc import Iterator
from typing import Any, Self

from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.encoding import RESULT_TYPES, decode
from lofkit.lofcheck.values import Raised, Stopped
from lofkit.read.work import Work
from lofkit.run.forkserver import ForkServer
from lofkit.run.meter import Meter, Stalled, Stop
from lofkit.run.watch import SIGHTINGS
from lofkit.run.worker import Load

HEADER = struct.Struct("!i")  # multiprocessing's framing, which the worker's end speaks
LOOK_EVERY_SECONDS = 0.05
MAX_PARTS = 200_000


def decode_reply(frame: bytes) -> tuple[Any, set[str]]:
    """A result, and what the worker was seen to try. Raises ValueError on anything else."""
    if frame.count(b",") > MAX_PARTS:
        raise ValueError("too many parts")
    try:
        result, seen = json.loads(frame)
        return decode(result, RESULT_TYPES), {kind for kind in SIGHTINGS if kind in seen}
    except (TypeError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError("not a reply") from error


class Sandbox:
    """A `Caller`. Statements that stop a worker are passed over by the next one."""

    def __init__(self, server: ForkServer, work: Work, steps: tuple[str, ...]) -> None:
        self.server, self.work, self.steps = server, work, steps
        self.meter = Meter(server.limits, server.scratch)
        self.statements = list(work.statements)
        self.pipe: socket.socket | None = None
        self.pid, self.buffer = 0, bytearray()
        self.seen: set[str] = set()
        self.errors: list[Raised] = []
        self.stalled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_worker()

    def __call__(self, calls: Calls) -> list[Any]:
        while not self.pipe:
            self.start_worker()
        results: list[Any] = []
        try:
            for result in self.ask(calls, len(calls.arguments), calls.patience, calls.memory_mb):
                results.append(result)
            self.meter.check_scratch()
        except Stop as stop:
            self.stalled |= isinstance(stop, Stalled)
            self.end_worker()
            results = [*results[: len(calls.arguments) - 1], Stopped(str(stop))]
        return results

    def start_worker(self) -> None:
        self.meter.check_budget()
        self.pid, self.pipe = self.server.start_worker(self.work.files)
        self.pipe.settimeout(LOOK_EVERY_SECONDS)
        self.buffer.clear()
        self.meter.begin_call()
        try:
            self.receive(100, patience=10)  # sent before any of the student's code runs
        except Stop:
            raise RuntimeError("a worker could not be started and confined") from None
        done = 0
        try:
            for _ in self.ask(Load(self.statements, self.steps), len(self.statements)):
                self.meter.check_scratch()
                done += 1
        except Stop as stop:
            self.stalled |= isinstance(stop, Stalled)
            self.end_worker()
            del self.statements[done]

    def end_worker(self) -> None:
        if self.pipe:
            self.pipe.close()
            self.pipe = None
            self.meter.cpu_of_ended_workers += self.server.end_worker()

    def ask(
        self, request: Load | Calls, count: int, patience: float = 1, memory_mb: float | None = None
    ) -> Iterator[Any]:
        limits = self.server.limits
        room = int(limits.reply_mb * 2**20)
        self.meter.check_budget()
        self.meter.begin_call()
        self.send(pickle.dumps(request, pickle.HIGHEST_PROTOCOL), patience)
        for _ in range(count):
            frame = self.receive(room, patience)
            room -= len(frame)
            try:
                result, seen = decode_reply(frame)
            except ValueError:
                raise Stop("returned something that could not be read as data") from None
            self.seen |= seen
            if isinstance(result, Raised):
                if result.kind == "MemoryError":  # what it holds may starve the next step
                    raise Stop(f"needed more than {memory_mb or limits.memory_mb:g} MB of memory")
                self.errors.append(result)
            yield result
            self.meter.begin_call()

    def send(self, content: bytes, patience: float) -> None:
        assert self.pipe
        unsent = memoryview(HEADER.pack(len(content)) + content)
        while unsent:
            try:
                unsent = unsent[self.pipe.send(unsent) :]
            except TimeoutError:
                self.meter.check(self.pid, patience)
            except ConnectionError:
                raise Stop("ended the Python process") from None

    def receive(self, room: int, patience: float) -> bytes:
        self.fill(HEADER.size, patience)
        (size,) = HEADER.unpack_from(self.buffer)
        if not 0 <= size <= room:
            raise Stop(f"returned more than {self.server.limits.reply_mb:g} MB")
        self.fill(end := HEADER.size + size, patience)
        frame = bytes(self.buffer[HEADER.size : end])
        del self.buffer[:end]
        return frame

    def fill(self, size: int, patience: float) -> None:
        assert self.pipe
        while len(self.buffer) < size:
            try:
                chunk = self.pipe.recv(1 << 16)
            except TimeoutError:
                self.meter.check(self.pid, patience)
                continue
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise Stop("ended the Python process")
            self.buffer += chunk
            if len(self.buffer) < size:  # a trickle of bytes must not escape the limits
                self.meter.check(self.pid, patience)
