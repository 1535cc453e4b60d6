"""Runs walks in worker processes, under caps on memory and processor time."""

import itertools
import multiprocessing
import os
import queue
import resource
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from tests.fuzz.oracle import CRASHED
from tests.fuzz.script import Case
from tests.fuzz.walk import walk

MEMORY = 2 * 2**30
WALK_SECONDS = 60  # For a step stuck in compiled code, which the clock of a case cannot stop.


def _cap(limit, value):
    hard = resource.getrlimit(limit)[1]
    resource.setrlimit(limit, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


def capped_walk(seed, echo=False):
    _cap(resource.RLIMIT_CORE, 0)
    _cap(resource.RLIMIT_AS, MEMORY)
    _cap(resource.RLIMIT_CPU, int(time.process_time()) + WALK_SECONDS)
    return walk(seed, echo)


def _worker():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def run(seeds, jobs=1, echo=False):
    """Yield the cases of each walk, in the order of the seeds whatever the number of jobs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    idle = queue.SimpleQueue()
    for _ in range(jobs):
        idle.put(_worker())

    def one(seed):
        worker = idle.get()
        try:
            return worker.submit(capped_walk, seed, echo).result()
        except BrokenProcessPool:
            worker = _worker()
            detail = "the process died, or met its cap on time or memory"
            return [Case(seed, "walk", CRASHED, detail, f"# python -m tests.fuzz --walk {seed}")]
        finally:
            idle.put(worker)

    seeds, threads = iter(seeds), ThreadPoolExecutor(jobs)
    try:
        pending = deque(threads.submit(one, seed) for seed in itertools.islice(seeds, 16 * jobs))
        while pending:
            yield pending.popleft().result()
            pending.extend(threads.submit(one, seed) for seed in itertools.islice(seeds, 1))
    finally:
        threads.shutdown(cancel_futures=True)
        for _ in range(jobs):
            idle.get().shutdown()
