import subprocess
import sys

import pytest

PROGRAM = """
import gc, signal
import numpy as np
from textlapse.extract.runtime import small_network
import openvino as ov, openvino.opset13 as ops, pathlib, sys

entry = ops.parameter([1], np.float32)
path = pathlib.Path(sys.argv[1])
ov.save_model(ov.Model([ops.add(entry, np.float32([1]))], [entry]), path, compress_to_fp16=False)
networks = [small_network(path.read_text(), np.fromfile(path.with_suffix(".bin"), np.uint8)) for _ in "ab"]
print([network(np.float32([2]))[0].item() for network in networks])
while networks:
    del networks[0]
    gc.collect()
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("stopped")
"""


def test_ctrl_c_is_heard_after_networks_were_freed_in_the_order_made(tmp_path):
    command = [sys.executable, "-c", PROGRAM, tmp_path / "add.xml"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "[3.0, 3.0]\nstopped\n"


@pytest.mark.parametrize(("machine", "size"), [("aarch64", 2**64 - 1), ("arm64", 2**64 - 1), ("AMD64", 128)])
def test_each_cpu_gets_the_group_size_that_its_8_bit_kernels_need(python, machine, size):
    code = """
import platform, sys, numpy as np, openvino as ov, openvino.opset13 as ops
platform.machine = lambda: sys.argv[1]
from textlapse.extract import runtime
entry, key = ops.parameter([1], np.float32), "DYNAMIC_QUANTIZATION_GROUP_SIZE"
model = ov.Model([ops.relu(entry)], [entry])
print(runtime._CORE.compile_model(model, "CPU", {key: str(runtime._GROUP_SIZE)}).get_property(key))
"""
    assert int(python(code, machine).stdout) == size
