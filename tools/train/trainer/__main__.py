"""Makes the synthetic sets, trains the two networks, and exports them. See docs/model.md."""

import argparse
from pathlib import Path
from typing import TypeVar

import torch

from .batches import MIX, Batches
from .export import export
from .meter import MeterNetwork, train_meter
from .model import Network
from .songs import FeatureStore, Song, find_songs
from .synthetic import write_sets
from .train import train
from .validate import report

PROJECT = Path(__file__).resolve().parents[3]
Module = TypeVar("Module", bound=torch.nn.Module)


def load(network: Module, checkpoint: Path | None) -> Module:
    if checkpoint:
        network.load_state_dict(torch.load(checkpoint, map_location="cpu"))
    return network


def split_songs(args: argparse.Namespace) -> tuple[list[Song], list[Song]]:
    """Those to train on, and those held out."""
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    chosen, held_out = [], []
    for song in find_songs(args.data):
        if song.held_out or song.set_name in args.unseen:
            held_out.append(song)
        elif song.set_name in MIX and (song.free or not args.free_only):
            chosen.append(song)
    return chosen, held_out


def run_train(args: argparse.Namespace) -> None:
    chosen, held_out = split_songs(args)
    store = FeatureStore(args.features, args.cache)
    network = load(Network(), args.resume)
    train(network, Batches(chosen, store, args.seed), args.steps, args.output)
    print(report(network, held_out, store))


def run_train_meter(args: argparse.Namespace) -> None:
    network = train_meter(split_songs(args)[0], args.features, args.steps, args.seed)
    torch.save(network.state_dict(), args.output)


def run_export(args: argparse.Namespace) -> None:
    export(load(Network(), args.main), load(MeterNetwork(), args.meter), PROJECT, args.features)


def main() -> None:
    listening = argparse.ArgumentParser(add_help=False)
    listening.add_argument("--features", type=Path, default=PROJECT / "build/tools/train/features")
    training = argparse.ArgumentParser(add_help=False, parents=[listening])
    training.add_argument("data", type=Path, nargs="+", help="folders with a MANIFEST.tsv")
    training.add_argument("-o", "--output", type=Path, required=True, help="the checkpoint")
    training.add_argument("--free-only", action="store_true", help="freely licensed songs alone")
    training.add_argument("--unseen", nargs="*", default=["beatles"], help="sets held out whole")
    training.add_argument("--seed", type=int, default=1)
    training.add_argument("--threads", type=int, default=1)
    parser = argparse.ArgumentParser(prog="python -m trainer", description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("synthesize", help="write the click, noise and speech sets")
    command.add_argument("folder", type=Path)
    command.set_defaults(run=lambda args: write_sets(args.folder))

    command = commands.add_parser("train", parents=[training], help="train the main network")
    command.add_argument("--cache", type=Path, required=True, help="a folder for features")
    command.add_argument("--steps", type=int, default=60000)
    command.add_argument("--resume", type=Path, help="a checkpoint to start from")
    command.set_defaults(run=run_train)

    command = commands.add_parser("train-meter", parents=[training], help="train the meter network")
    command.add_argument("--steps", type=int, default=24000)
    command.set_defaults(run=run_train_meter)

    command = commands.add_parser("export", parents=[listening], help="write both as C")
    command.add_argument("main", type=Path, help="the main network's checkpoint")
    command.add_argument("meter", type=Path, help="the meter network's checkpoint")
    command.set_defaults(run=run_export)

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
