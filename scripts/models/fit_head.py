"""Fit the head on the samples of head_samples.py, and write it as an ONNX file."""
import collections
import copy
import os
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from head import FEATURES, Head
from torch import Tensor, nn
from torch.nn import functional as F

BATCH = 4
WINDOW = 9  # The decoder learns on this many patches each way, where the depth has steps.
# How much the detail of each kind of sample counts.
DETAIL_TRUST = {"rooms": 0.6, "photos": 0.8, "varied": 1.2, "scenes": 1.0, "pasted": 0.7, "standing": 0.6, "faces": 1.6, "thin": 0.9}
# For each level of the decoder: its cells to a patch, its weight, and the gaps across which steps are compared.
LEVELS = ((2, 0.4, (1,)), (4, 0.6, (1,)), (8, 2.4, (1, 2, 4)), (16, 2.0, (1, 4)))


def average(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum((1, 2, 3), keepdim=True) / (weights.sum((1, 2, 3), keepdim=True) + 1)


def shrink(truth: Tensor, known: Tensor, factor: int) -> tuple[Tensor, Tensor]:
    share = F.avg_pool2d(known, factor)
    return F.avg_pool2d(truth * known, factor) / share.clamp(min=1e-3), share


def step_loss(error: Tensor, weights: Tensor, gaps: tuple[int, ...]) -> Tensor:
    """The squared part makes a missed edge cost more than a slightly wrong slope."""
    total = torch.zeros(())
    for gap in gaps:
        for axis in (2, 3):
            length = error.shape[axis] - gap
            step = (error.narrow(axis, gap, length) - error.narrow(axis, 0, length)).abs()
            both = torch.minimum(weights.narrow(axis, gap, length), weights.narrow(axis, 0, length))
            total = total + ((step + step * step.detach().clamp(max=2)) * both).mean((1, 2, 3), keepdim=True) / len(gaps)
    return total


def shape_loss(error: Tensor, known: Tensor, detail: Tensor) -> Tensor:
    steps = 0.4 * step_loss(error, known, (3,)) + detail * step_loss(error, known, (1,))
    return average(0.7 * error.abs() + F.huber_loss(error, torch.zeros_like(error), reduction="none"), known) + steps


def laplace_loss(error: Tensor, log_error: Tensor, known: Tensor) -> Tensor:
    return average((error.detach().abs() + 0.01) / log_error.float().exp() + log_error, known).mean()


def kind_of(sample: Path) -> str:
    return sample.name.split("-")[0]


def read_batch(paths: list[Path]) -> dict[str, Tensor]:
    """The true nearness is standardised, and is given for each patch too."""
    files = [np.load(path) for path in paths]
    batch = {key: torch.from_numpy(np.stack([file[key] for file in files])) for key in files[0]}
    known, truth = batch["nearness"].isfinite().float()[:, None], batch["nearness"].float().nan_to_num()[:, None]
    coarse, coarse_known = shrink(truth, known, 16)
    middle = average(coarse, coarse_known)
    spread = average((coarse - middle).square(), coarse_known).sqrt() + 0.005
    # Dropping whole channels keeps the head from learning the pictures by heart.
    kept = batch["scales"] * (torch.rand(batch["scales"].shape) > 0.08) / 0.92
    features = (batch["features"].bfloat16() * kept[:, None, None].bfloat16()).permute(0, 3, 1, 2)
    return {"features": features, "picture": batch["picture"].permute(0, 3, 1, 2), "roll": batch["roll"],
            "truth": ((truth - middle) / spread).clamp(-5, 5), "known": known,
            "trust": batch["trust"][:, None], "detail": torch.tensor([DETAIL_TRUST[kind_of(path)] for path in paths]).reshape(-1, 1, 1, 1),
            "coarse": ((coarse - middle) / spread).clamp(-5, 5), "coarse_known": coarse_known}


def choose_corners(batch: dict[str, Tensor]) -> list[tuple[int, int]]:
    """Of a window in each sample, mostly where its steps are. Those at the border count more, since fewer windows reach there."""
    coarse = batch["coarse"]
    bends = (coarse - F.avg_pool2d(coarse, 3, 1, 1, count_include_pad=False)).abs() * batch["coarse_known"]
    chances = F.pad(F.avg_pool2d(bends, WINDOW, 1) + 0.01, (2, 2, 2, 2), mode="replicate")
    places = np.unravel_index(torch.multinomial(chances.flatten(1), 1).ravel().numpy(), chances.shape[2:])
    return list(zip(*((place - 2).clip(0, size - 5) for place, size in zip(places, chances.shape[2:]))))


def decoder_loss(head: Head, batch: dict[str, Tensor], parts: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    corners = choose_corners(batch)

    def window(maps: Tensor, cells: int = 1) -> Tensor:
        cut = [x[:, top * cells : (top + WINDOW) * cells, left * cells : (left + WINDOW) * cells] for x, (top, left) in zip(maps, corners)]
        return torch.stack([x.permute(1, 2, 0) for x in cut]).permute(0, 3, 1, 2)

    maps, log_error = head.sharpen(*(window(parts[key]) for key in ("bypass", "state", "mean", "log_error")), window(batch["picture"], 16) / 255)
    truth, known, trust = window(batch["truth"], 16), window(batch["known"], 16), window(batch["trust"], 16) / 255
    loss = torch.zeros(())
    for nearness, (cells, weight, gaps) in zip(maps, LEVELS):
        level_truth, level_known = shrink(truth, known, 16 // cells)
        # The finer the level, the more it matters where a step lies.
        weights, error = level_known * F.avg_pool2d(trust, 16 // cells) ** (cells / 10) * batch["detail"], nearness - level_truth
        loss = loss + weight * (0.25 * error.abs() * weights).mean() + weight * step_loss(error, weights, gaps).mean()
    return loss, laplace_loss(shrink(error.abs(), known, 4)[0], log_error, F.avg_pool2d(known, 4))


def losses_of(head: Head, paths: list[Path]) -> Tensor:
    """Of the shapes, the doubt, the outlines and the roll."""
    batch = read_batch(paths)
    parts, truth, known = head.understand(batch["features"]), batch["coarse"], batch["coarse_known"]
    is_real = torch.tensor([kind_of(path) != "scenes" for path in paths]).reshape(-1, 1, 1, 1)
    first, second = (shape_loss(parts[opinion] - truth, known, batch["detail"]) for opinion in ("first", "second"))
    doubt = laplace_loss(parts["mean"] - truth, parts["log_error"], known)
    outlines, fine_doubt = decoder_loss(head, batch, parts)
    roll = F.mse_loss(head.roll(parts["state"]).float(), torch.stack([batch["roll"].cos(), batch["roll"].sin()], 1))
    return torch.stack([(first + 0.5 * is_real * second).mean(), 0.15 * (doubt + fine_doubt), outlines, roll])


def export(head: Head, path: Path) -> None:
    example = {"features": torch.zeros(1, FEATURES, 21, 28), "picture": torch.zeros(1, 3, 21 * 16, 28 * 16)}
    torch.onnx.export(copy.deepcopy(head).eval(), tuple(example.values()), path, input_names=list(example), opset_version=17, dynamo=False,
                      output_names=["nearness", "log_error", "roll"], dynamic_axes={name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in example})


class Round(NamedTuple):
    samples: Path
    checkpoint: Path
    steps: int
    rate: float
    doubt_only: bool = False  # Fits only the expected error, on samples that the rest has not seen.


def work(worker: int, head: Head, plan: Round, done: Tensor) -> None:
    """The workers share the weights, and change them without waiting for each other."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    seed = int(done) + worker
    torch.manual_seed(seed)
    rng, by_shape = np.random.default_rng(seed), collections.defaultdict(list)
    for sample in sorted(plan.samples.glob("*.npz")):
        by_shape[sample.name.split("-")[1]].append(sample)
    groups = list(by_shape.values())
    shares = np.array([len(group) for group in groups]) / sum(map(len, groups))
    fitted = [weights for name, weights in head.named_parameters() if name.startswith(("doubt", "fine_doubt")) or not plan.doubt_only]
    head.requires_grad_(False)
    optimiser = torch.optim.AdamW([weights.requires_grad_() for weights in fitted], betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    recent, start, step = collections.deque(maxlen=500), time.time(), 0
    while (left := 1 - int(done) / plan.steps) > 0:
        step, group = step + 1, groups[rng.choice(len(groups), p=shares)]
        optimiser.param_groups[0]["lr"] = plan.rate * min(step / 150, 1, 1.3 * left)
        with torch.autocast("cpu", torch.bfloat16):
            losses = losses_of(head, [group[i] for i in rng.integers(len(group), size=BATCH)])
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(fitted, 2)
        optimiser.step()
        done += 1
        recent.append(losses.detach().numpy())
        if step % 500 == 0 and worker == 0:
            print(f"step {int(done)}: losses {np.mean(recent, 0).round(3)}, {time.time() - start:.0f} s", flush=True)
            save_checkpoint(head, done, plan.checkpoint)


def save_checkpoint(head: Head, done: Tensor, path: Path) -> None:
    torch.save({"weights": head.state_dict(), "done": done}, path.with_suffix(".part"))
    os.replace(path.with_suffix(".part"), path)


def fit(head: Head, plan: Round) -> None:
    """Goes on from the round's checkpoint, if there is one."""
    done = torch.zeros((), dtype=torch.int64)
    if plan.checkpoint.exists():
        stored = torch.load(plan.checkpoint)
        head.load_state_dict(stored["weights"])
        done = stored["done"]
    head.to(memory_format=torch.channels_last).share_memory()
    torch.multiprocessing.start_processes(work, (head, plan, done.share_memory_()), os.cpu_count())
    save_checkpoint(head, done, plan.checkpoint)
