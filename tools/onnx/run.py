"""Checks an ONNX file against the standard, runs it on a JSON file of columns, and prints its outputs.

check.ts calls it as: python run.py MODEL.onnx INPUTS.json
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def main(graph: str, inputs: str) -> None:
    onnx.checker.check_model(graph, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    columns = json.loads(Path(inputs).read_text(encoding="utf-8"))
    # A null among doubles becomes NaN.
    feeds = {
        port.name: np.array(columns[port.name], object if port.type == "tensor(string)" else float)[:, None]
        for port in session.get_inputs()
    }
    outputs = zip(session.get_outputs(), session.run(None, feeds), strict=True)
    runtime = f"Python, ONNX Runtime {onnxruntime.__version__}"
    json.dump(
        {"runtime": runtime, "outputs": {port.name: rows.tolist() for port, rows in outputs}}, sys.stdout
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
