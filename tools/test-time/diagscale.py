"""DiagScale on the official TabICL network, under PyTorch.

    python tools/test-time/diagscale.py fixture   writes packages/test-time/src/fixtures/diagscale.json

`step.ts` runs it as `time CHECKPOINT ROWS COLUMNS THREADS RECOMPUTE`: for each line of input, it takes one
training step and prints the milliseconds and its peak of memory in bytes.
"""

import json
import resource
import sys
import time
from pathlib import Path

import torch
from tabicl._model.layers import MultiheadAttention
from tabicl._model.tabicl import TabICL
from torch.nn import functional

PACKAGES = Path(__file__).parents[2] / "packages"
VIEWS = 2


class Scaled(torch.nn.Module):
    """Stands where the attention's own scaling of queries [..., H, T, d] did, and follows it."""

    def __init__(self, attention):
        super().__init__()
        self.inner = attention.ssmax_layer
        self.delta = torch.nn.Parameter(torch.zeros(attention.num_heads, attention.head_dim))

    def forward(self, queries, count):
        return (self.inner(queries, count) if self.inner else queries) * (1 + self.delta[:, None])


def load(path, recompute=False):
    """The frozen network in training mode, and each δ under the name of its block."""
    saved = torch.load(path)
    model = TabICL(**saved["config"] | {"recompute": recompute})
    model.load_state_dict(saved["state_dict"])
    model.requires_grad_(False)
    deltas = {}
    for name, module in list(model.named_modules()):
        if isinstance(module, MultiheadAttention):
            module.ssmax_layer = Scaled(module)
            deltas[name.removesuffix(".attn")] = module.ssmax_layer.delta
    return model.train(), deltas


def episode_loss(model, cells, targets, context, classes):
    outputs = model(cells[None], targets[None, :context])[0]
    if classes:
        return functional.cross_entropy(outputs[:, :classes], targets[context:].long())
    levels = torch.linspace(0, 1, outputs.shape[-1] + 2)[1:-1]
    residuals = targets[context:, None] - outputs
    return torch.maximum(levels * residuals, (levels - 1) * residuals).mean()


def listed(values):
    return [float(f"{value:.7g}") for value in values.flatten().tolist()]


def write_fixture():
    cases = []
    for kind, classes in [("regressor", 0), ("classifier", 3)]:
        model, deltas = load(PACKAGES / f"foundation/src/fixtures/tiny-{kind}.ckpt")
        torch.manual_seed(0)
        cells = torch.randn(18, 3).round(decimals=2)
        targets = (torch.arange(18.0) % classes) if classes else torch.randn(18).round(decimals=2)
        for delta in deltas.values():
            delta.data = (0.3 * torch.randn(delta.shape)).round(decimals=2)
        loss = episode_loss(model, cells, targets, 14, classes)
        loss.backward()
        sites = {
            name: {"delta": listed(delta), "slope": listed(delta.grad)} for name, delta in deltas.items()
        }
        inputs = {"classes": classes, "cells": listed(cells), "targets": listed(targets)}
        cases.append(inputs | {"loss": loss.item(), "sites": sites})
    text = json.dumps(cases, separators=(",", ":"))
    (PACKAGES / "test-time/src/fixtures/diagscale.json").write_text(text + "\n")


def serve_times(checkpoint, rows, columns, threads, recompute):
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    model, deltas = load(checkpoint, bool(recompute))
    optimizer = torch.optim.AdamW(deltas.values(), lr=3e-2, fused=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        for _ in range(VIEWS):
            loss = episode_loss(model, torch.randn(rows, columns), torch.randn(rows), rows * 4 // 5, 0)
            (loss / VIEWS).backward()
        torch.nn.utils.clip_grad_norm_(deltas.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print([1000 * (time.perf_counter() - start), peak], flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "fixture":
        write_fixture()
    else:
        serve_times(sys.argv[2], *map(int, sys.argv[3:]))
