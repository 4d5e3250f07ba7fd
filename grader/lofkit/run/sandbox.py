"""One submission's code in a worker, which is replaced whenever it has to be stopped."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from lofkit.lofcheck.calls import Calls
from lofkit.lofcheck.values import Raised, Stopped
from lofkit.read.dependencies import Dependencies
from lofkit.read.work import Statement, Work
from lofkit.run.channel import Channel
from lofkit.run.differences import limit_behind
from lofkit.run.forkserver import ForkServer
from lofkit.run.meter import Meter, OutOfMemory, Stalled, Stop, TooSlow
from lofkit.run.requests import Import, Load, Request

SLOW_SECONDS = 0.5
IMPORT_PATIENCE = 10
# A step that ran out of time once will most likely do so again, and need not take as long.
PATIENCE_AFTER_A_STOP = 0.25


@dataclass
class History:
    """What a submission's workers have shown, so that none of them pays for it again."""

    seconds: dict[Statement, float] = field(default_factory=dict)
    stopped: dict[Statement, Stop] = field(default_factory=dict)
    too_slow: dict[str, Stop] = field(default_factory=dict)
    can_import: bool = True


class Sandbox:
    """A `Caller` that runs `statements`, by default all of the work's.

    `errors` are the exceptions of each statement and called function. `stalled` are those that
    the wall clock stopped.
    """

    def __init__(
        self,
        server: ForkServer,
        work: Work,
        steps: tuple[str, ...],
        history: History | None = None,
        statements: Sequence[Statement] | None = None,
        meter: Meter | None = None,
    ) -> None:
        self.server, self.work, self.steps = server, work, steps
        self.history = history or History()
        self.statements = work.statements if statements is None else statements
        self.meter = meter or Meter(server.limits, server.scratch)
        self.channel: Channel | None = None
        self.errors: defaultdict[Statement | str, list[Raised]] = defaultdict(list)
        self.stalled: set[Statement | str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_worker()

    def __call__(self, calls: Calls) -> list[Any]:
        while not self.channel:
            self.load()
        is_suspect = calls.name in self.history.too_slow
        patience = min(calls.patience, PATIENCE_AFTER_A_STOP) if is_suspect else calls.patience
        results: list[Any] = []
        try:
            for result in self.ask(calls, [calls.name] * len(calls.arguments), patience):
                results.append(result)
            self.meter.check_scratch()
        except Stop as stop:
            self.stop(calls.name, stop)
            if is_late := isinstance(stop, TooSlow):
                stop = self.history.too_slow.setdefault(calls.name, stop)  # with the full limit
            stopped = Stopped(
                str(stop), out_of_memory=isinstance(stop, OutOfMemory), out_of_time=is_late
            )
            results = [*results[: len(calls.arguments) - 1], stopped]
        return results

    def load(self) -> None:
        """Start a worker and run the statements. If there is no worker afterward, try again.

        A slow statement runs a second time only if a step needs it, and only once all the others
        have been tried. So the statements that stop a worker do not multiply its cost.
        """
        history = self.history
        live = [each for each in self.statements if each not in history.stopped]
        slow = {each for each in live if history.seconds.get(each, 0) > SLOW_SECONDS}
        needed = slow and slow.intersection(
            [*self.work.setup, *Dependencies(live).of(self.work.started)]
        )
        is_trial = bool(needed) and not history.seconds.keys() >= set(live)
        self.run([each for each in live if each not in slow or (each in needed and not is_trial)])
        if is_trial:
            self.end_worker()

    def run(self, statements: list[Statement]) -> None:
        self.meter.check_budget()
        pid, pipe = self.server.start_worker(self.work.files)
        self.channel = Channel(pid, pipe, self.meter)
        try:
            self.channel.await_confinement()
        except Stop:
            raise RuntimeError("a worker could not be started and confined") from None
        if self.work.libraries and self.history.can_import:
            try:
                list(self.ask(Import(self.work.libraries), [""], IMPORT_PATIENCE))
            except Stop:
                self.history.can_import = False
                return self.end_worker()
        code = [(each.filename, each.source, each.code) for each in statements]
        request = Load(code, self.steps, self.work.personal)
        done, began = 0, time.monotonic()
        try:
            for _ in self.ask(request, statements):
                self.meter.check_scratch()
                self.history.seconds[statements[done]] = time.monotonic() - began
                done, began = done + 1, time.monotonic()
        except Stop as stop:
            self.stop(statements[done], stop)
            self.history.stopped[statements[done]] = stop
        return None

    def ask(
        self, request: Request, sources: Sequence[Statement | str], patience: float = 1
    ) -> Iterator[Any]:
        """One reply for each of `sources`."""
        assert self.channel
        replies = self.channel.ask(request, len(sources), patience)
        for source, result in zip(sources, replies, strict=True):
            if isinstance(result, Raised):
                if result.kind == "MemoryError":  # what it holds may starve the next step
                    limit = getattr(request, "memory_mb", None) or self.server.limits.memory_mb
                    raise OutOfMemory(f"needed more than {limit:g} MB of memory")
                result = replace(result, limit=limit_behind(result))
                self.errors[source].append(result)
            yield result

    def stop(self, source: Statement | str, stop: Stop) -> None:
        if isinstance(stop, Stalled):
            self.stalled.add(source)
        self.end_worker()

    def end_worker(self) -> None:
        if self.channel:
            self.channel.pipe.close()
            self.channel = None
            self.meter.cpu_of_ended_workers += self.server.end_worker()
