"""Gathers the sets that are rendered from notes."""

import re
import zlib

import numpy as np
from numpy.random import Generator

from . import arrange, desk, studio, synth
from .band import pick
from .catalog import Source
from .clone import Clone, stem
from .excerpts import ARRANGERS, generated
from .piece import BASS, EXCERPT_SECONDS, MELODY, PERCUSSION, ROLE, RUN_UP, Piece
from .screen import GTZAN_INDEX, Identity, indexed_titles, names_one_of
from .smf import END, PITCH, START, VELOCITY
from .song import RATE, Array, Song, UnusableError, constant_bpm, slug
from .store import SetWriter

PARTS = {"drums": PERCUSSION, "bass": BASS, "melody": MELODY}
SOUNDFONT_ODDS = (0, 0, 1, 1, 2)
# Sources of few but long pieces are gone through up to this many times if they fall short.
LAPS = {"groove": 2, "classical": 2, "chamber": 16}


def _seeded(*words: object) -> Generator:
    """A generator that depends on the words alone, so that excerpts do not affect each other."""
    return np.random.default_rng(zlib.crc32(repr(words).encode()))


def perform(piece: Piece, song: Song, rng: Generator, hall: bool = False) -> None:
    """Fill in a song's sound and labels from an excerpt that includes its run-up."""
    arrange.humanize(piece, rng)
    player = synth.load(synth.SOUNDFONTS[pick(rng, SOUNDFONT_ODDS)])
    dry = player.render(piece, RUN_UP + EXCERPT_SECONDS)
    if dry[int(RUN_UP * RATE) :].std() < 1e-5:
        raise UnusableError("silent")
    _label(piece, song, studio.produce(dry, rng, hall))


def record(piece: Piece, song: Song, rng: Generator) -> None:
    """Like `perform`, but with a loose lead, and the parts recorded apart and mixed."""
    arrange.humanize(piece, rng)
    arrange.loosen_lead(piece, rng)
    player = synth.load(synth.SOUNDFONTS[pick(rng, SOUNDFONT_ODDS)])
    _label(piece, song, studio.master(desk.mix(piece, player, rng), rng))


def _label(piece: Piece, song: Song, audio: Array) -> None:
    first = int(RUN_UP * RATE)
    song.audio = audio[first : first + int(EXCERPT_SECONDS * RATE)]
    heard = piece.window(RUN_UP, EXCERPT_SECONDS)
    notes = heard.notes[heard.notes[:, START] > 0]
    song.beats, song.places, song.onsets = heard.beats, heard.places, notes[:, START]
    song.bpm = constant_bpm(song.beats)
    for name, role in PARTS.items():
        rows = notes[notes[:, ROLE] == role]
        length = np.maximum(np.minimum(rows[:, END], EXCERPT_SECONDS) - rows[:, START], 0)
        song.parts[name] = np.column_stack([rows[:, START], length, rows[:, [PITCH, VELOCITY]]])


def _identity(song: Song) -> Identity:
    return Identity("", len(song.audio) / RATE)


def gather_generated(source: Source, writer: SetWriter) -> None:
    """Write the excerpts of a source that has no files."""
    for number in range(source.limit):
        rng = _seeded(source.set, number)
        style, piece = generated(rng)
        song = Song(f"{style} {number}", "-")
        perform(piece, song, rng)
        writer.add(source, song, _identity(song))


def tune_name(path: str) -> str:
    """What versions of a song share: the last words of "artist title (remark) number"."""
    name = re.sub(r"\(.*|[ _]\d$", "", stem(path))
    return "".join(slug(name[-48:]).split("_")[-3:])


def gather(source: Source, clone: Clone, writer: SetWriter, tests: list[Identity]) -> None:
    """Write an excerpt of each usable file in random order, up to the source's limit."""
    files = sorted({clone.blobs[path]: path for path in clone.matching(source.pattern)}.values())
    order = [files[i] for i in _seeded(source.repo).permutation(len(files))]
    laps = LAPS.get(source.reader, 1)
    covers = source.reader == "cover"
    titles = {test.title for test in tests}
    if covers:
        titles |= indexed_titles(clone.neighbour(*GTZAN_INDEX).text("index.txt"))
    tunes = set(map(tune_name, writer.paths()))
    kept = 0
    for lap, path in ((lap, path) for lap in range(laps) for path in order):
        rng = _seeded(source.repo, path, lap)
        song = Song(stem(path), path)
        try:
            if names_one_of(stem(path), titles):
                raise UnusableError("in a test set")
            if covers and tune_name(path) in tunes:
                raise UnusableError("another version is in the set")
            piece = ARRANGERS[source.reader](clone, path, rng)
            if covers:
                record(piece, song, rng)
            else:
                perform(piece, song, rng, hall=source.reader in ("classical", "chamber"))
        except UnusableError as error:
            writer.drop(source, path, str(error))
            continue
        writer.add(source, song, _identity(song))
        tunes.add(tune_name(path))
        kept += 1
        if kept == source.limit:
            break
