import os
import platform
import subprocess
import sys

import pytest

FRAMES = """
import resource, sys, threading
from pipelines.execution.tuning import tune

def frames():
    if sys.argv[1] == "tuned":
        tune()
    for number in range(4):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        arrays = [b"x" * (4 << 20) for _ in range(8)]
        del arrays
    print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)

threading.Thread(target=frames).start()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="It sets glibc's options")
def test_a_dask_worker_reuses_its_memory_from_frame_to_frame():
    def page_faults(how):
        as_dask_starts_it = os.environ | {"MALLOC_TRIM_THRESHOLD_": "65536"}
        command = [sys.executable, "-c", FRAMES, how]
        return int(subprocess.check_output(command, env=as_dask_starts_it))

    assert page_faults("tuned") < 8 <= page_faults("as it is")
