"""The official side of benchmark.ts: for each line of input, prints the milliseconds of one prediction."""

import sys
import time

import numpy as np
import torch
from tabicl import TabICLRegressor

checkpoint = sys.argv[1]
rows, columns, queries, threads = map(int, sys.argv[2:])
torch.set_num_threads(threads)
table = np.random.default_rng(0).normal(size=(rows + queries, columns + 1))
estimator = TabICLRegressor(n_estimators=1, model_path=checkpoint, allow_auto_download=False, device="cpu")

# A small prediction first, so that PyTorch's one-time setup is not counted.
estimator.fit(table[:200, 1:], table[:200, 0]).predict(table[rows:, 1:])
estimator.fit(table[:rows, 1:], table[:rows, 0])
for _ in sys.stdin:
    start = time.perf_counter()
    estimator.predict(table[rows:, 1:])
    print(1000 * (time.perf_counter() - start), flush=True)
