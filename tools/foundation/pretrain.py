"""Pretrains a tiny TabICL for the tests, with the official network and a small prior of random functions.

    python tools/foundation/pretrain.py regressor packages/foundation/src/fixtures/tiny-regressor.ckpt

The result learns in context on easy tables. It is no substitute for the published checkpoints.
"""

import argparse
import time

import torch
from tabicl._model.tabicl import TabICL
from torch.nn import functional

TABLES = 8
QUANTILES = 39


def standardise(values):
    return (values - values.mean(1, keepdim=True)) / (values.std(1, keepdim=True) + 1e-6)


def draw_features(rows, columns):
    """[tables, rows, columns]: correlated columns that are normal, uniform, skewed or discrete."""
    mixing = torch.eye(columns) + torch.rand(TABLES, 1, 1) ** 2 * torch.randn(TABLES, columns, columns) / 2
    normal = standardise(torch.randn(TABLES, rows, columns) @ mixing)
    uniform = torch.erf(normal / 2**0.5)
    discrete = ((uniform + 1) / 2 * torch.randint(2, 6, (TABLES, 1, columns))).floor()
    shapes = torch.stack([normal, uniform, (normal * 0.6).exp(), discrete], -1)
    choice = torch.randint(4, (TABLES, 1, columns, 1)).expand(-1, rows, -1, -1)
    return standardise(shapes.gather(-1, choice).squeeze(-1))


def draw_signal(features, outputs):
    """[tables, rows, outputs]: a blend of a linear and a bent function of some columns, with noise."""
    _, rows, columns = features.shape
    used = features * torch.rand(TABLES, 1, columns) ** 2
    used = used / used.std((1, 2), keepdim=True).clamp(min=1e-3) / columns**0.5
    inner = used @ torch.randn(TABLES, columns, 6) * (0.5 + torch.rand(TABLES, 1, 1))
    inner = inner + torch.randn(TABLES, 1, 6) / 2
    bent = torch.cat([inner[..., :2].tanh(), inner[..., 2:4].abs(), (1.5 * inner[..., 4:]).sin()], -1)
    share = torch.rand(TABLES, 1, 1)
    signal = standardise(
        share * standardise(bent @ torch.randn(TABLES, 6, outputs))
        + (1 - share) * standardise(used @ torch.randn(TABLES, columns, outputs))
    )
    spread = 0.8 * torch.rand(TABLES, 1, 1) ** 2 * (inner[..., :1].tanh() * torch.rand(TABLES, 1, 1)).exp()
    return signal + spread * torch.randn(TABLES, rows, outputs)


def draw_classes(features, classes):
    """[tables, rows]: the largest of several signals, or one signal cut at random, under shuffled names."""
    signal = draw_signal(features, classes)
    cuts = (signal[..., :1] > 0.7 * torch.randn(TABLES, 1, classes - 1)).sum(-1)
    labels = torch.where(torch.rand(TABLES, 1) < 0.6, signal.argmax(-1), cuts)
    return torch.rand(TABLES, classes).argsort(-1).gather(1, labels)


def loss_of_batch(model, progress):
    # Narrow tables come first: attention finds its use on them much sooner.
    columns = int(torch.randint(1, 3 + int(7 * min(1, 3 * progress)), ()))
    context = int(20 * 12 ** torch.rand(()))
    features = draw_features(context + 40, columns)
    if model.max_classes == 0:
        targets = standardise(draw_signal(features, 1))
        residual = targets[:, context:] - model(features, targets[:, :context, 0])
        levels = torch.arange(1, QUANTILES + 1) / (QUANTILES + 1)
        return (levels * residual + (-residual).relu()).mean()
    classes = 2 + int(9 * torch.rand(()) ** 2)
    labels = draw_classes(features, classes)
    logits = model(features, labels[:, :context].float())[..., :classes]
    return functional.cross_entropy(logits.flatten(0, 1), labels[:, context:].flatten())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["regressor", "classifier"])
    parser.add_argument("out")
    parser.add_argument("--steps", type=int, default=3500)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)

    regression = arguments.kind == "regressor"
    config = {
        "max_classes": 0 if regression else 10,
        "num_quantiles": QUANTILES,
        "embed_dim": 24,
        "col_num_blocks": 1,
        "col_nhead": 2,
        "col_num_inds": 8,
        "row_num_blocks": 1,
        "row_nhead": 2,
        "row_num_cls": 2,
        "row_rope_interleaved": False,
        "icl_num_blocks": 3,
        "icl_nhead": 3,
        "bias_free_ln": regression,
        "zero_init": False,
    }
    model = TabICL(**config).train()
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    matrices = [weight for weight in trained if weight.ndim == 2 and min(weight.shape) >= 16]
    others = [weight for weight in trained if weight.ndim != 2 or min(weight.shape) < 16]
    rate = 3e-3
    optimizers = [
        torch.optim.Muon(matrices, lr=rate, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=rate, weight_decay=0, fused=True),
    ]

    recent = []
    for step in range(arguments.steps):
        progress = step / arguments.steps
        loss = loss_of_batch(model, progress)
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1, foreach=True)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1, (1 - progress) / 0.6)
            optimizer.step()
        recent.append(loss.item())
        if len(recent) == 250:
            print(f"step {step + 1}: loss {sum(recent) / 250:.4f}, {time.process_time():.0f} s", flush=True)
            recent = []

    # Half precision keeps the fixture small; the official loader widens it, as ours does.
    state = {name: value.half() for name, value in model.state_dict().items()}
    torch.save({"config": config, "state_dict": state}, arguments.out)


if __name__ == "__main__":
    main()
