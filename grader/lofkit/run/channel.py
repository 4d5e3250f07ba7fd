"""The pipe to one worker. Nothing that comes back is trusted, not even its length or pace."""

import json
import pickle
import socket
import struct
from collections.abc import Iterator
from typing import Any

from lofkit.lofcheck.encoding import RESULT_TYPES, decode
from lofkit.run.meter import Meter, Stop
from lofkit.run.requests import Request

HEADER = struct.Struct("!i")  # multiprocessing's framing, which the worker's end speaks
LOOK_EVERY_SECONDS = 0.05
MAX_PARTS = 200_000


def decode_reply(frame: bytes) -> Any:
    """A result. Raises ValueError on anything else."""
    if frame.count(b",") > MAX_PARTS:
        raise ValueError("too many parts")
    try:
        return decode(json.loads(frame), RESULT_TYPES)
    except (TypeError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError("not a reply") from error


class Channel:
    def __init__(self, pid: int, pipe: socket.socket, meter: Meter) -> None:
        self.pid, self.pipe, self.meter = pid, pipe, meter
        self.buffer = bytearray()
        pipe.settimeout(LOOK_EVERY_SECONDS)

    def await_confinement(self) -> None:
        """A worker says a word once it is confined, before any of the student's code runs."""
        self.meter.begin_call()
        self.receive(100, patience=10)

    def ask(self, request: Request, count: int, patience: float) -> Iterator[Any]:
        room = int(self.meter.limits.reply_mb * 2**20)
        self.meter.check_budget()
        self.meter.begin_call()
        self.send(pickle.dumps(request, pickle.HIGHEST_PROTOCOL), patience)
        for _ in range(count):
            frame = self.receive(room, patience)
            room -= len(frame)
            try:
                result = decode_reply(frame)
            except ValueError:
                raise Stop("returned something that could not be read as data") from None
            yield result
            self.meter.begin_call()

    def send(self, content: bytes, patience: float) -> None:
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
            raise Stop(f"returned more than {self.meter.limits.reply_mb:g} MB")
        self.fill(end := HEADER.size + size, patience)
        frame = bytes(self.buffer[HEADER.size : end])
        del self.buffer[:end]
        return frame

    def fill(self, size: int, patience: float) -> None:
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
