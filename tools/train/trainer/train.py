"""The training loop."""

import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from .batches import Batches
from .layout import HEADS, NOTE_HEADS
from .model import Network
from .optimiser import Optimiser

BATCH_SIZE = 12
WEIGHT_DECAY = 0.022
REPORT_STEPS = 500
HEAD_WEIGHTS = {
    "beat": 1.0,
    "downbeat": 2.2,
    "onset": 0.4,
    "drums": 0.15,
    "bass": 0.25,
    "melody": 0.3,
    "sustain": 0.04,
    "pitch": 0.06,
} | dict.fromkeys(NOTE_HEADS, 0.25)


def loss_of(output: Tensor, values: Tensor, weights: Tensor) -> Tensor:
    is_pitch = output.new_tensor([head == "pitch" for head in HEADS]).bool()
    losses = torch.where(
        is_pitch,
        functional.smooth_l1_loss(output, values, reduction="none", beta=0.2),
        functional.binary_cross_entropy_with_logits(output, values, reduction="none"),
    )
    return (losses * weights).mean((0, 1)) @ output.new_tensor([HEAD_WEIGHTS[h] for h in HEADS])


def train(network: Network, batches: Batches, steps: int, checkpoint: Path) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device, memory_format=torch.channels_last)
    outer = [network.first, network.rises, network.local_heads, network.heads]
    optimiser = Optimiser(network, outer, steps, WEIGHT_DECAY)
    started, total = time.monotonic(), 0.0
    for step in range(steps):
        arrays = batches.batch(BATCH_SIZE, step / steps)
        features, values, weights, shifts = (torch.from_numpy(a).to(device) for a in arrays)
        with torch.autocast(device, torch.bfloat16):
            output = network(features)
        loss = loss_of(output.float() + shifts, values, weights)
        optimiser.step(loss)
        total += loss.item()
        if (step + 1) % REPORT_STEPS == 0 or step + 1 == steps:
            mean, seconds = total / (step % REPORT_STEPS + 1), time.monotonic() - started
            print(f"step {step + 1}: loss {mean:.4f}, {seconds:.0f} s", flush=True)
            torch.save(network.state_dict(), checkpoint)
            total = 0
