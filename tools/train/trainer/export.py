"""Writes the weights as C, and the outputs that the C network must reproduce."""

import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import torch
from torch import nn

from .model import layers_of
from .songs import compute_features, describe_beats
from .validate import listen

NOTICE = "// Written by tools/train (python -m trainer export). Do not edit.\n"
REFERENCE_SECONDS = 24
REFERENCE_STEP = 21
REFERENCE_BEATS = 0.451 * np.arange(50)


def c_array(declaration: str, values: Iterable[str]) -> str:
    lines = textwrap.wrap(", ".join(values), 136)
    return f"static const {declaration}[] = {{\n" + "\n".join(lines).replace(" ", "") + "\n};\n"


def c_floats(name: str, values: Iterable[float]) -> str:
    return c_array(f"float {name}", (f"{value:.6e}F" for value in values))


def quantise(layer: nn.Conv2d) -> tuple[list[int], list[float]]:
    """Rounds a layer to 8 bits in place, with a scale for each output. The integers come by
    time, band, input and output, which is the order in which the C code reads them."""
    with torch.no_grad():
        scales = layer.weight.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / 127
        integers = (layer.weight / scales).round()
        layer.weight.copy_(integers * scales)
    return integers.permute(2, 3, 1, 0).int().flatten().tolist(), scales.flatten().tolist()


def write_reference_sound(path: Path) -> None:
    """The same plucked sawtooth notes as in tests/beat/network.c."""
    sample = np.arange(REFERENCE_SECONDS * 22050)
    note, age = np.divmod(sample, 5000)
    wave = (sample * (1 + note * note % 7) % 200 - 100) * (5000 - age) // 20
    soundfile.write(path, wave.astype(np.int16), 22050)


def write_weights(network: nn.Module, path: Path) -> None:
    weights: list[int] = []
    scales: list[float] = []
    biases: list[float] = []
    for layer in layers_of(network):
        integers, steps = quantise(layer)
        assert layer.bias is not None
        weights += integers
        scales += steps
        biases += layer.bias.tolist()
    path.write_text(
        NOTICE
        + c_floats("SCALES", scales)
        + c_floats("BIASES", biases)
        + c_array("int8_t WEIGHTS", map(str, weights))
    )


def export(network: nn.Module, meter_network: nn.Module, project: Path, program: Path) -> None:
    write_weights(network, project / "beat/network/weights.inc")
    write_weights(meter_network, project / "beat/network/meter_weights.inc")
    with tempfile.TemporaryDirectory() as folder:
        audio = Path(folder, "reference.wav")
        write_reference_sound(audio)
        curves = listen(network, compute_features(program, audio, 1))[::REFERENCE_STEP]
        odds = listen(meter_network, describe_beats(program, audio, REFERENCE_BEATS)[0])
    (project / "tests/beat/network_reference.inc").write_text(
        NOTICE
        + c_floats("REFERENCE", curves.flatten())
        + c_floats("METER_REFERENCE", odds.flatten())
    )
