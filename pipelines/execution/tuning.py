"""Tuning of the interpreter and its memory, for the processes that run a build."""

import ctypes
import gc
import os
import sys
from functools import cache
from importlib import import_module

_GC_THRESHOLDS = 50_000, 20, 100
"""Items hold few cycles, so frequent searches for them are wasted."""
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_MALLOC = {_M_TRIM_THRESHOLD: 256 << 20, _M_TOP_PAD: 64 << 20, _M_MMAP_THRESHOLD: 64 << 20}
"""Lets glibc keep one frame's memory for the next, which the kernel would otherwise clear again.

`dask worker` tells it to keep none, and dense targets then take three times as long.
"""


@cache
def tune() -> None:
    gc.set_threshold(*_GC_THRESHOLDS)
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # Its idle threads spin.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _MALLOC.items():
            mallopt(option, value)


def preload(*modules: str) -> None:
    """Import large modules, in less time than `import` takes.

    CPython maps a block of memory whenever its stack outgrows the last, and unmaps it on the way
    back. Deep imports do that thousands of times, unless a large frame has made room for them.
    """

    def load() -> None:
        for module in modules:
            import_module(module)

    load.__code__ = load.__code__.replace(co_stacksize=1 << 16)
    load()
