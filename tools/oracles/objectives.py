"""Writes the fixtures that hold every objective to PyTorch: python tools/oracles/objectives.py

Each loss is written here as its authors state it, for one member, and differentiated by autograd in
float64. None uses the closed-form gradients, the symmetric Sinkhorn or the cached decoding of the
TypeScript.
"""

import json
import math
from decimal import Decimal
from pathlib import Path

import torch
from sklearn.metrics import mean_tweedie_deviance
from torch import nn
from torch.distributions import Categorical, MixtureSameFamily, Normal
from torch.nn import functional

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)

PACKAGES = Path(__file__).parents[2] / "packages"
MEMBERS, ROWS, FEATURES = 2, 5, 3
STANDARD = Normal(0.0, 1.0)


def draw(*shape):
    return torch.randn(shape).round(decimals=2)


TRAINING = draw(30)
# The last target lies outside every support.
TARGET = torch.cat([draw(MEMBERS, ROWS - 1), torch.tensor([[9.0], [-9.0]])], 1)
HIDDEN = draw(MEMBERS, ROWS, FEATURES)


def flat(values):
    return [float(f"{value:.8g}") for value in values.flatten().tolist()]


def edges(bins, trim=0.005):
    low, high = TRAINING.quantile(trim), TRAINING.quantile(1 - trim)
    return torch.linspace(2 * low - high, 2 * high - low, bins + 1)


def centres(bins, trim=0.005):
    return edges(bins, trim).unfold(0, 2, 1).mean(1)


# Each loss maps (output [B, O], target [B], features [B, D], parameters) to (loss, prediction [B]).


def pointwise(function, **options):
    return lambda o, y, h, p: (function(o[:, 0], y, **options), o[:, 0])


def binned(label):
    return lambda o, y, h, p: (functional.cross_entropy(o, label(y[:, None])), o.softmax(1) @ centres(6))


def histogram_label(y):
    cumulative = Normal(y.clamp(edges(6)[0], edges(6)[-1]), 1.5).cdf(edges(6))
    return cumulative.diff() / (cumulative[:, -1:] - cumulative[:, :1])


def softmax_mse(o, y, h, p):
    prediction = o.softmax(1) @ centres(6, 0)
    return functional.mse_loss(prediction, y), prediction


def joint(o, y, h, p):
    log_label = (y[:, None] * p["slopes"] + p["offsets"]).log_softmax(1)
    prediction = o.softmax(1) @ p["centres"]
    auto = functional.mse_loss(log_label.exp() @ p["centres"], y)
    auto = auto + 0.2 * (o.softmax(1) * log_label).sum(1).mean()
    kl = functional.kl_div(o.log_softmax(1), log_label, reduction="batchmean", log_target=True)
    return 0.3 * auto + 0.4 * kl + functional.mse_loss(prediction, y), prediction


def pinball(o, y, h, p):
    levels, residual = torch.linspace(0.001, 0.999, 5), y[:, None] - o
    return torch.maximum(levels * residual, (levels - 1) * residual).sum(1).mean(), o.mean(1)


def poisson(o, y, h, p):
    return functional.poisson_nll_loss(o[:, 0], y), o[:, 0].exp()


def tweedie(o, y, h, p):
    """Half of scikit-learn's deviance, less its term in y alone. That is checked here."""
    mu = o[:, 0].exp()
    loss = (mu**0.7 / 0.7 + y * mu**-0.3 / 0.3).mean()
    deviance = 2 * (loss.item() - (y**0.7).mean().item() / (0.3 * 0.7))
    assert math.isclose(deviance, mean_tweedie_deviance(y, mu.detach(), power=1.3))
    return loss, mu


def gaussian(beta):
    def loss(o, y, h, p):
        variance = o[:, 1].exp()
        weights = variance.detach() ** beta
        rows = functional.gaussian_nll_loss(o[:, 0], y, variance, reduction="none")
        return (weights * rows).sum() / weights.sum(), o[:, 0]

    return loss


def mixture(o, y, h, p):
    logits, means, log_deviations = o.chunk(3, 1)
    density = MixtureSameFamily(Categorical(logits=logits), Normal(means, log_deviations.exp()))
    return -density.log_prob(y).mean() - math.log(2 * math.pi) / 2, density.mean


def gar(function, alpha):
    def loss(o, y, h, p):
        f = o[:, 0]
        u, v = ((x - x.mean()) / x.std() for x in (f, y))
        terms = torch.stack([function(f, y), (f - y).var(correction=0) / 2, functional.mse_loss(u, v) / 2])
        return alpha * ((terms + 1e-7) ** (1 / alpha)).mean().log(), f

    return loss


def distances(points):
    return torch.cdist(points, points, compute_mode="donot_use_mm_for_euclid_dist")


def ordinal_entropy(o, y, h, p):
    spread = (functional.pdist(functional.normalize(h)) * functional.pdist(y[:, None])).mean()
    return functional.mse_loss(o[:, 0], y) - 0.5 * spread, o[:, 0]


def transport(costs, gamma):
    kernel = -(costs + 1e4 * torch.eye(ROWS)) / gamma
    u = torch.zeros(ROWS, 1)
    for _ in range(400):
        v = -math.log(ROWS) - (kernel + u).logsumexp(0, keepdim=True)
        u = -math.log(ROWS) - (kernel + v).logsumexp(1, keepdim=True)
    return (costs * (kernel + u + v).exp()).sum()


def rot_reg(o, y, h, p):
    gap = transport(distances(y[:, None]), 0.5) - transport(distances(functional.normalize(h)), 0.5)
    return functional.mse_loss(o.mean(1), y) + 2 * gap.abs(), o.mean(1)


def folded_mean(centre, scale):
    """E|N(centre, scale²)|"""
    z = centre / scale
    return centre * (2 * STANDARD.cdf(z) - 1) + 2 * scale * STANDARD.log_prob(z).exp()


def adaqr(r=0.0, gamma=0.0, sigma=None):
    def loss(o, y, h, p):
        q, levels = o[:, :5], torch.linspace(0.001, 0.999, 5)
        scale = torch.full((ROWS,), sigma) if sigma else (o[:, 5] + p["offset"]).abs() + 1e-5
        rows = (folded_mean(q - y[:, None], scale[:, None]) - (2 * levels - 1) * q).mean(1)
        rows = rows - r * scale / math.sqrt(math.pi)
        if gamma:
            spread = q.std(1, correction=0) / STANDARD.icdf(levels).square().mean().sqrt()
            for s in (math.sqrt(1 - r**2) * spread, math.sqrt(1 - r**2) * scale / r):
                rows = rows + gamma / 2 * (folded_mean(y - q.mean(1).detach(), s) - s / math.sqrt(math.pi))
        return rows.mean(), q.mean(1)

    return loss


def case(name, options, outputs, loss, parameters=None, target=TARGET):
    """The mean of the members' losses, with its gradients."""
    leaves = {"output": draw(MEMBERS, ROWS, outputs), "features": HIDDEN, **(parameters or {})}
    leaves = {key: value.clone().requires_grad_() for key, value in leaves.items()}
    members = [{key: value[k] for key, value in leaves.items()} for k in range(MEMBERS)]
    results = [loss(p["output"], y, p["features"], p) for p, y in zip(members, target, strict=True)]
    losses, predictions = (torch.stack(part) for part in zip(*results, strict=True))
    losses.mean().backward()
    return {
        "name": name,
        "options": options,
        "target": flat(target),
        "values": {key: flat(value) for key, value in leaves.items()},
        "losses": flat(losses),
        "predictions": flat(predictions),
        "gradients": {key: flat(value.grad) for key, value in leaves.items() if value.grad is not None},
    }


# Our name for each of a block's layers, and PyTorch's.
BLOCK = {"mix": "self_attn.out_proj", "up": "linear1", "down": "linear2"}
NORMS = {"attentionNorm": "norm1", "outputNorm": "norm2"}
WIDTH = 4


def decoder_case(name, options, target, size, spell, allowed, read):
    """`allowed(position)` is a range of tokens. The prediction is greedy."""
    length = len(spell(0.0))
    linear = {"projection": (FEATURES, WIDTH), "logits": (WIDTH, size)}
    shapes = {"tokens.weight": (size, WIDTH), "positions": (length, WIDTH)}
    for i in range(options["layers"]):
        linear |= {f"{i}.qkv": (WIDTH, 3 * WIDTH)} | {f"{i}.{part}": (WIDTH, WIDTH) for part in BLOCK}
        shapes |= {f"{i}.{norm}.{part}": (WIDTH,) for norm in NORMS for part in ("gain", "bias")}
    for key, shape in linear.items():
        shapes |= {f"{key}.weight": shape, f"{key}.bias": shape[1:]}
    block = nn.TransformerEncoderLayer(WIDTH, 2, WIDTH, dropout=0, batch_first=True)

    def logits(h, tokens, p):
        first = h @ p["projection.weight"] + p["projection.bias"]
        x = torch.cat([first[:, None], p["tokens.weight"][tokens]], 1) + p["positions"][: tokens.size(1) + 1]
        mask = nn.Transformer.generate_square_subsequent_mask(x.size(1))
        for i in range(options["layers"]):
            state = {"self_attn.in_proj_weight": p[f"{i}.qkv.weight"].T}
            state["self_attn.in_proj_bias"] = p[f"{i}.qkv.bias"]
            for ours, theirs in (BLOCK | NORMS).items():
                state[f"{theirs}.weight"] = (
                    p[f"{i}.{ours}.gain"] if ours in NORMS else p[f"{i}.{ours}.weight"].T
                )
                state[f"{theirs}.bias"] = p[f"{i}.{ours}.bias"]
            x = torch.func.functional_call(block, state, (x, mask), strict=True)
        return x @ p["logits.weight"] + p["logits.bias"]

    def loss(o, y, h, p):
        tokens = torch.tensor([spell(value) for value in y.tolist()])
        drawn = tokens[:, :0]
        for position in range(length):
            choices = torch.tensor(allowed(position))
            best = choices[logits(h, drawn, p)[:, -1, choices].argmax(1)]
            drawn = torch.cat([drawn, best[:, None]], 1)
        prediction = torch.tensor([read(row) for row in drawn.tolist()])
        return functional.cross_entropy(logits(h, tokens[:, :-1], p).transpose(1, 2), tokens), prediction

    parameters = {key: draw(MEMBERS, *shape) for key, shape in shapes.items()}
    return case(name, {"width": WIDTH, "heads": 2, "topK": 1, **options}, 0, loss, parameters, target)


def spell_fraction(value):
    return [int(digit, 8) for digit in f"{min(math.floor(value * 8**3), 8**3 - 1):03o}"]


def spell_scientific(value):
    number = Decimal(repr(value))
    exponent = number.adjusted() if value else 0
    digits = f"{abs(exponent)}{int(abs(number).scaleb(2 - exponent)):03d}"
    return [int(value < 0), int(exponent < 0), *(2 + int(digit) for digit in digits)]


def read_scientific(tokens):
    exponent, *mantissa = (token - 2 for token in tokens[2:])
    return float("{}{}.{}{}e{}{}".format("+-"[tokens[0]], *mantissa, "+-"[tokens[1]], exponent))


def write(package, cases):
    fixture = {"members": MEMBERS, "rows": ROWS, "training": flat(TRAINING), "cases": cases}
    (PACKAGES / package / "src/fixtures/pytorch.json").write_text(
        json.dumps(fixture, separators=(",", ":")) + "\n"
    )


def main():
    c = centres(6).expand(MEMBERS, -1)
    smoothed = {"bins": 6, "sigma": 1.5}
    cases = [
        case("mse", {}, 1, pointwise(functional.mse_loss)),
        case("mae", {}, 1, pointwise(functional.l1_loss)),
        case("huber", {"delta": 0.7}, 1, pointwise(functional.huber_loss, delta=0.7)),
        case("hard-binning", {"bins": 6}, 6, binned(lambda y: (y - centres(6)).abs().argmin(1))),
        case("soft-binning", smoothed, 6, binned(lambda y: Normal(y, 1.5).log_prob(centres(6)).softmax(1))),
        case("hl-gaussian", smoothed, 6, binned(histogram_label)),
        case(
            "joint-end-to-end",
            smoothed | {"alpha": 0.2, "lambdaAuto": 0.3, "lambdaKl": 0.4},
            6,
            joint,
            {"centres": c, "slopes": c / 1.5**2, "offsets": -(c**2) / (2 * 1.5**2)},
        ),
        case("softmax-mse", {"bins": 6}, 6, softmax_mse),
        case("quantile", {"quantiles": 5}, 5, pinball),
        case("nll", {}, 2, gaussian(0)),
        case("beta-nll", {"beta": 0.6}, 2, gaussian(0.6)),
        case("mdn", {"components": 2}, 6, mixture),
        decoder_case(
            "decoder-normalized",
            {"layers": 2, "base": 8, "digits": 3},
            torch.tensor([[0, 1, 0.5, 0.123, 0.87], [0.3, 0.999, 0.01, 0.64, 0.25]]),
            8,
            spell_fraction,
            lambda position: range(8),
            lambda tokens: int("".join(map(str, tokens)), 8) / 8**3,
        ),
        decoder_case(
            "decoder-unnormalized",
            {"layers": 1, "mantissaDigits": 3},
            torch.tensor([[0, 1000, -0.29, 12345.6, 0.001], [-7, 9.999, 0.57, -2e9, 4.35]]),
            12,
            spell_scientific,
            lambda position: range(2) if position < 2 else range(2, 12),
            read_scientific,
        ),
        case("gar-mae", {"alpha": 0.3}, 1, gar(functional.l1_loss, 0.3)),
        case("gar-mse", {"alpha": 4}, 1, gar(functional.mse_loss, 4)),
        case("ordinal-entropy", {"lambdaD": 0.5}, 1, ordinal_entropy),
        case("rot-reg", {"lambdaOt": 2, "gamma": 0.5, "outputs": 3}, 3, rot_reg, target=draw(MEMBERS, ROWS)),
    ]
    # With draws of their own, which leave those of the cases below as they are.
    with torch.random.fork_rng():
        cases.append(case("poisson", {}, 1, poisson, target=TARGET.clamp(min=0)))
        cases.append(case("tweedie", {"power": 1.3}, 1, tweedie, target=TARGET.clamp(min=0)))
    write("objectives", cases)

    offset = {"offset": torch.tensor([0.4, -0.7])}
    adaptive = {"quantiles": 5, "regularizer": 0.6}
    cases = [
        case("adaqr", adaptive, 6, adaqr(0.6), offset),
        case("adaqr-scale-reg", adaptive | {"scaleWeight": 0.8}, 6, adaqr(0.6, 0.8), offset),
        case("adaqr-global-sigma", {"quantiles": 5, "sigma": 0.3}, 5, adaqr(sigma=0.3)),
    ]
    write("adaqr", cases)


if __name__ == "__main__":
    main()
