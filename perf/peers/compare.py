"""Times the cases of a CSV from ferry-perf in every peer that is installed, appends them, and prints the ratios.

usage: compare.py FILE.csv [PEER ...]
"""

from __future__ import annotations

import csv
import importlib.util
import os
import statistics
import sys
import time
from collections.abc import Callable

from work import FAMILIES, Case, Peer

Row = dict[str, str]

MODULES = {"NumPy": "numpy", "CuPy": "cupy", "PyTorch": "torch", "JAX": "jax"}
GPU_PEERS, HOST_PEERS = ("CuPy", "PyTorch", "JAX"), ("NumPy", "PyTorch")
YARDSTICKS = ("ferry", "ceiling", "bare region", "branch-free loop", "plain loop")  # not libraries


def median_microseconds(call: Callable[[], object], seconds: float = 0.03) -> float:
    def lap(batch: int) -> float:
        start = time.perf_counter()
        for _ in range(batch):
            call()
        return (time.perf_counter() - start) / batch

    lap(1)
    laps = [lap(1)]
    batch = max(1, int(1e-4 / laps[0]))
    while len(laps) < 3 or sum(laps) * batch < seconds:
        laps.append(lap(batch))
    return statistics.median(laps) * 1e6


def time_peer(name: str, row: Row) -> Row | None:
    case = Case(row["case"], int(row["size"]), on_gpu=row["device"] != "-1")
    family = FAMILIES.get(case.name.split()[0])
    if not family or name not in (GPU_PEERS if case.on_gpu else HOST_PEERS):
        return None
    if name == "JAX" and case.setting("stride"):  # it has no views, and would touch far less memory
        return None
    peer = Peer(name, case.on_gpu)
    if name == "PyTorch" and not case.on_gpu:
        peer.lib.set_num_threads(int(row["threads"]))
    try:
        job = family(peer, case)
        us = median_microseconds(job[0]) / job[1] if job else None
    except (RuntimeError, TypeError, MemoryError) as error:
        print(f"{name} cannot do {case.name}: {str(error).splitlines()[0]}", file=sys.stderr)
        return None
    return {**row, "who": name, "us": f"{us:.4f}", "gb_per_s": f"{int(row['bytes']) / us / 1e3:.2f}"} if us else None


def print_ratios(rows: list[Row]) -> None:
    times: dict[tuple[str, str], dict[str, list[float]]] = {}
    for row in rows:
        place = f"host/{row['threads']}" if row["device"] == "-1" else "device"
        times.setdefault((row["case"], place), {}).setdefault(row["who"], []).append(float(row["us"]))
    print(f"{'case':44}{'place':8}{'us':>11}{'ceiling':>9}  fastest peer")
    for (name, place), repeats in times.items():
        us = {who: statistics.median(taken) for who, taken in repeats.items()}
        peers = {who: taken for who, taken in us.items() if who not in YARDSTICKS}
        fastest = min(peers, key=peers.__getitem__, default=None)
        ratio = f"{peers[fastest] / us['ferry']:6.2f}x {fastest}" if fastest else ""
        print(f"{name:44}{place:8}{us['ferry']:11.2f}{us['ceiling'] / us['ferry']:9.0%}  {ratio}")


def main(path: str, names: list[str]) -> None:
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # the peers share the GPU
    with open(path, newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["who"] not in names]
    for name in names:
        if not importlib.util.find_spec(MODULES[name]):
            print(f"{name} is not installed", file=sys.stderr)
            continue
        cases = {(row["case"], row["device"]): row for row in rows if row["who"] == "ferry"}
        timed = [time_peer(name, row) for row in cases.values()]
        rows += filter(None, timed)
        with open(path, "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
    print_ratios(rows)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:] or list(MODULES))
