"""The work of each benchmark family, in each peer's fastest ordinary form."""

from __future__ import annotations

import functools
import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
Job = tuple[Callable[[], object], float]  # a call, and the share of the case's work that it does

TYPES = {
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
    "i32": "int32",
    "i64": "int64",
    "u8": "uint8",
}
MOST_HOST_QUERIES = 1 << 19


@dataclass
class Case:
    """A line of cases.txt, at one size in one place."""

    name: str
    size: int
    on_gpu: bool

    def setting(self, key: str, otherwise: str = "") -> str:
        for word in self.name.split()[1:]:
            name, _, value = word.partition("=")
            if name == key:
                return value or name
        return otherwise

    def dtype(self, otherwise: str, key: str = "type") -> str:
        return TYPES[self.setting(key, otherwise)]


class Peer:
    """A library. Inputs are made with NumPy, or on a GPU with CuPy, and then handed to it."""

    def __init__(self, name: str, on_gpu: bool) -> None:
        self.name, self.on_gpu = name, on_gpu
        self.maker: Any = importlib.import_module("cupy") if on_gpu else np
        self.lib: Any = importlib.import_module({"PyTorch": "torch", "JAX": "jax.numpy"}.get(name, name.lower()))
        self.jax: Any = importlib.import_module("jax") if name == "JAX" else None
        if self.jax:
            self.jax.config.update("jax_enable_x64", True)

    def random(self, size: int, dtype: str = "float64") -> Array:
        parts = 2 if dtype.startswith("complex") else 1
        values = self.maker.random.random(size * parts)
        values = values.view("complex128") if parts == 2 else values * (100 if "int" in dtype else 1)
        return values.astype(dtype, copy=False)

    def take(self, array: Array) -> Array:
        if self.on_gpu:
            self.maker.cuda.Device().synchronize()
        return array if self.lib is self.maker else self.lib.from_dlpack(array)

    def job(self, function: Callable[..., Array], *arrays: Array, share: float = 1) -> Job:
        """A call that has finished when it returns."""
        taken = [self.take(array) for array in arrays]
        if self.jax:
            compiled = self.jax.jit(function)
            return (lambda: compiled(*taken).block_until_ready()), share
        if not self.on_gpu:
            return (lambda: function(*taken)), share
        wait = self.maker.cuda.Device().synchronize
        return (lambda: (function(*taken), wait())), share


def laid_out(peer: Peer, case: Case, dtype: str, is_output: bool = False) -> Array:
    """As ferry-perf lays it out: an output's rows have more padding, and it is misaligned differently."""
    row, step = int(case.setting("padded", "0")), int(case.setting("stride", "1"))
    if peer.jax:  # it has no views
        return peer.random(case.size, dtype)
    if row:
        pitch = row + 1 + is_output
        return peer.random(case.size // row * pitch, dtype).reshape(-1, pitch)[:, :row]
    offset = (3 if is_output and np.dtype(dtype).itemsize < 8 else 1) if case.setting("unaligned") else 0
    return peer.random(case.size * step + offset, dtype)[offset::step][: case.size]


def knots_and_queries(peer: Peer, case: Case) -> tuple[Array, Array, float]:
    xp = peer.maker
    queries = case.size if case.on_gpu or case.setting("sorted") else min(case.size, MOST_HOST_QUERIES)

    def warp(u: Array) -> Array:
        if case.setting("grid") == "clustered":
            cluster = xp.floor(u * 9.99999)
            u = cluster**2 + (u * 10 - cluster) * 1e-4
        return (xp.exp(40 * u - 20) if case.setting("grid") == "log" else u).astype(case.dtype("f64"))

    knots = xp.cumsum(1e-6 - xp.log1p(-peer.random(int(case.setting("knots", "1000")))))
    x = laid_out(peer, Case(case.name, queries, case.on_gpu), case.dtype("f64"))
    x[...] = warp(xp.arange(queries) / queries if case.setting("sorted") else peer.random(x.size)).reshape(x.shape)
    return warp((knots - knots[0]) / (knots[-1] - knots[0])), x, queries / case.size


def blend(lib: Any, x: Array, knots: Array, values: Array) -> Array:
    """Interpolation for a library that has none, or none of several columns."""
    right = lib.clip(lib.searchsorted(knots, x), 1, len(knots) - 1)
    weight = (x - knots[right - 1]) / (knots[right] - knots[right - 1])
    below = values[right - 1]
    return below + (weight[:, None] if values.ndim == 2 else weight) * (values[right] - below)


def interp(peer: Peer, case: Case) -> Job | None:
    knots, x, share = knots_and_queries(peer, case)
    function: Callable[..., Array] = functools.partial(blend, peer.lib)
    if hasattr(peer.lib, "interp"):
        function = functools.partial(peer.lib.interp, period=2) if case.setting("period") else peer.lib.interp
    return peer.job(function, x, knots, peer.random(len(knots), case.dtype("f64")), share=share)


def table(peer: Peer, case: Case) -> Job | None:
    knots, x, share = knots_and_queries(peer, case)
    values = peer.random(len(knots) * int(case.setting("columns", "1")), case.dtype("f64")).reshape(len(knots), -1)
    if peer.name == "CuPy":  # column by column is its faster way
        return peer.job(lambda x, k, v: [peer.lib.interp(x, k, column) for column in v], x, knots, values.T.copy())
    return peer.job(lambda *arrays: blend(peer.lib, *arrays), x, knots, values, share=share)


def searchsorted(peer: Peer, case: Case) -> Job | None:
    knots, x, share = knots_and_queries(peer, case)
    return peer.job(peer.lib.searchsorted, knots, x, share=share)


def spacing(peer: Peer, case: Case) -> Job | None:
    x = laid_out(peer, case, case.dtype("f64"))
    if peer.name == "NumPy":
        return peer.job(np.spacing, x, laid_out(peer, case, x.dtype.name, is_output=True))
    if peer.jax:
        return peer.job(peer.lib.spacing, x)
    return peer.job(lambda x, far: peer.lib.nextafter(x, far) - x, x, peer.maker.full(1, math.inf, x.dtype))


def scale(peer: Peer, case: Case) -> Job | None:
    z, lib = laid_out(peer, case, case.dtype("c64")), peer.lib
    if case.setting("real"):
        return peer.job(lambda z: z.real / 1.0001, z)
    if peer.jax:
        return peer.job(lambda z: lib.conj(z / 1.0001), z)
    conjugate = getattr(lib, "conj_physical", lib.conj)
    out = laid_out(peer, case, z.dtype.name, is_output=True)
    return peer.job(lambda z, out: conjugate(lib.divide(z, 1.0001, out=out), out=out), z, out)


def copy_shape(case: Case) -> list[int]:
    sides = case.setting("shape").split("x")
    fixed = math.prod(int(side) for side in sides if side != "*")
    free = round((case.size / fixed) ** (1 / max(sides.count("*"), 1)))
    return [free if side == "*" else int(side) for side in sides]


def copy(peer: Peer, case: Case) -> Job | None:
    source, to = laid_out(peer, case, case.dtype("f32")), case.dtype(case.setting("type", "f32"), "to")
    if case.setting("axes"):
        shape = copy_shape(case)
        source = peer.random(math.prod(shape), case.dtype("f32")).reshape(shape)
    axes = [int(digit) for digit in case.setting("axes")] or list(range(source.ndim))
    if peer.jax:
        return peer.job(lambda a: a.transpose(axes).astype(to) + 0, source)
    source = source.transpose(axes)
    out = peer.maker.empty(source.shape, to) if case.setting("axes") else laid_out(peer, case, to, is_output=True)
    if peer.name == "PyTorch":
        return peer.job(peer.lib.Tensor.copy_, out, source)
    return peer.job(peer.lib.copyto, out, source)


def transfer(peer: Peer, case: Case) -> Job | None:
    if peer.name != "PyTorch":
        return None
    far = laid_out(peer, case, case.dtype("f32"))
    near = peer.lib.from_numpy(np.ones(far.shape, far.dtype))
    return peer.job((lambda far: far.copy_(near)) if case.setting("up") else near.copy_, far)


def ragged(peer: Peer, case: Case) -> Job | None:
    xp, lib, item = peer.maker, peer.lib, int(case.setting("item", "1"))
    width = case.size // item // 4 if case.setting("rows") == "huge" else int(case.setting("width", "64"))
    rows = case.size // item // width
    lengths = (peer.random(rows) * (width + 1)).astype("int64")
    lengths *= peer.random(rows) < (0.01 if case.setting("rows") == "empty" else 1)
    splits = xp.concatenate([xp.zeros(1, "int64"), xp.cumsum(lengths)])
    count = int(splits[-1])
    values = peer.random(count * item, case.dtype("f32")).reshape(count, item)
    if peer.name == "PyTorch" and case.setting("back"):
        dense = peer.random(case.size, case.dtype("f32")).reshape(rows, width, item)
        if case.on_gpu:
            return peer.job(lambda d, s: lib.ops.aten._padded_dense_to_jagged_forward(d, [s], count), dense, splits)
        return peer.job(lambda d, n: d[lib.arange(width) < n[:, None]], dense, lengths)
    if peer.name == "PyTorch" and case.dtype("f32").startswith("float"):
        return peer.job(lambda v, s: lib.ops.aten._jagged_to_padded_dense_forward(v, [s], [width], -1), values, splits)
    if peer.name not in ("JAX", "NumPy") or case.setting("back"):
        return None

    def gather(values: Array, splits: Array) -> Array:
        index = splits[:-1, None] + lib.arange(width)
        index, ends = (index.T, splits[1:]) if case.setting("transposed") else (index, splits[1:, None])
        return lib.where((index < ends)[..., None], lib.take(values, index, axis=0, mode="clip"), 1)

    return peer.job(gather, values, splits)


def scan(peer: Peer, case: Case) -> Job | None:
    return peer.job(lambda lengths: peer.lib.cumsum(lengths, 0), peer.random(case.size, "int64"))


FAMILIES = {f.__name__: f for f in (interp, table, searchsorted, spacing, scale, copy, transfer, ragged, scan)}
