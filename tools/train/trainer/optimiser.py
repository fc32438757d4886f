"""Muon (Jordan and others, 2024): momentum, with each layer's update made orthogonal. On a CPU
its extra arithmetic is small beside the steps that it saves."""

import torch
from torch import Tensor


def orthogonalise(matrix: Tensor) -> Tensor:
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
    return x.T if tall else x


class Muon:
    MOMENTUM = 0.95

    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self.weights = weights
        self.decay = decay
        self.velocities = [torch.zeros_like(weight) for weight in weights]

    def step(self, rate: float) -> None:
        with torch.no_grad():
            for weight, velocity in zip(self.weights, self.velocities, strict=True):
                assert weight.grad is not None
                velocity.lerp_(weight.grad, 1 - self.MOMENTUM)
                update = orthogonalise(weight.grad.lerp(velocity, self.MOMENTUM).flatten(1))
                scale = max(1.0, update.shape[0] / update.shape[1]) ** 0.5
                weight.mul_(1 - rate * self.decay)
                weight.sub_(update.reshape(weight.shape), alpha=rate * scale)
