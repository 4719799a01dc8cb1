"""Settings for a process that converts, whichever runner started it."""

import ctypes
import gc
import os
import sys
from functools import cache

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
