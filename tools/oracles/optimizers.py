"""Writes the optimizers' fixtures from `torch.optim`. Run: python tools/oracles/optimizers.py"""

import json
from pathlib import Path
from unittest import mock

import torch

PACKAGES = Path(__file__).parents[2] / "packages"


def listed(tensor):
    return [float(f"{value:.9g}") for value in tensor.flatten().tolist()]


def write(path, fixture):
    (PACKAGES / path).write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


def step(optimizer, dtype):
    """PyTorch's Muon orthogonalises in bfloat16, which would hide small errors."""
    with mock.patch("torch.bfloat16", dtype):
        optimizer.step()


def make_muon(parameters, options):
    return torch.optim.Muon(parameters, lr=options["muonLr"], weight_decay=options["weightDecay"])


def make_adamw(parameters, options, decayed=True):
    return torch.optim.AdamW(parameters, lr=options["lr"], weight_decay=options["weightDecay"] * decayed)


def write_updates():
    """Five steps on given gradients, in float64."""
    options = {"lr": 0.01, "muonLr": 0.05, "weightDecay": 0.3}

    def case(name, role, inputs, outputs):
        weight = torch.randn(outputs, inputs).double().requires_grad_()
        # The last gradients are small enough for epsilon to matter.
        gradients = torch.randn(5, outputs, inputs).double()
        gradients[:, -1, -1] *= 1e-8
        start = listed(weight.T)
        orthogonal = name == "muon" and role == "hidden"
        optimizer = (
            make_muon([weight], options) if orthogonal else make_adamw([weight], options, role != "bias")
        )
        for gradient in gradients:
            weight.grad = gradient.clone()
            step(optimizer, torch.float64)
        return {
            "optimizer": name,
            "tags": {"shape": [inputs, outputs], "role": role},
            "start": start,
            "gradients": [listed(gradient.T) for gradient in gradients],
            "end": listed(weight.T),
        }

    cases = [case(name, role, 3, 5) for name in ("adamw", "muon") for role in ("hidden", "weight", "bias")]
    cases += [case("muon", "hidden", 5, 3), case("muon", "hidden", 4, 4), case("muon", "hidden", 1, 4)]
    write("optimizers/src/fixtures/updates.json", {"options": options, "cases": cases})


if __name__ == "__main__":
    torch.manual_seed(0)
    write_updates()
