"""Muon (Jordan and others, 2024) for the inner layers, and Adam for the rest. Muon is momentum
with each layer's update made orthogonal; its extra arithmetic is small beside the steps saved."""

import torch
from torch import Tensor, nn

from .model import layers_of

MUON_RATE = 0.008
ADAM_RATE = 0.003
MOMENTUM = 0.95


def orthogonalise(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.T if tall else x


class Optimiser:
    def __init__(
        self, network: nn.Module, outer: list[nn.Conv2d], steps: int, decay: float
    ) -> None:
        self.network = network
        self.steps = steps
        self.taken = 0
        self.decay = decay
        layers = layers_of(network)
        self.weights = [layer.weight for layer in layers if layer not in outer]
        self.velocities = [torch.zeros_like(weight) for weight in self.weights]
        others = [layer.weight for layer in outer] + [layer.bias for layer in layers]
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)

    def step(self, loss: Tensor) -> None:
        """The pace warms up, holds, then falls to nothing over the last three fifths."""
        pace = min(1.0, (self.taken + 1) / 100, (self.steps - self.taken) / (0.6 * self.steps))
        self.taken += 1
        self.network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1, foreach=True)
        self.adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self.adam.step()
        with torch.no_grad():
            for weight, velocity in zip(self.weights, self.velocities, strict=True):
                assert weight.grad is not None
                velocity.lerp_(weight.grad, 1 - MOMENTUM)
                update = orthogonalise(weight.grad.lerp(velocity, MOMENTUM).flatten(1))
                scale = max(1.0, update.shape[0] / update.shape[1]) ** 0.5
                weight.mul_(1 - MUON_RATE * pace * self.decay)
                weight.sub_(update.reshape(weight.shape), alpha=MUON_RATE * pace * scale)
