"""How the numeric code is compiled, and the record arrays that it works on.

Kernels allocate nothing: Python hands them every array. That lets Numba drop its reference counting, which
makes them both faster to run and faster to compile.
"""

import itertools
import struct
import zlib
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from pickle import UnpicklingError
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one row of a record array; compiled code reads its fields as attributes
Records = NDArray[Any]
Floats = NDArray[np.float64]

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _QuickCache(FunctionCache):
    """Numba's own loads its whole compiler, and SciPy, before it reads code that is already compiled."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk if it can be."""

    @cache
    def dispatcher() -> Any:
        # Numba notices a change only in a kernel's own file, but it names the cached code after this.
        function.__qualname__ += f"_{zlib.crc32(repr(_ingredients(function, set())).encode()):08x}"
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
        with suppress(RuntimeError):  # no folder can be written
            compiled._cache = _QuickCache(function)
        return compiled

    @wraps(function)
    def call(*arguments: Any) -> Any:
        compiled = dispatcher()
        try:
            return compiled(*arguments)
        except (OSError, EOFError, UnpicklingError):  # its cache is damaged, or the disk is full
            with suppress(OSError):
                compiled.recompile()
            return compiled(*arguments)

    return cast(Function, call)


def _ingredients(value: Any, seen: set[Any]) -> Any:
    """All that gets compiled into a function: its code, and the helpers and constants that it names."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_ingredients(item, seen) for item in value.co_consts]
    if isinstance(value, FunctionType) and value not in seen:
        seen.add(value)
        named = [value.__globals__.get(name) for name in value.__code__.co_names]
        return [_ingredients(item, seen) for item in (value.__code__, value.__defaults__, *named)]
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, int | float | str | tuple):
        return value
    return getattr(value, "_fields", None)  # of a NamedTuple


def helper(function: Function) -> Function:
    """Let kernels call a function. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def copied(records: Records) -> Records:
    """NumPy's own copies records field by field, which takes ten times as long."""
    return np.frombuffer(bytearray(records.tobytes()), records.dtype)


class Layout:
    """A record of named floats: each field is given with how many it holds."""

    def __init__(self, **widths: int) -> None:
        self.dtype = np.dtype([(name, "f8", () if n == 1 else (n,)) for name, n in widths.items()])
        self._widths = widths
        self._starts = dict(zip(widths, itertools.accumulate(widths.values(), initial=0), strict=False))
        self._blank = array("d", bytes(self.dtype.itemsize))

    def pack(self, **values: Any) -> bytes:
        """One row, zero where no value is given. Joining bytes is far cheaper than joining record arrays."""
        row, starts, widths = self._blank[:], self._starts, self._widths
        for name, value in values.items():
            if widths[name] == 1:
                row[starts[name]] = value
            else:
                row[starts[name] : starts[name] + widths[name]] = array("d", value)
        return row.tobytes()

    def packer(self, *names: str) -> Callable[..., bytes]:
        """A quicker `pack`, which takes the floats of these fields one by one."""
        assert list(names) == [name for name in self._widths if name in names], "in the record's order"
        codes = [f"{width}d" if name in names else f"{8 * width}x" for name, width in self._widths.items()]
        return struct.Struct("".join(codes)).pack

    def join(self, rows: Iterable[bytes]) -> Records:
        return np.frombuffer(bytearray().join(rows), self.dtype)

    def zeros(self, count: int) -> Records:
        return np.zeros(count, self.dtype)
