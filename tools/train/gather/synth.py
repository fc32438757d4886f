"""Renders pieces with libfluidsynth, keeping each soundfont loaded between them."""

import ctypes
import ctypes.util
from functools import cache
from pathlib import Path

import numpy as np

from .piece import Piece
from .smf import CHANNEL, DRUMS, END, PITCH, START, VELOCITY
from .song import RATE, Array

# From the Debian packages fluid-soundfont-gm, musescore-general-soundfont-small and
# timgm6mb-soundfont.
SOUNDFONTS = (
    Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"),
    Path("/usr/share/sounds/sf3/MuseScore_General_Lite.sf3"),
    Path("/usr/share/sounds/sf2/TimGM6mb.sf2"),
)
# Acoustic drum kits, from avldrums.lv2-soundfont.
DRUM_KITS = (
    Path("/usr/share/sounds/sf2/Black_Pearl_4_LV2.sf2"),
    Path("/usr/share/sounds/sf2/Red_Zeppelin_4_LV2.sf2"),
)
BLOCK = 64  # the synthesizer takes events only between blocks of this many samples
LONGEST_DELAY = 0.04
NOTE_OFF, BEND, NOTE_ON = range(3)


@cache
def _library() -> ctypes.CDLL:
    name = ctypes.util.find_library("fluidsynth")
    if name is None:
        raise FileNotFoundError("libfluidsynth is not installed")
    library = ctypes.CDLL(name)
    library.new_fluid_settings.restype = library.new_fluid_synth.restype = ctypes.c_void_p
    for level in (2, 3):  # warnings and remarks, such as a missing drum kit's stand-in
        library.fluid_set_log_function(level, None, None)
    return library


class Synth:
    """One soundfont. It is never freed: use `load` to share it."""

    def __init__(self, soundfont: Path) -> None:
        self._lib = lib = _library()
        settings = ctypes.c_void_p(lib.new_fluid_settings())
        lib.fluid_settings_setnum(settings, b"synth.sample-rate", ctypes.c_double(RATE))
        for key, value in (
            (b"synth.reverb.active", 0),
            (b"synth.chorus.active", 0),
            (b"synth.polyphony", 56),
            (b"synth.threadsafe-api", 0),
            (b"synth.lock-memory", 0),
        ):
            lib.fluid_settings_setint(settings, key, value)
        self._synth = ctypes.c_void_p(lib.new_fluid_synth(settings))
        if not soundfont.is_file() or lib.fluid_synth_sfload(self._synth, bytes(soundfont), 1) < 0:
            raise FileNotFoundError(f"cannot load the soundfont {soundfont}")
        self._lone_kit = soundfont in DRUM_KITS
        self._delays: dict[tuple[bool, int, int], float] = {}

    def _play(self, events: Array, programs: Array, volumes: Array, seconds: float) -> Array:
        """Render rows of block number, kind, channel and two values."""
        lib, synth = self._lib, self._synth
        blocks = int(seconds * RATE) // BLOCK + 1
        out = np.zeros((2, blocks * BLOCK), np.float32)
        left, right = out[0].ctypes.data, out[1].ctypes.data

        def advance(first: int, last: int) -> None:
            lib.fluid_synth_write_float(
                synth,
                (last - first) * BLOCK,
                ctypes.c_void_p(left),
                first * BLOCK,
                1,
                ctypes.c_void_p(right),
                first * BLOCK,
                1,
            )

        lib.fluid_synth_all_sounds_off(synth, -1)
        advance(0, 8)  # the voices of the last piece end here; this is overwritten below
        lib.fluid_synth_system_reset(synth)
        lib.fluid_synth_set_interp_method(synth, -1, 1)
        for channel in range(16):
            if self._lone_kit:
                lib.fluid_synth_program_select(synth, channel, 1, 0, 0)
            else:
                lib.fluid_synth_program_change(synth, channel, int(programs[channel]))
            lib.fluid_synth_cc(synth, channel, 7, int(volumes[channel]))
        done = 0
        events = events[events[:, 0] < blocks]
        for block, kind, channel, a, b in events[np.lexsort(events.T[1::-1])].tolist():
            if block > done:
                advance(done, block)
                done = block
            if kind == NOTE_ON:
                lib.fluid_synth_noteon(synth, channel, a, b)
            elif kind == NOTE_OFF:
                lib.fluid_synth_noteoff(synth, channel, a)
            else:
                lib.fluid_synth_pitch_bend(synth, channel, a)
        advance(done, blocks)
        mono: Array = out[0] + out[1]
        return mono

    def delay(self, channel: int, program: int, pitch: int) -> float:
        """How long a note takes to reach a fifth of its level; NaN if it makes no sound."""
        drum = channel == DRUMS
        key = (drum, program, pitch if drum else pitch // 12 * 12 + 6)
        if key not in self._delays:
            note = np.array([[0, NOTE_ON, DRUMS if drum else 0, key[2], 90]])
            level = np.abs(self._play(note, np.full(16, program), np.full(16, 100), 0.15))
            rise = min(int(np.argmax(level > 0.2 * level.max())) / RATE, LONGEST_DELAY)
            self._delays[key] = rise if level.max() > 1e-5 else np.nan
        return self._delays[key]

    def render(self, piece: Piece, seconds: float) -> Array:
        """The piece's sound, with each attack at its note's time. Silent notes are removed."""
        keys = piece.notes[:, [CHANNEL, PITCH]].astype(int).tolist()
        delays = np.array([self.delay(c, int(piece.programs[c]), pitch) for c, pitch in keys])
        notes = piece.notes = piece.notes[np.isfinite(delays)]
        ons = np.round((notes[:, START] - delays[np.isfinite(delays)]) * RATE / BLOCK).clip(0)
        offs = np.maximum(np.round(notes[:, END] * RATE / BLOCK), ons + 12)
        # A note must end before its key is struck again, or its release would stop the new one.
        voice = notes[:, CHANNEL] * 128 + notes[:, PITCH]
        order = np.lexsort((ons, voice))
        again = voice[order[1:]] == voice[order[:-1]]
        first, second = order[:-1][again], order[1:][again]
        offs[first] = np.minimum(offs[first], ons[second])
        values = notes[:, [CHANNEL, PITCH, VELOCITY]]
        bends = piece.bends
        events = np.concatenate(
            [
                np.column_stack([ons, np.full(len(ons), NOTE_ON), values]),
                np.column_stack([offs, np.full(len(ons), NOTE_OFF), values]),
                np.column_stack(
                    [bends[:, 0] * RATE / BLOCK, np.full(len(bends), BEND), bends[:, [1, 2, 2]]]
                ),
            ]
        )
        return self._play(events.astype(int), piece.programs, piece.volumes, seconds)


@cache
def load(soundfont: Path) -> Synth:
    """The synthesizer of a soundfont, loaded on first use."""
    return Synth(soundfont)
