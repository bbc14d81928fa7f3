#!/usr/bin/env python3
"""Fit the head that turns DINOv2's features and the picture into nearness and its error.

Reads the samples of head_samples.py and writes an ONNX file. Needs numpy, onnx and torch.
"""
import argparse
import collections
import copy
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

FEATURES, TRUNK, BYPASS = 1536, 128, 48
WINDOW = 13  # The fine levels learn on a window of this many patches, which costs a third.
# How far each source's edges can be believed. A Kinect's lie beside the picture's.
EDGE_TRUST = {"rooms": 0.3, "varied": 1.0, "scenes": 1.0, "pasted": 1.0, "standing": 1.0}
OPINIONS = 4
PLAIN_SHARE = 0.45
PLAIN_SOURCES = ("rooms", "varied", "standing")
MAIN_SOURCES = ("rooms", "varied", "scenes", "pasted")


def conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    size = 4 if stride == 2 else 3  # An even kernel keeps a halved grid centred.
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


def double(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="bilinear")


def standardise(x: Tensor) -> Tensor:
    x = x - x.mean((2, 3), keepdim=True)
    return x / (x.square().mean((2, 3), keepdim=True) + 1e-6).sqrt()


class Block(nn.Module):
    """Mixes each patch with its neighbours, and optionally with the whole picture."""

    def __init__(self, attends: bool) -> None:
        super().__init__()
        self.local = nn.Conv2d(TRUNK, TRUNK, 3, padding=1, groups=TRUNK)
        self.mix = nn.Sequential(nn.LayerNorm(TRUNK), nn.Linear(TRUNK, 2 * TRUNK), nn.GELU(), nn.Linear(2 * TRUNK, TRUNK))
        self.ask = nn.Sequential(nn.LayerNorm(TRUNK), nn.Linear(TRUNK, 192)) if attends else None
        self.answer = nn.Linear(64, TRUNK) if attends else None

    def forward(self, x: Tensor) -> Tensor:
        """x is batch, rows, columns, channels."""
        if self.ask:
            query, key, value = self.ask(x).flatten(1, 2).reshape(x.shape[0], -1, 6, 32).transpose(1, 2).chunk(3, 1)
            heard = F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
            x = x + self.answer(heard).reshape(x.shape)
        return x + self.mix(x + self.local(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1))


class Level(nn.Module):
    """Doubles the resolution. A pixel mostly chooses between the nearest and farthest of its neighbours,
    which makes edges sharp and gives flat surfaces no way to copy texture."""

    def __init__(self, state: int, guide: int, width: int, freedom: float) -> None:
        super().__init__()
        self.freedom = freedom
        self.narrow = nn.Conv2d(state, width, 1)
        self.look = nn.Conv2d(guide + 2, width, 1)
        self.think = nn.Sequential(conv(width, width), conv(width, width)) if freedom else conv(width, width)
        self.choose = nn.Conv2d(width, 2, 1)
        nn.init.zeros_(self.choose.weight)

    def forward(self, state: Tensor, nearness: Tensor, guide: Tensor) -> tuple[Tensor, Tensor]:
        middle = double(nearness)
        above = double(F.max_pool2d(nearness, 3, 1, 1)) - middle
        below = double(F.max_pool2d(-nearness, 3, 1, 1)) + middle
        room = torch.tanh(2 * torch.cat([above, below], 1).detach()).contiguous(memory_format=torch.channels_last)
        state = double(self.narrow(state)) + self.look(torch.cat([guide, room], 1))
        state = state + self.think(F.relu(state))
        choice, shift = self.choose(state).float().chunk(2, 1)
        choice = torch.tanh(choice)
        return state, middle + torch.where(choice > 0, above, below) * choice + self.freedom * shift


def row_heights(x: Tensor) -> Tensor:
    """From -2 to 2, for an x of batch, rows, columns, channels."""
    height = torch.ones_like(x[:, :, :1, :1]).cumsum(1)
    return 4 * (height - 0.5) / height[:, -1:] - 2


class Plain(nn.Module):
    """A second opinion, too small to learn its pictures by heart. Alone it is worse than the main trunk,
    but it errs elsewhere, so their mean is better than either."""

    def __init__(self) -> None:
        super().__init__()
        self.project, self.place = nn.Linear(FEATURES, 64), nn.Linear(1, 64)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.GroupNorm(4, 64), nn.GELU(), nn.Conv2d(64, 64, 3, padding=1, padding_mode="replicate")) for _ in range(3))
        self.out = nn.Conv2d(64, 1, 1)
        self.doubt = nn.Sequential(nn.Conv2d(64 + 2, 32, 1), nn.GELU(), nn.Conv2d(32, 1, 3, padding=1, padding_mode="replicate"))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Nearness and the log of its error."""
        x = self.project(features)
        x = (x + self.place(row_heights(x))).permute(0, 3, 1, 2)
        for block in self.blocks:
            x = x + block(x)
        nearness = standardise(self.out(x).float())
        return nearness, self.doubt(torch.cat([x, nearness.detach(), nearness.detach().abs()], 1)).float() - 1.5


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.plain = Plain()
        self.project = nn.Linear(FEATURES, TRUNK + BYPASS)
        self.place = nn.Linear(1, TRUNK)
        self.trunk = nn.Sequential(*(Block(attends=index in (1, 3)) for index in range(4)), nn.LayerNorm(TRUNK))
        self.coarse = nn.Linear(TRUNK, 1)
        self.split = nn.Linear(TRUNK + BYPASS, 4 * 32)
        self.see = nn.ModuleList([conv(3, 16, 2), conv(16, 16, 2), conv(16, 32, 2)])
        self.levels = nn.ModuleList([Level(TRUNK, 64, 48, 0.3), Level(48, 16, 32, 0.1), Level(32, 16, 16, 0)])
        self.doubt = nn.Sequential(nn.Conv2d(TRUNK + 2, 32, 1), nn.ReLU(), nn.Conv2d(32, 32, 3, padding=1), nn.ReLU(), nn.Conv2d(32, 4, 1))
        self.fine_doubt = nn.Sequential(nn.Conv2d(4 + 32 + 2, 16, 1), nn.ReLU(), nn.Conv2d(16, 1, 1))

    def understand(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """At the patches' resolution: state, sub-patch detail, nearness and doubt."""
        x, bypass = self.project(features).split([TRUNK, BYPASS], 3)
        x = self.trunk(x + self.place(row_heights(x)))
        detail = self.split(torch.cat([x, F.gelu(bypass)], 3)).permute(0, 3, 1, 2)
        state, nearness = x.permute(0, 3, 1, 2), standardise(self.coarse(x).float().permute(0, 3, 1, 2))
        doubt = self.doubt(torch.cat([state, nearness, nearness.abs()], 1).detach())
        return state, detail, nearness, doubt

    def sharpen(self, state: Tensor, detail: Tensor, nearness: Tensor, doubt: Tensor, picture: Tensor) -> tuple[list[Tensor], Tensor]:
        """Nearness at 2, 4 and 8 cells a patch, and the log of its error at 4. The picture has 16."""
        guides = [4 * (picture - 0.45)]
        for see in self.see:
            guides.append(see(guides[-1]))
        guides[3] = torch.cat([guides[3], F.pixel_shuffle(detail, 2)], 1)
        states, maps = [], []
        for level, guide in zip(self.levels, guides[:0:-1]):
            state, nearness = level(state, nearness, guide)
            states.append(state)
            maps.append(nearness)
        step = F.max_pool2d(maps[1], 3, 1, 1) + F.max_pool2d(-maps[1], 3, 1, 1)
        doubt = double(double(doubt))
        evidence = torch.cat([states[1], maps[1], (step + 0.03).log()], 1).detach()
        return maps, doubt[:, :1] + self.fine_doubt(torch.cat([doubt, evidence], 1)).float() - 1.5

    def waver(self, features: Tensor) -> Tensor:
        """How far opinions differ that each lack some of the features. They agree on what is familiar."""
        lacking = torch.arange(FEATURES) % OPINIONS == torch.arange(OPINIONS).reshape(-1, 1, 1, 1)
        opinions = self.understand(features * ~lacking * OPINIONS / (OPINIONS - 1))[2]
        return (opinions - opinions.mean(0, keepdim=True)).square().mean(0, keepdim=True).sqrt()

    def forward(self, features: Tensor, picture: Tensor) -> Tensor:
        """Nearness, the log of its error, the wavering, and how far the two opinions differ."""
        features = features.permute(0, 2, 3, 1)
        state, detail, nearness, doubt = self.understand(features)
        opinion, its_error = self.plain(features)
        maps, log_error = self.sharpen(state, detail, standardise(nearness + PLAIN_SHARE * (opinion - nearness)), doubt, picture)
        signs = F.interpolate(torch.cat([its_error, self.waver(features), (opinion - nearness).abs()], 1), scale_factor=8, mode="bilinear")
        return torch.cat([maps[-1], (1 - PLAIN_SHARE) * double(log_error) + PLAIN_SHARE * signs[:, :1], signs[:, 1:]], 1)


def average(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum((1, 2, 3), keepdim=True) / (weights.sum((1, 2, 3), keepdim=True) + 1)


def shrink(truth: Tensor, known: Tensor, factor: int) -> tuple[Tensor, Tensor]:
    share = F.avg_pool2d(known, factor)
    return F.avg_pool2d(truth * known, factor) / share.clamp(min=1e-3), share


def step_loss(error: Tensor, known: Tensor, gaps: tuple[int, ...]) -> Tensor:
    """The squared part makes a missed edge cost more than a slightly wrong slope."""
    total = torch.zeros(())
    for gap in gaps:
        for axis in (2, 3):
            length = error.shape[axis] - gap
            step = (error.narrow(axis, gap, length) - error.narrow(axis, 0, length)).abs()
            both = known.narrow(axis, gap, length) * known.narrow(axis, 0, length)
            total = total + average(step + 0.7 * step * step.clamp(max=2), both) / len(gaps)
    return total


def laplace_loss(missed: Tensor, log_error: Tensor, known: Tensor) -> Tensor:
    return average((missed + 0.01) / log_error.exp() + log_error, known).mean()


def loss_of(head: Head, batch: list[Path], plain: bool, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    files = [np.load(path) for path in batch]
    features, picture, truth = (torch.from_numpy(np.stack([f[key] for f in files])) for key in ("features", "picture", "nearness"))
    trust = torch.tensor([EDGE_TRUST[path.name.split("-")[0]] for path in batch]).reshape(-1, 1, 1, 1)
    known, truth = truth.isfinite().float()[:, None], truth.nan_to_num()[:, None]
    truth = truth - average(truth, known)
    coarse_truth, coarse_known = shrink(truth, known, 8)
    spread = average(coarse_truth.square(), coarse_known).sqrt() + 0.01
    truth, coarse_truth = (truth / spread).clamp(-5, 5), (coarse_truth / spread).clamp(-5, 5)

    # Dropping whole channels keeps the head from learning the few real pictures by heart.
    kept = (torch.rand(len(batch), 1, 1, FEATURES) > 0.15) / 0.85
    features = features.float() * kept
    parts = head.plain(features) if plain else head.understand(features)
    error = parts[0 if plain else 2] - coarse_truth
    loss = average(error.abs(), coarse_known) + 0.5 * step_loss(error, coarse_known, (1, 3))
    if plain:
        return loss.mean(), laplace_loss(error.detach().abs(), parts[1], coarse_known)

    top, left = (int(rng.integers(-2, size - WINDOW + 3).clip(0, size - WINDOW)) for size in features.shape[1:3])

    def window(x: Tensor, cells: int) -> Tensor:
        return x[:, :, top * cells : (top + WINDOW) * cells, left * cells : (left + WINDOW) * cells]

    guide = window(picture.permute(0, 3, 1, 2), 16).float() / 255
    maps, log_error = head.sharpen(*(window(part, 1) for part in parts), guide)
    for nearness, factor, weight, gaps in zip(maps, (4, 2, 1), (0.4, 0.6, 2.0), ((1,), (1,), (1, 2, 4))):
        level_truth, level_known = shrink(window(truth, 8), window(known, 8), factor)
        error = nearness - level_truth
        loss = loss + weight * trust * (0.25 * average(error.abs(), level_known) + step_loss(error, level_known, gaps))
    missed, level_known = shrink(error.detach().abs(), level_known, 2)
    return loss.mean(), laplace_loss(missed, log_error, level_known)


def fit(head: Head, folder: Path, steps: int, rate: float, bf16: bool, plain: bool, path: Path, rng: np.random.Generator) -> None:
    by_shape = collections.defaultdict(list)
    for sample in sorted(folder.glob("*.npz")):
        if sample.name.startswith(PLAIN_SOURCES if plain else MAIN_SOURCES):
            by_shape[np.load(sample)["nearness"].shape].append(sample)
    groups = list(by_shape.values())
    shares = np.array([len(group) for group in groups]) / sum(map(len, groups))
    optimiser = torch.optim.AdamW(head.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1, 1.5 * (1 - step / steps)))
    recent, start = collections.deque(maxlen=200), time.time()
    for step in range(1, steps + 1):
        group = groups[rng.choice(len(groups), p=shares)]
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            depth_loss, doubt_loss = loss_of(head, [group[i] for i in rng.integers(len(group), size=6)], plain, rng)
        optimiser.zero_grad()
        (depth_loss + 0.3 * doubt_loss).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 2)
        optimiser.step()
        schedule.step()
        recent.append((depth_loss.item(), doubt_loss.item()))
        if step % 200 == 0 or step == steps:
            print(f"step {step}: losses {np.mean(recent, 0).round(3)}, {time.time() - start:.0f} s", flush=True)
            torch.save(head.state_dict(), path.with_suffix(".pt"))
            export(copy.deepcopy(head), path)


def export(head: Head, path: Path) -> None:
    axes = {name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ("features", "picture", "depth")}
    example = (torch.zeros(1, FEATURES, 21, 28), torch.zeros(1, 3, 21 * 16, 28 * 16))
    torch.onnx.export(head.eval(), example, path, input_names=["features", "picture"], output_names=["depth"],
                      dynamic_axes=axes, opset_version=17, dynamo=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("head", type=Path, help="the ONNX file to write; a .pt checkpoint goes beside it")
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from")
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plain", action="store_true", help="fit the second opinion instead of the main trunk and decoder")
    parser.add_argument("--bf16", action="store_true", help="faster where the processor has that type")
    arguments = parser.parse_args()
    torch.manual_seed(arguments.seed)
    torch.set_flush_denormal(True)
    head = Head().to(memory_format=torch.channels_last)
    if arguments.start:
        head.load_state_dict(torch.load(arguments.start))
    fit(head, arguments.samples, arguments.steps, arguments.rate, arguments.bf16, arguments.plain, arguments.head, np.random.default_rng(arguments.seed))


if __name__ == "__main__":
    main()
