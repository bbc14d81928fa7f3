"""The head that turns DINOv2 Small's features into nearness, its error and the camera's roll."""
import torch
from torch import Tensor, nn
from torch.nn import functional as F

FEATURES = 1536
TRUNK, PLAIN, BYPASS, SHAPES = 128, 64, 48, 64
PLAIN_SHARE = 0.3


def conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    size = 4 if stride == 2 else 3  # An even kernel keeps a halved grid centred.
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, 1), nn.ReLU())


def double(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2, mode="bilinear")


def flat(x: Tensor) -> Tensor:
    """OpenVINO's arithmetic on a picture of one channel is several times slower than on a row."""
    return x.flatten(1)


def mean_of_map(x: Tensor) -> Tensor:
    """By running sums. OpenVINO parts a plain mean among its threads, so that its rounding would depend on their number."""
    return x.float().cumsum(3)[..., -1:].cumsum(2)[:, :, -1:] / (x.shape[2] * x.shape[3])


def standardise(x: Tensor) -> Tensor:
    x = x - mean_of_map(x)
    return x / (mean_of_map(x.square()) + 1e-6).sqrt()


def silent(layer: nn.Conv2d | nn.Linear) -> nn.Module:
    """A branch that starts by adding nothing."""
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def row_heights(x: Tensor) -> Tensor:
    """From -2 to 2, for an x of batch, rows, columns, channels."""
    height = torch.ones_like(x[:, :, :1, :1], dtype=torch.float32).cumsum(1)
    return 4 * (height - 0.5) / height[:, -1:] - 2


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
            query, key, value = self.ask(x).reshape(x.shape[0], -1, 6, 32).transpose(1, 2).split([2, 2, 2], 1)
            heard = F.scaled_dot_product_attention(query, key, value, scale=32**-0.5).transpose(1, 2).reshape(x.shape[0], -1, 64)
            x = x + self.answer(heard).reshape_as(x)
        return x + self.mix(x + self.local(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1))


class Trunk(nn.Module):
    """A nearness for each patch."""

    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Linear(1, TRUNK)
        self.blocks = nn.Sequential(*(Block(attends=index in (1, 3)) for index in range(4)), nn.LayerNorm(TRUNK))
        self.out = nn.Linear(TRUNK, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Its state, and the nearness."""
        x = self.blocks(x + self.place(row_heights(x)))
        return x.permute(0, 3, 1, 2), standardise(self.out(x).permute(0, 3, 1, 2).float())


class Plain(nn.Module):
    """A second opinion, too small to learn its pictures by heart. Alone it is worse than the trunk,
    but it errs elsewhere, so their mean is better than either."""

    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Linear(1, PLAIN)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.GroupNorm(4, PLAIN), nn.GELU(), nn.Conv2d(PLAIN, PLAIN, 3, padding=1, padding_mode="replicate")) for _ in range(3))
        self.out = nn.Conv2d(PLAIN, 1, 1)

    def forward(self, x: Tensor) -> Tensor:
        x = (x + self.place(row_heights(x))).permute(0, 3, 1, 2)
        for block in self.blocks:
            x = x + block(x)
        return standardise(self.out(x).float())


class Doubt(nn.Module):
    """The log of a patch's expected error, from what the trunk sees, the nearness, and how far the two opinions differ."""

    def __init__(self) -> None:
        super().__init__()
        self.seen = nn.Conv2d(TRUNK, 12, 1)
        self.judge = nn.Sequential(nn.Conv2d(12 + 8, 32, 1), nn.GELU(), nn.Conv2d(32, 24, 3, padding=1, padding_mode="replicate"), nn.GELU(),
                                   nn.Conv2d(24, 1, 1))

    def forward(self, state: Tensor, nearness: Tensor, discord: Tensor) -> Tensor:
        state, nearness, discord = state.detach(), nearness.detach(), discord.detach()
        step = F.max_pool2d(nearness, 3, 1, 1) + F.max_pool2d(-nearness, 3, 1, 1)
        sizes = torch.cat([step, discord], 1)
        sizes = torch.cat([sizes, F.avg_pool2d(sizes, 5, 1, 2, count_include_pad=False), mean_of_map(discord).expand_as(discord)], 1)
        above_farthest = nearness - nearness.amin((2, 3), keepdim=True)
        return self.judge(torch.cat([self.seen(state), nearness, nearness.abs(), (torch.cat([sizes, above_farthest], 1) + 0.03).log()], 1)) - 1.5


def colour_evidence(nearness: Tensor, low: Tensor, high: Tensor, colour: Tensor, finer_colour: Tensor) -> list[Tensor]:
    """Whether a pixel has the colour of the near or of the far pixels around it, and how much those colours differ. Both are flat."""
    place = (nearness - low) / (high - low + 1e-4)
    sides = [(high - low) * side * side * side + 1e-6 for side in (place, 1 - place)]
    sums = torch.cat([part for side in sides for part in (colour * side, side)], 1).contiguous(memory_format=torch.channels_last)
    sums = F.conv2d(sums, torch.ones(8, 1, 5, 5), padding=2, groups=8)
    near, far = double(torch.cat([sums[:, :3] / sums[:, 3:4], sums[:, 4:7] / sums[:, 7:]], 1)).split([3, 3], 1)
    contrast = flat((near - far).square().sum(1))
    along = flat(((2 * finer_colour - near - far) * (near - far)).sum(1))
    return [torch.tanh(along / (contrast + 0.03)), torch.tanh(contrast.sqrt())]


class Level(nn.Module):
    """Doubles the resolution. A pixel mostly chooses between the nearest and farthest of its neighbours,
    which makes edges sharp and gives flat surfaces no way to copy texture."""

    def __init__(self, state: int, guide: int, width: int, freedom: float) -> None:
        super().__init__()
        self.freedom = freedom
        self.narrow = nn.Conv2d(state, width, 1)
        self.look = nn.Conv2d(guide + 4, width, 1)
        self.think = nn.Sequential(conv(width, width), conv(width, width)) if freedom else conv(width, width)
        self.choose = silent(nn.Conv2d(width, 2, 1))

    def forward(self, state: Tensor, nearness: Tensor, guide: Tensor, colour: Tensor, finer_colour: Tensor) -> tuple[Tensor, Tensor]:
        larger, high, low = double(nearness), F.max_pool2d(nearness, 3, 1, 1), -F.max_pool2d(-nearness, 3, 1, 1)
        middle = flat(larger)
        above, below = flat(double(high)) - middle, middle - flat(double(low))
        with torch.no_grad():
            signs = [torch.tanh(2 * above), torch.tanh(2 * below), *colour_evidence(nearness, low, high, colour, finer_colour)]
            evidence = torch.cat([sign.reshape(larger.shape) for sign in signs], 1)
        state = double(self.narrow(state)) + self.look(torch.cat([guide, evidence.contiguous(memory_format=torch.channels_last)], 1))
        state = state + self.think(F.relu(state))
        choice, shift = map(flat, self.choose(state).float().split([1, 1], 1))
        choice = torch.tanh(choice)
        return state, (middle + torch.where(choice > 0, above, below) * choice + self.freedom * shift).reshape(larger.shape)


class LastLevel(nn.Module):
    """Doubles the resolution once more, but makes the choices of four pixels at a time, which is many times quicker."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.think = conv(width, width)
        self.choose = silent(nn.Conv2d(width, 8, 1))

    def forward(self, state: Tensor, nearness: Tensor, guide: Tensor) -> Tensor:
        above, below = F.max_pool2d(nearness, 3, 1, 1) - nearness, F.max_pool2d(-nearness, 3, 1, 1) + nearness
        up, down = torch.tanh(self.choose(self.think(state + guide)).float()).split([4, 4], 1)
        return double(nearness) + F.pixel_shuffle(up * above + down * below, 2)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Conv2d(FEATURES, TRUNK + PLAIN + BYPASS + SHAPES, 1)
        self.trunk, self.plain, self.doubt = Trunk(), Plain(), Doubt()
        self.compass = nn.Sequential(nn.Linear(TRUNK, 32), nn.GELU(), nn.Linear(32, 2))
        self.split = nn.Conv2d(TRUNK + BYPASS, 4 * 32, 1)
        self.shape = nn.Sequential(nn.Conv2d(TRUNK + SHAPES, 96, 1), nn.GELU(), nn.Conv2d(96, 96, 3, padding=1), nn.GELU())
        self.halves, self.quarters = silent(nn.Conv2d(96, 4 * 32, 1)), nn.Conv2d(96, 16 * 8, 1)
        self.see = nn.ModuleList([conv(3, 16, 2), conv(16, 16, 2), conv(16, 32, 2)])
        self.levels = nn.ModuleList([Level(TRUNK, 64, 48, 0.3), Level(48, 24, 32, 0.1), Level(32, 16, 16, 0)])
        self.last_level = LastLevel(16)
        self.fine_doubt = nn.Sequential(nn.Conv2d(32 + 4, 16, 1), nn.GELU(), nn.Conv2d(16, 1, 1))

    def understand(self, features: Tensor) -> dict[str, Tensor]:
        """All that has one value for each patch."""
        for_trunk, for_plain, for_decoder = self.project(features).split([TRUNK, PLAIN, BYPASS + SHAPES], 1)
        (state, first), second = self.trunk(for_trunk.permute(0, 2, 3, 1)), self.plain(for_plain.permute(0, 2, 3, 1))
        mean = standardise(first + PLAIN_SHARE * (second.detach() - first))
        return {"state": state, "first": first, "second": second, "mean": mean, "bypass": F.gelu(for_decoder),
                "log_error": self.doubt(state, mean, (first - second).abs())}

    def roll(self, state: Tensor) -> Tensor:
        """The cosine and sine of the angle by which the picture is turned anticlockwise. Doubt shortens them."""
        return self.compass(state.mean((2, 3)))

    def sharpen(self, bypass: Tensor, state: Tensor, nearness: Tensor, log_error: Tensor, picture: Tensor) -> tuple[list[Tensor], Tensor]:
        """Nearness at 2, 4, 8 and 16 cells a patch, and the log of its error at 4. The picture has 16."""
        bypass, shapes = bypass.split([BYPASS, SHAPES], 1)
        shapes = self.shape(torch.cat([state, shapes], 1))
        colours = [4 * (picture - 0.45)]
        guides = [colours[0]]
        for see in self.see:
            guides.append(see(guides[-1]))
        for _ in range(4):
            colours.append(F.avg_pool2d(colours[-1], 2))
        guides[3] = torch.cat([guides[3], F.pixel_shuffle(self.split(torch.cat([state, bypass], 1)) + self.halves(shapes), 2)], 1)
        guides[2] = torch.cat([guides[2], F.pixel_shuffle(self.quarters(shapes), 4)], 1)
        states, maps = [], []
        for level, scale in zip(self.levels, (3, 2, 1)):
            state, nearness = level(state, nearness, guides[scale], colours[scale + 1], colours[scale])
            states.append(state)
            maps.append(nearness)
        maps.append(self.last_level(state, nearness, guides[1]))
        log_error = F.interpolate(log_error, scale_factor=4, mode="bilinear")
        steps = [F.max_pool2d(maps[1], size, 1, size // 2) + F.max_pool2d(-maps[1], size, 1, size // 2) for size in (3, 5)]
        evidence = torch.cat([states[1], maps[1], *((step + 0.03).log() for step in steps)], 1).detach()
        return maps, log_error + self.fine_doubt(torch.cat([log_error, evidence], 1))

    def forward(self, features: Tensor, picture: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Nearness, the log of its error, and the roll."""
        parts = self.understand(features)
        maps, log_error = self.sharpen(parts["bypass"], parts["state"], parts["mean"], parts["log_error"], picture)
        return maps[-1], log_error, self.roll(parts["state"])
