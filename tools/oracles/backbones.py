"""Writes the backbones' fixtures from the `tabm` and `pytabkit` packages.

Each holds training rows, a batch, weights in Quantab's layout, and the package's output with the gradients of
the sum of its squares. Run: python tools/oracles/backbones.py
"""

import json
from pathlib import Path
from types import SimpleNamespace

import rtdl_num_embeddings
import tabm
import torch

FIXTURES = Path(__file__).parents[2] / "packages/backbones/src/fixtures"
CARDINALITIES = [3, 2]
OUTPUTS = 3


def listed(tensor):
    return [float(f"{value:.9g}") for value in tensor.flatten().tolist()]


def draw_rows(count):
    """A smooth column, one with ties, one with two values and one that is nearly always 0."""
    numeric = torch.randn(count, 4)
    numeric[:, 1] = numeric[:, 1].round()
    numeric[:, 2] = (numeric[:, 2] > 0).float()
    numeric[:, 3] = 2.0 * (torch.arange(count) % 10 == 0)
    return numeric, torch.stack([torch.randint(levels, (count,)) for levels in CARDINALITIES], dim=1)


def draw_batch():
    """Rows that fall outside the training range on both sides."""
    numeric, categorical = draw_rows(6)
    numeric[0], numeric[1] = 3.5, -3.25
    return numeric, categorical


def as_inputs(numeric, categorical):
    return {
        "rows": len(numeric),
        "numeric": listed(numeric),
        "cardinalities": CARDINALITIES,
        "categorical": categorical.flatten().tolist(),
    }


def write(name, options, train, batch, output, layout, **more):
    """`layout(read)` names the tensors that `read` takes from each parameter: its value or its gradient."""
    output.square().sum().backward()
    fixture = {
        "options": options,
        "outputs": OUTPUTS,
        "train": as_inputs(*train),
        "batch": as_inputs(*batch),
        "weights": {key: listed(value) for key, value in layout(lambda p: p.data).items()},
        "output": listed(output),
        "gradients": {key: listed(value) for key, value in layout(lambda p: p.grad).items()},
    }
    (FIXTURES / f"{name}.json").write_text(json.dumps(fixture | more, separators=(",", ":")) + "\n")


def write_tabm():
    options = {"layers": 2, "width": 7, "dropout": 0, "members": 3, "embeddingSize": 3, "bins": 5}
    train, batch = draw_rows(40), draw_batch()
    bins = rtdl_num_embeddings.compute_bins(train[0], n_bins=options["bins"])
    embeddings = rtdl_num_embeddings.PiecewiseLinearEmbeddings(
        bins, options["embeddingSize"], activation=False, version="B"
    )
    # It starts at zero, where the encoding would not show in the output.
    torch.nn.init.normal_(embeddings.linear.weight, std=0.5)
    model = tabm.TabM.make(
        n_num_features=len(bins),
        cat_cardinalities=CARDINALITIES,
        d_out=OUTPUTS,
        num_embeddings=embeddings,
        arch_type="tabm-mini",
        n_blocks=options["layers"],
        d_block=options["width"],
        dropout=0.0,
        k=options["members"],
    )

    def last_bin_before_padding(table):
        """The package keeps a column's last bin in the last row, after the padding."""
        moved = torch.zeros_like(table)
        for column, edges in enumerate(bins):
            last = len(edges) - 2
            moved[column, :last], moved[column, last] = table[column, :last], table[column, -1]
        return moved

    def layout(read):
        named = {
            "embedding.slope": read(embeddings.linear0.weight),
            "embedding.offset": read(embeddings.linear0.bias),
            "embedding.weight": last_bin_before_padding(read(embeddings.linear.weight)),
            "adapter": read(model.backbone.affine.weight),
            "head.weight": read(model.output.weight),
            "head.bias": read(model.output.bias),
        }
        for i, block in enumerate(model.backbone.blocks):
            named |= {f"layer{i}.weight": read(block[0].weight).T, f"layer{i}.bias": read(block[0].bias)}
        return named

    write("tabm", options, train, batch, model(*batch).transpose(0, 1), layout)


def write_realmlp():
    # pytabkit 1.8 decorates its activations with torch.jit.script, which PyTorch 2.16 no longer has.
    torch.jit.script = lambda function: function
    from pytabkit.models.data.data import DictDataset, TensorInfo
    from pytabkit.models.nn_models.base import set_hp_context
    from pytabkit.models.nn_models.models import NNFactory
    from pytabkit.models.sklearn.default_params import DefaultParams
    from pytabkit.models.training.coord import HyperparamManager
    from pytabkit.models.training.scheduling import LearnerProgress, get_schedule

    options = {"layers": 2, "width": 7, "dropout": 0, "members": 2, "embeddingSize": 3, "frequencies": 4}
    config = DefaultParams.RealMLP_TD_REG | {
        "hidden_sizes": [options["width"]] * options["layers"],
        "plr_hidden_1": options["frequencies"],
        "plr_hidden_2": options["embeddingSize"],
        "plr_sigma": 0.5,
        "first_layer_lr_factor": 0.7,
        "clamp_output": False,
        "normalize_output": False,
    }
    train, batch = draw_rows(40), draw_batch()
    columns = train[0].shape[1] + len(CARDINALITIES)

    def dataset(numeric, categorical):
        """Codes go in as numbers, as in the code of Rudenko et al."""
        tensors = {
            "x_cont": torch.cat([numeric, categorical.float()], dim=1),
            "x_cat": categorical[:, :0],
            "y": torch.zeros(len(numeric), OUTPUTS),
        }
        infos = {
            "x_cont": TensorInfo(feat_shape=[columns]),
            "x_cat": TensorInfo(feat_shape=[0]),
            "y": TensorInfo(feat_shape=[OUTPUTS]),
        }
        return DictDataset(tensors, infos)

    def make_member():
        rows = dataset(*train)
        with set_hp_context(HyperparamManager(**config)), torch.no_grad():
            model = NNFactory(**config).create(rows.tensor_infos).fit(rows).eval()
            # Scales and shares start at 1, where leaving one out would not show.
            for parameter in model.parameters():
                parameter.add_(0.2 * torch.randn(parameter.shape))
        return model

    members = [make_member() for _ in range(options["members"])]
    names = [f"embedding.{part}" for part in ("frequency", "weight", "phase", "offset")] + ["scale"]
    names += [f"layer{i}.{part}" for i in range(options["layers"]) for part in ("weight", "bias", "share")]
    names += ["head.weight", "head.bias"]
    # The package puts the raw columns after all embeddings; Quantab keeps each beside its own.
    mixed = torch.arange(columns * (options["embeddingSize"] - 1)).view(columns, -1)
    order = torch.cat([mixed, mixed.numel() + torch.arange(columns)[:, None]], dim=1).flatten()

    def layout(read):
        by_name = zip(names, *(member.parameters() for member in members), strict=True)
        named = {name: torch.stack([read(part) for part in parts]) for name, *parts in by_name}
        named["scale"] = named["scale"][..., order]
        named["layer0.weight"] = named["layer0.weight"][:, order]
        return named

    def schedule_at(share):
        progress = LearnerProgress()
        progress.max_epochs, progress.epoch_float = 1, share
        schedules = {"rate": "lr_sched", "decay": "wd_sched", "dropout": "p_drop_sched"}
        factors = {}
        for name, key in schedules.items():
            schedule = get_schedule(config[key])
            schedule.update(SimpleNamespace(progress=progress))
            factors[name] = float(schedule.get_value())
        return {"progress": share, "factors": factors}

    output = torch.stack([member(dataset(*batch).tensors)["x_cont"] for member in members])
    factors = {
        name: {"lr": 1.0, "wd": 1.0} | parameter.hyper_factors
        for name, parameter in zip(names, members[0].parameters(), strict=True)
    }
    schedule = [schedule_at(share) for share in (0, 0.03, 0.25, 0.5, 0.7, 0.99)]
    write("realmlp", options, train, batch, output, layout, factors=factors, schedule=schedule)


if __name__ == "__main__":
    torch.manual_seed(0)
    write_tabm()
    write_realmlp()
