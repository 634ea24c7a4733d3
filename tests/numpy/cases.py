"""Writes calls and NumPy's answers to a file, for replay.c. Usage: cases.py FILE

A case is a line with the kernel's name and its number of inputs, and then arrays: the answer, the options as doubles,
and the inputs. An array is a line with its ferry_dtype and length, and then its bytes. Wherever an answer is not simply
NumPy's, the manual says that Ferry departs from it.
"""

import itertools
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FERRY_DTYPES = {"float16": 0, "float32": 2, "float64": 3, "complex64": 4, "complex128": 5, "int32": 8, "int64": 9}
REALS = ["float16", "float32", "float64"]
COMPLEXES = ["complex64", "complex128"]
INTEGERS = ["int32", "int64"]
CONJUGATE, MULTIPLY = 1, 2
ENOUGH_FOR_A_DEVICE_INDEX = 1_500_000

rng = np.random.default_rng(1)


class Case(NamedTuple):
    kernel: str
    answer: Array
    options: list[float]
    inputs: list[Array]


def any_bits(dtype: str, count: int) -> Array:
    return np.frombuffer(rng.bytes(count * np.dtype(dtype).itemsize), dtype)


def specials(dtype: str) -> Array:
    if dtype in INTEGERS:
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        return np.array([low, low + 1, -1, 0, 1, high - 1, high], dtype)
    limits = np.finfo(dtype)
    sizes = np.array([0, limits.smallest_subnormal, limits.tiny, 1, limits.max, np.inf, np.nan], dtype)
    return np.concatenate([sizes, -sizes])


def numbers(dtype: str, count: int, wild: float = 0.4) -> Array:
    """Ordinary numbers, but for a share of special values and arbitrary bits."""
    if dtype in COMPLEXES:
        return numbers(np.finfo(dtype).dtype.name, 2 * count, wild).view(dtype)
    strange = np.where(rng.random(count) < 0.5, rng.choice(specials(dtype), count), any_bits(dtype, count))
    return np.where(rng.random(count) < wild, strange, rng.normal(0, 100, count).astype(dtype))


def queries(dtype: str, knots: Array, count: int) -> Array:
    on = rng.choice(knots, count).astype(dtype)
    step = rng.choice([-1, 1], count).astype(dtype)
    beside = on + step if dtype in INTEGERS else np.nextafter(on, step * np.inf)
    between = (on / 2 + np.roll(on, 1) / 2).astype(dtype)
    return np.choose(rng.integers(4, size=count), [on, beside, between, numbers(dtype, count)])


def overflows(x: Array, xp: Array, fp: Array) -> Array:
    """Whether each query lies in a segment with finite ends whose run or slope is not finite."""
    run, wide = np.diff(xp.astype(float)), fp.astype(complex)
    bad = np.zeros(len(xp) + 1, bool)
    for part in wide.real, wide.imag:
        finite = np.isfinite(xp) & np.isfinite(part)
        slope = np.diff(part) * (1 / run) if np.iscomplexobj(fp) else np.diff(part) / run
        bad[1:-1] |= finite[:-1] & finite[1:] & ~(np.isfinite(run) & np.isfinite(slope))
    return bad[np.searchsorted(xp.astype(float), x, "right")]


def interp_case(types: tuple[str, ...], knots: int, count: int) -> Case:
    out_type, fp_type, x_type, xp_type = types
    xp = np.sort(np.nan_to_num(numbers(xp_type, knots, rng.choice([0, 0.4])), posinf=np.inf, neginf=-np.inf))
    fp = numbers(fp_type, knots, rng.choice([0, 0.5]))
    x = queries(x_type, xp, count)
    x = x[~overflows(x, xp, fp)]
    edges = numbers(fp_type, 2)
    left, right = (edge.item() if rng.random() < 0.5 else None for edge in edges)
    answer = np.interp(x, xp, fp, left, right)
    if knots == 1:
        answer[np.isnan(x)] = np.nan
    if xp[0] < xp[-1] and rng.random() < 0.25:
        xp, fp = xp[::-1], fp[::-1]
    options = [0, left is not None, edges[0].real, edges[0].imag, right is not None, edges[1].real, edges[1].imag]
    return Case("interp", answer.astype(out_type), options, [x, xp, fp])


def periodic_case(types: tuple[str, ...], knots: int, count: int) -> Case:
    out_type, fp_type, x_type, xp_type = types
    period = float(rng.choice([360, -360, 2 * np.pi, 0.1]))
    xp = numbers(xp_type, knots, 0)
    # NumPy's sort is not stable, so it does not say which of two knots that coincide is last.
    xp = rng.permutation(xp[np.unique(xp.astype(float) % abs(period), return_index=True)[1]])
    fp = numbers(fp_type, len(xp), 0)
    x = queries(x_type, xp, count)
    return Case("interp", np.interp(x, xp, fp, period=period).astype(out_type), [period] + [0] * 6, [x, xp, fp])


def interp_cases() -> Iterator[Case]:
    for values in REALS, COMPLEXES:
        for types in itertools.product(values, values, REALS, REALS):
            yield interp_case(types, int(2 ** rng.uniform(0, 13)), int(2 ** rng.uniform(6, 13)))
            yield periodic_case(types, int(2 ** rng.uniform(0, 8)), int(2 ** rng.uniform(6, 11)))
    for value_type, knots, count in itertools.product(["float64", "complex128"], range(1, 7), [100, 1000] * 8):
        yield interp_case((value_type, value_type, "float64", "float64"), knots, count)
    yield interp_case(("float32",) * 4, 9000, ENOUGH_FOR_A_DEVICE_INDEX)


def search_case(x_type: str, knot_type: str, knots: int, count: int) -> Case:
    table = np.sort(numbers(knot_type, knots, rng.choice([0, 0.4])))
    x, side = queries(x_type, table, count), int(rng.integers(2))
    answer = np.searchsorted(table, x, "right" if side else "left")
    return Case("searchsorted", answer.astype(rng.choice(INTEGERS)), [side], [x, table])


def search_cases() -> Iterator[Case]:
    keys = REALS[1:] + INTEGERS
    for x_type, knot_type, knots, count in itertools.product(keys, keys, [1, 30, 5000], [100, 10000]):
        yield search_case(x_type, knot_type, knots, count)
    yield search_case("float32", "float32", 9000, ENOUGH_FOR_A_DEVICE_INDEX)


def reals(dtype: str) -> Array:
    """Every f16; or many wider numbers, among them each power of two and its neighbours."""
    if dtype == "float16":
        return np.arange(1 << 16, dtype="uint16").view(dtype)
    powers = np.ldexp(1.0, np.arange(-1074, 1024)).astype(dtype)
    edges = np.concatenate([powers, np.nextafter(powers, -np.inf), np.nextafter(powers, np.inf)])
    return np.concatenate([specials(dtype), edges, -edges, numbers(dtype, 20000, 0.9)])


def spacing_cases() -> Iterator[Case]:
    for dtype in REALS:
        x = reals(dtype)
        yield Case("spacing", np.spacing(x) if dtype == "float16" else np.copysign(np.spacing(x), x), [], [x])
        pairs = np.meshgrid(specials(dtype), specials(dtype))
        for start, toward in (x, rng.permutation(x)), (pairs[0].ravel(), pairs[1].ravel()):
            # From one zero to the other, C gives the second, and NumPy's f16 may give the first.
            yield Case("nextafter", np.where(start == toward, toward, np.nextafter(start, toward)), [], [start, toward])


def scale_cases() -> Iterator[Case]:
    for dtype, scale, flags in itertools.product(REALS + COMPLEXES, [49, -0.1, 1024, 1e-40, 3e38], range(4)):
        data = numbers(dtype, 1500)
        parts = data.view(data.real.dtype)
        arithmetic = np.promote_types(parts.dtype, "float32").type
        operation = np.multiply if flags & MULTIPLY else np.divide
        answer = operation(parts.astype(arithmetic), arithmetic(scale)).astype(parts.dtype).view(dtype)
        yield Case("fft_scale", answer.conj() if flags & CONJUGATE else answer, [scale, flags], [data])
        if dtype in COMPLEXES:
            yield Case("fft_scale", answer.real, [scale, flags], [data])


def with_ties(dtype: str, narrower: str) -> Array:
    """Adds the points halfway between numbers of another type, and their neighbours."""
    low = reals(narrower)
    ties = (low.astype(float) / 2 + np.nextafter(low, np.inf).astype(float) / 2).astype(dtype)
    return np.concatenate([reals(dtype), ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])


def cast_cases() -> Iterator[Case]:
    sources = [(with_ties(source, target), target) for source, target in itertools.permutations(REALS, 2)]
    sources += [(numbers(source, 10000), target) for source, target in itertools.permutations(COMPLEXES)]
    sources += [(numbers("int32", 10000).astype(source), target) for source, target in itertools.permutations(INTEGERS)]
    for data, target in sources:
        yield Case("copy", data.astype(target), [], [data])


def main(path: str) -> None:
    with open(path, "wb") as file, np.errstate(all="ignore"):
        for case in itertools.chain(interp_cases(), search_cases(), spacing_cases(), scale_cases(), cast_cases()):
            file.write(f"{case.kernel} {len(case.inputs)}\n".encode())
            for array in case.answer, np.array(case.options, float), *case.inputs:
                file.write(f"{FERRY_DTYPES[array.dtype.name]} {len(array)}\n".encode() + array.tobytes())
        file.write(b"end 0\n")


if __name__ == "__main__":
    main(sys.argv[1])
