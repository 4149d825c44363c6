"""Times a call in a process of its own, whose memory can be measured and which can be cut off."""

import ctypes
import math
import multiprocessing
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

COMMAND = Path(__file__).resolve().parents[1] / "build" / "riskcert"
REPEATS = 3
# A short run is at the mercy of whatever else the machine does, so it is repeated more often.
MOST_REPEATS = 15
ENOUGH_SECONDS = 10


@dataclass
class Work:
    run: Callable[[], Any]
    # Neither of these is timed. The first turns the result into something small to compare.
    summarise: Callable[[Any], Any] = lambda _: None
    warm_up: Callable[[], Any] = lambda: None


@dataclass
class Timing:
    seconds: float
    megabytes: float = math.nan  # the peak, beyond the data
    summary: Any = None
    was_cut_off: bool = False

    def __str__(self) -> str:
        return f"{'over ' if self.was_cut_off else ''}{self.seconds:.3g} s"


def _memory(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def _child(work: Work, summarises: bool, pipe: Connection) -> None:
    work.warm_up()
    ctypes.CDLL(None).malloc_trim(0)  # or freed memory would be reused without showing
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _memory("VmRSS")
    pipe.send("started")
    start = time.perf_counter()
    result = work.run()
    pipe.send((time.perf_counter() - start, _memory("VmHWM") - before))
    pipe.send(work.summarise(result) if summarises else None)


def _once(work: Work, limit: float | None, summarises: bool) -> Timing:
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=_child, args=(work, summarises, theirs)
    )
    process.start()
    theirs.close()
    try:
        ours.recv()
        if limit is not None and not ours.poll(limit):
            return Timing(limit, was_cut_off=True)
        seconds, megabytes = ours.recv()
        return Timing(seconds, megabytes, ours.recv())
    finally:
        process.kill()
        process.join()


def measure(
    work: Work, limit: float | None = None, repeats: int = REPEATS, most_repeats: int = MOST_REPEATS
) -> Timing:
    """The median time. A first run that outlasts `limit` seconds is ended and not repeated."""
    first = _once(work, limit, summarises=True)
    if not first.was_cut_off:
        if repeats > 1:
            repeats = max(repeats, min(most_repeats, int(ENOUGH_SECONDS / first.seconds)))
        others = [_once(work, None, summarises=False).seconds for _ in range(repeats - 1)]
        first.seconds = statistics.median([first.seconds, *others])
    return first


def race(
    peers: dict[str, Work], is_right: Callable[[Any], bool]
) -> tuple[dict[str, Timing], Timing]:
    """Every peer's timing, and the fastest right one's, which sets the limit for those after it."""
    timings: dict[str, Timing] = {}
    best: Timing | None = None
    for name, work in peers.items():
        timing = timings[name] = measure(work, None if best is None else 1.5 * best.seconds + 0.5)
        counts = not timing.was_cut_off and is_right(timing.summary)
        if counts and (best is None or timing.seconds < best.seconds):
            best = timing
    if best is None:
        raise SystemExit(f"no peer agrees with our answer: {timings}")
    return timings, best


def processor_seconds(*words: object, complaint: str = "") -> float:
    """The least of two runs of the command, which must succeed or make that complaint."""
    times = []
    for _ in range(2):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if complaint not in done.stderr or (done.returncode != 0) != bool(complaint):
            raise SystemExit(f"{words}: {done.stdout}{done.stderr}")
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def ratio(peer: Timing, ours: Timing) -> str:
    return f"{'over ' if peer.was_cut_off else ''}{peer.seconds / ours.seconds:.3g}x"


def print_header(title: str, *names: str) -> None:
    print(f"\n## {title}\n")
    print_row(names)
    print("|---" * len(names) + "|")


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
