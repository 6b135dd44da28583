"""Writes the fixtures of single updates and of whole training steps, from `torch.optim`.

Run: python tools/oracles/optimizers.py
"""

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


def write_training():
    """Twenty steps of an MLP with AdaQR, clipping, Muon and AdamW, on one batch, in float32."""
    options = {"lr": 0.003, "muonLr": 0.02, "weightDecay": 0.3}
    rows, cardinalities, width, quantiles, regularizer, clip_norm = 37, [3, 2], 19, 9, 0.3, 0.35
    numeric = torch.randn(rows, 3)
    codes = torch.stack([torch.randint(levels, (rows,)) for levels in cardinalities], dim=1)
    targets = 50 + 10 * (numeric[:, 0] * numeric[:, 1] + codes[:, 0] + 0.3 * torch.randn(rows))
    one_hots = [torch.nn.functional.one_hot(codes[:, i], levels) for i, levels in enumerate(cardinalities)]
    x = torch.cat([numeric, *one_hots], dim=1)
    y = ((targets - targets.mean()) / targets.std(correction=0))[:, None]

    sizes = {"layer0": (x.shape[1], width), "layer1": (width, width), "head": (width, quantiles + 1)}
    layers = {name: torch.nn.Linear(*size) for name, size in sizes.items()}
    first, second, head = layers.values()
    model = torch.nn.Sequential(first, torch.nn.ReLU(), second, torch.nn.ReLU(), head)
    optimizers = [
        make_muon([first.weight, second.weight], options),
        make_adamw([head.weight], options),
        make_adamw([layer.bias for layer in layers.values()], options, decayed=False),
    ]

    def weights():
        matrices = {f"{name}.weight": listed(layer.weight.T) for name, layer in layers.items()}
        return matrices | {f"{name}.bias": listed(layer.bias) for name, layer in layers.items()}

    start, norms = weights(), []
    levels, normal = torch.linspace(0.001, 0.999, quantiles), torch.distributions.Normal(0, 1)
    offset = 0.5 - model(x)[:, -1].mean().item()
    for _ in range(20):
        q, logit = model(x).split([quantiles, 1], dim=1)
        sigma = (logit + offset).abs() + 1e-5
        z = (q - y) / sigma
        distance = (q - y) * (2 * normal.cdf(z) - 1) + 2 * sigma * normal.log_prob(z).exp()
        loss = (distance - (2 * levels - 1) * q - regularizer * sigma / torch.pi**0.5).mean()
        model.zero_grad()
        loss.backward()
        norms.append(torch.nn.utils.clip_grad_norm_(model.parameters(), clip_norm).item())
        for optimizer in optimizers:
            step(optimizer, torch.float32)
    assert min(norms) < clip_norm < max(norms), f"Some steps should be clipped and some not: {norms}"

    fixture = {
        "backbone": {"layers": 2, "width": width, "dropout": 0},
        "objective": {"quantiles": quantiles, "regularizer": regularizer},
        "optimizer": options,
        "training": {"batchSize": rows, "clipNorm": clip_norm},
        "numeric": listed(numeric),
        "cardinalities": cardinalities,
        "categorical": codes.flatten().tolist(),
        "targets": listed(targets),
        "start": start,
        "end": weights(),
        "predictions": listed(model(x)[:, :-1].mean(dim=1) * targets.std(correction=0) + targets.mean()),
    }
    write("training/src/fixtures/twenty-steps.json", fixture)


if __name__ == "__main__":
    torch.manual_seed(0)
    write_updates()
    write_training()
