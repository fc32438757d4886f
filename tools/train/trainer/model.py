"""The network. beat/network/network.c runs the same layers, in the order of `layers_of`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layout import BANDS, CONTEXT_HEADS, LOCAL_HEADS, RISES

WIDTH = 48
SLOW_WIDTH = 64
CHORD_WIDTH = 16
SLOWDOWN = 4
CHORD_DILATIONS = (2, 5, 12)
LOCAL_DILATIONS = (1, 2, 4)
SLOW_DILATIONS = (1, 2, 3, 5, 8, 13, 21, 4)
FINAL_DILATIONS = (1, 3)
DROPOUT = 0.05


def along_time(inputs: int, outputs: int, taps: int = 1, dilation: int = 1) -> nn.Conv2d:
    padding = dilation * (taps // 2)
    return nn.Conv2d(inputs, outputs, (taps, 1), padding=(padding, 0), dilation=(dilation, 1))


def regroup(x: Tensor, channels: int) -> Tensor:
    """The same values in the same order in memory, as rows of `channels`."""
    return x.permute(0, 2, 3, 1).reshape(len(x), -1, 1, channels).permute(0, 3, 1, 2)


def pool_bands(x: Tensor) -> Tensor:
    return functional.max_pool2d(x, (1, 2)).relu()


def layers_of(network: nn.Module) -> list[nn.Conv2d]:
    return [module for module in network.modules() if isinstance(module, nn.Conv2d)]


class Block(nn.Module):
    def __init__(self, width: int, taps: int, dilation: int, dropout: float = 0) -> None:
        super().__init__()
        self.dropout = nn.Dropout2d(dropout)
        self.spread = along_time(width, width, taps, dilation)
        self.blend = along_time(width, width)
        nn.init.zeros_(self.blend.weight)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.blend(self.dropout(self.spread(x).relu()))


class Chords(nn.Module):
    """Every pitch class goes through the same layers, seeing the others by their intervals from
    it, so that what is learnt in one key holds in all twelve."""

    def __init__(self, dilations: tuple[int, ...], outputs: int) -> None:
        super().__init__()
        self.first = along_time(CHORD_WIDTH, CHORD_WIDTH, 3)
        self.blocks = nn.Sequential(*(Block(CHORD_WIDTH, 3, d) for d in dilations))
        self.out = along_time(CHORD_WIDTH, outputs)

    def forward(self, harmony: Tensor) -> Tensor:
        root = torch.arange(12)[:, None]
        chord, bass = (root + torch.arange(12)) % 12, (root + torch.tensor([0, 7, 5])) % 12
        views = harmony.transpose(1, 2)[:, torch.cat([24 + chord, bass, 12 + root], 1)]
        heard = self.blocks(self.first(views.flatten(0, 1).unsqueeze(3))).relu()
        output: Tensor = self.out(2 * heard.unflatten(0, (-1, 12)).mean(1))
        return output


class Network(nn.Module):
    """Two convolutions over frequency; blocks at the frame rate, which hear notes; blocks at a
    quarter of it, which hear chords and whole bars; and blocks at the frame rate, which join both."""

    def __init__(self) -> None:
        super().__init__()
        self.chords = Chords(CHORD_DILATIONS, SLOW_WIDTH)
        self.first = nn.Conv2d(2, 16, (3, 6), stride=(1, 2), padding=(1, 2))
        self.second = nn.Conv2d(16, 32, (3, 4), stride=(1, 2), padding=(1, 1))
        self.gather = along_time(4 * 32, WIDTH)
        self.rises = along_time(RISES, WIDTH)
        self.local = nn.Sequential(*(Block(WIDTH, 3, d, DROPOUT / 2) for d in LOCAL_DILATIONS))
        self.local_heads = along_time(WIDTH, len(LOCAL_HEADS))
        self.down = along_time(SLOWDOWN * WIDTH, SLOW_WIDTH)
        self.slow = nn.Sequential(*(Block(SLOW_WIDTH, 5, d, DROPOUT) for d in SLOW_DILATIONS))
        self.up = along_time(SLOW_WIDTH, SLOWDOWN * WIDTH)
        self.final = nn.Sequential(*(Block(WIDTH, 3, d, DROPOUT / 2) for d in FINAL_DILATIONS))
        self.heads = along_time(WIDTH, len(CONTEXT_HEADS))
        for heads in (self.local_heads, self.heads):
            assert heads.bias is not None
            nn.init.constant_(heads.bias, -2)  # Most frames hold no event.

    def forward(self, features: Tensor) -> Tensor:
        """From (songs, frames, features) to (songs, frames, heads), before any sigmoid. The
        number of frames is a multiple of SLOWDOWN."""
        bands = features[..., :BANDS]
        rise = (bands - functional.pad(bands, (0, 0, 1, -1))).relu()
        x = torch.stack([bands / 2, rise * 2], 3).permute(0, 3, 1, 2)
        x = pool_bands(self.second(pool_bands(self.first(x))))
        rises = features[..., BANDS : BANDS + RISES].unsqueeze(2).permute(0, 3, 1, 2)
        local = self.local(self.gather(regroup(x, 4 * 32)) + self.rises(rises))
        chords = self.chords(features[:, ::SLOWDOWN, BANDS + RISES :])
        slow = self.slow(chords + self.down(regroup(local, SLOWDOWN * WIDTH)))
        final = self.final(local + regroup(self.up(slow), WIDTH))
        return torch.cat([self.local_heads(local), self.heads(final)], 1).squeeze(3).transpose(1, 2)
