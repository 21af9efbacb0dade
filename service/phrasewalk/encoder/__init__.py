"""A masked language model, run with ONNX Runtime on the CPU."""

import os

# ONNX Runtime's official builds send usage events to Microsoft unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Part of the cache path of a converted model. Increment it when conversion.py's output changes.
FORMAT_VERSION = 2
