"""Fuzz what users do in several steps: ``python -m tests.fuzz --cases 20000 --seed 1``."""

import argparse
import itertools
import sys
from collections import Counter
from contextlib import closing

from tests.fuzz.oracle import FAULTS, REFUSED, RIGHT
from tests.fuzz.runner import run


def _print_faults(cases):
    """Print one fault of each verdict and step; the rest of a walk's are mostly the same."""
    faults = {(case.verdict, case.step): case for case in cases[::-1] if case.verdict in FAULTS}
    for case in faults.values():
        detail = " ".join(case.detail.split())
        print(f"# {case.verdict}, in {case.step} (--walk {case.seed}): {detail}")
        print(case.reproduction, end="\n\n", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--cases", type=int, default=2000, help="how many results to check")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--walk", type=int, help="run this one walk, and print each call")
    options = parser.parse_args()
    single = options.walk is not None
    seeds = [options.walk] if single else itertools.count(options.seed * 10**6)
    counts, steps = Counter(), Counter()
    with closing(run(seeds, options.jobs, echo=single)) as walks:
        for cases in walks:
            _print_faults(cases)
            counts.update(case.verdict for case in cases)
            steps.update(case.step for case in cases)
            if counts.total() >= options.cases:
                break
    print(f"{counts.total()} cases:", ", ".join(f"{n} {step}" for step, n in steps.most_common()))
    for verdict in (RIGHT, REFUSED, *FAULTS):
        print(f"{counts[verdict]:7} {verdict}")
    return int(any(counts[verdict] for verdict in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
