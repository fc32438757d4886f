"""Parses compressed MusicXML into the score that a MIDI file of it would hold, without repeats."""

import io
import zipfile
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from .smf import DRUMS, END, START, Score
from .song import UnusableError

STEPS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
# MusicXML gives loudness as a percentage of this velocity.
FORTE = 90
SOFTEST, LOUDEST = 45, 115


def _number(element: Element, path: str, default: float = 0) -> float:
    return float(element.findtext(path) or default)


@dataclass
class _Player:
    """One part, read a bar at a time. Positions are in quarter notes."""

    channel: int
    score: Score
    notes: list[list[float]]
    divisions: float = 1
    transposition: float = 0
    meter: tuple[int, int] = (4, 4)
    velocity: float = 75
    latest: dict[float, list[float]] = field(default_factory=dict)

    def set_attributes(self, attributes: Element) -> None:
        self.divisions = _number(attributes, "divisions", self.divisions)
        self.transposition = _number(attributes, "transpose/chromatic", self.transposition)
        if top := attributes.findtext("time/beats"):
            self.meter = sum(map(int, top.split("+"))), int(_number(attributes, "time/beat-type"))

    def set_sound(self, sound: Element, at: float) -> None:
        if (tempo := float(sound.get("tempo", 0))) > 0:
            self.score.tempos.append((at, tempo))
        if dynamics := sound.get("dynamics"):
            self.velocity = min(max(float(dynamics) / 100 * FORTE, SOFTEST), LOUDEST)

    def strike(self, note: Element, start: float, length: float) -> None:
        pitch = STEPS[note.findtext("pitch/step", "C")] + _number(note, "pitch/alter")
        pitch += 12 * (_number(note, "pitch/octave") + 1) + self.transposition
        if note.find("tie[@type='stop']") is not None and pitch in self.latest:
            self.latest[pitch][END] = start + length
            return
        if note.find("notations/articulations/staccato") is not None:
            length /= 2
        self.latest[pitch] = [start, start + length, pitch, self.velocity, *[self.channel] * 2]
        self.notes.append(self.latest[pitch])

    def play(self, bar: Element, at: float) -> float:
        """Where the bar ends."""
        start = end = at
        for element in bar:
            length = _number(element, "duration") / self.divisions
            if element.tag == "attributes":
                self.set_attributes(element)
            for sound in element.iter("sound"):
                self.set_sound(sound, at)
            if element.find("chord") is None:
                start, at = at, at + (-length if element.tag == "backup" else length)
            if length and element.find("pitch") is not None and element.find("cue") is None:
                self.strike(element, start, length)
            end = max(end, at)
        return end


def parse(data: bytes) -> Score:
    """The score in an .mxl file. Only whole bars start a count, so an upbeat ends the last one."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        listed = fromstring(archive.read("META-INF/container.xml")).findall(".//rootfile")
        root = fromstring(archive.read(listed[0].attrib["full-path"]))
    parts = root.findall("part")[:DRUMS]
    programs = [
        (0, 0xC0 + channel, _number(part, ".//midi-program", 1) - 1, 0)
        for channel, part in enumerate(root.findall("part-list/score-part")[:DRUMS])
    ]
    score = Score(np.zeros(0), np.array(programs, float), tempos=[(0.0, 100.0)])
    notes: list[list[float]] = []
    players = [_Player(channel, score, notes) for channel in range(len(parts))]
    at = 0.0
    for bars in zip(*parts, strict=False):
        end = round(max(player.play(bar, at) for player, bar in zip(players, bars, strict=True)), 4)
        top, bottom = players[0].meter
        if end - at > 4 * top / bottom - 0.01:
            score.meters.append((at, top, bottom))
        at = end
    if not notes:
        raise UnusableError("no notes")
    score.notes = np.array(sorted(notes, key=lambda note: note[START]))
    return score
