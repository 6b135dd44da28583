"""The benchmark's other side: eager PyTorch at its best settings. `pytorch.ts` starts it.

It reads one JSON request a line, and answers each with one line.
"""

import json
import sys
import time
from functools import partial

import networks
import torch

QUINTIC = (3.4445, -4.775, 2.0315)


def newton_schulz(matrices, dtype):
    """As in `torch.optim.Muon`, with the additions inside the products, and for stacks too."""
    a, b, c = QUINTIC
    tall = matrices.shape[-2] > matrices.shape[-1]
    x = (matrices.mT if tall else matrices).to(dtype)
    x = x / (x.norm(dim=(-2, -1), keepdim=True) + 1e-7)
    multiply_add = torch.addmm if x.dim() == 2 else torch.baddbmm
    for _ in range(5):
        gram = x @ x.mT
        x = multiply_add(x, multiply_add(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if tall else x


def seconds_of(work):
    start = time.perf_counter()
    work()
    if torch.get_default_device().type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start


def fastest_dtype(matrices):
    def best(dtype):
        return min(seconds_of(lambda: [newton_schulz(m, dtype) for m in matrices]) for _ in range(5))

    # Without the instructions, bfloat16 is emulated, and so slowly that trying it would take minutes.
    native = torch.get_default_device().type == "cuda" or (
        torch.backends.cpu.get_cpu_capability() != "AVX2" and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
    return min([torch.float32, torch.bfloat16] if native else [torch.float32], key=best)


class Training:
    def __init__(self, case, rows):
        config = case["config"]
        self.batch, self.options = config["training"]["batchSize"], config["optimizer"]
        self.numeric = torch.randn(rows, case["numeric"])
        self.codes = (
            torch.rand(rows, len(case["cardinalities"])) * torch.tensor(case["cardinalities"])
        ).long()
        self.targets = (self.numeric[:, 0] * self.numeric[:, 1] + torch.randn(rows)) / 2**0.5
        self.network = networks.build(config, self.numeric, self.codes, case["cardinalities"])
        self.loss = networks.adaqr(config["objective"])

        self.parameters = [p for p in self.network.module.parameters() if p.requires_grad]
        self.matrices = self.network.hidden if self.options["name"] == "muon" else []
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        others = [p for p in self.parameters if all(p is not matrix for matrix in self.matrices)]
        self.adamw = torch.optim.AdamW(others, lr=3e-4, fused=True)
        self.dtype = fastest_dtype([m.detach() for m in self.matrices]) if self.matrices else None

    def step(self, rows):
        output = self.network.forward(self.numeric[rows], self.codes[rows])
        self.loss(output, self.targets[rows]).backward()
        if self.network.clipped:
            torch.nn.utils.clip_grad_norm_(self.parameters, 1, foreach=True)
        self.adamw.step()
        with torch.no_grad():
            for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
                momentum.lerp_(matrix.grad, 0.05)
                direction = newton_schulz(matrix.grad.lerp_(momentum, 0.95), self.dtype)
                matrix.mul_(1 - 4e-4).sub_(direction, alpha=2e-3)
        for parameter in self.parameters:
            parameter.grad = None

    def run(self, steps, validation_rows):
        """Steps, and then a pass over some rows, as at the end of an epoch."""
        self.network.module.train()
        for rows in torch.randint(len(self.targets), (steps, *self.network.lanes, self.batch)):
            self.step(rows)
        if validation_rows == 0:
            return
        self.network.module.eval()
        with torch.inference_mode():
            for rows in torch.arange(validation_rows).split(1024):
                rows = rows.expand(*self.network.lanes, -1)
                self.network.forward(self.numeric[rows], self.codes[rows])[..., :-1].mean(-1)


def serve():
    torch.set_num_threads(int(sys.argv[1]))
    torch.set_default_device(sys.argv[2])
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    training = None
    for line in sys.stdin:
        request = json.loads(line)
        if "case" in request:
            training = Training(request["case"], request["rows"])
            training.run(2, 0)
            answer = {"version": torch.__version__, "dtype": training.dtype and str(training.dtype)[6:]}
        else:
            seconds = seconds_of(partial(training.run, request["steps"], request["validationRows"]))
            answer = {"milliseconds": 1000 * seconds / request["steps"]}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
