"""Tests of the readers of charts and MIDI files."""

import io
import json
import re
import struct
import unittest
import zipfile

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from gather import (
    musicxml,
    read_beatles,
    read_dwi,
    read_funkin,
    read_groove,
    read_guitar,
    read_osu,
    read_stepmania,
    smf,
)
from gather.catalog import load_sources
from gather.piece import from_score
from gather.song import UnusableError, slug, unused_name
from gather.tempo import lay_bars


def midi_file(events: bytes, division: int = 96) -> bytes:
    """A file of one track."""
    header = b"MThd" + struct.pack(">IHHH", 6, 0, 1, division)
    return header + b"MTrk" + struct.pack(">I", len(events)) + events


def engraved(*parts: list[str]) -> bytes:
    """An .mxl file in three-four time at 60 BPM, from each part's bars."""
    opening = (
        "<attributes><divisions>2</divisions><time><beats>3</beats><beat-type>4</beat-type></time>"
        '</attributes><direction><sound tempo="60"/></direction>'
    )
    listed = "<score-part><midi-program>41</midi-program></score-part>" * len(parts)
    played = "".join(
        f"<part><measure>{opening}{'</measure><measure>'.join(bars)}</measure></part>"
        for bars in parts
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("META-INF/container.xml", '<c><rootfile full-path="a.xml"/></c>')
        archive.writestr("a.xml", f"<score><part-list>{listed}</part-list>{played}</score>")
    return file.getvalue()


def written(step: str, eighths: int, more: str = "") -> str:
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>" if step else "<rest/>"
    return f"<note>{more}{pitch}<duration>{eighths}</duration></note>"


class MusicXmlTest(unittest.TestCase):
    def test_bars_start_after_an_upbeat(self) -> None:
        piece = from_score(musicxml.parse(engraved([written("G", 2), *[written("C", 6)] * 3])))
        assert_allclose(piece.notes[:, smf.START], [0, 1, 4, 7])
        assert_allclose(piece.beats[piece.places == 1][1:], [1, 4, 7])
        self.assertEqual(piece.programs[0], 40)

    def test_chords_ties_voices_and_parts_sound_together(self) -> None:
        back = "<backup><duration>6</duration></backup>"
        upper = [
            written("C", 6) + written("E", 6, "<chord/>") + back + written("", 2) + written("G", 4),
            written("C", 2, '<tie type="stop"/>') + written("D", 4),
        ]
        notes = musicxml.parse(engraved(upper, [written("", 6), written("A", 1)])).notes
        assert_allclose(
            notes[:, :3], [(0, 4, 60), (0, 3, 64), (1, 3, 67), (3, 3.5, 69), (4, 6, 62)]
        )


class SourcesTest(unittest.TestCase):
    def test_the_non_commercial_ballroom_clips_are_not_gathered(self) -> None:
        (jku,) = (source for source in load_sources() if source.set == "jku")
        self.assertRegex("train/train1.wav", jku.pattern)
        for name in ("Media-103302(15.0-25.0)", "al_Media-1", "sb_Albums-Fire-01"):
            self.assertIsNone(re.fullmatch(jku.pattern, f"train/{name}.wav"))


class OsuTest(unittest.TestCase):
    @staticmethod
    def beatmap(timing: str, head: str = "Version:Easy", note: str = "0,0,{},1,0") -> str:
        notes = "\n".join(note.format(1000 + 500 * i, 1250 + 500 * i) for i in range(40))
        return f"Title:T\n{head}\n[TimingPoints]\n{timing}\n\n[HitObjects]\n{notes}"

    def test_tempo_change_restarts_the_bar_and_speed_change_does_not(self) -> None:
        song = read_osu.parse([self.beatmap("1000,500,3\n1200,-50,4\n2501,400,3")], "t.osu")
        assert_allclose(song.beats[:5], [1, 1.5, 2, 2.501, 2.901])
        assert song.places is not None
        assert_array_equal(song.places[:5], [1, 2, 3, 1, 2])

    def test_a_timing_point_on_every_beat_gives_no_bars(self) -> None:
        timing = "\n".join(f"{1000 + 500 * i},500,4" for i in range(40))
        self.assertIsNone(read_osu.parse([self.beatmap(timing)], "t.osu").places)

    def test_mania_holds_and_charts_of_other_recordings(self) -> None:
        mania = self.beatmap("0,500", "Version:4K\nMode: 3\nCircleSize:4", "448,0,{},128,0,{}:0")
        other = self.beatmap("0,500", "Version:Fast\nAudioFilename: fast.mp3")
        song = read_osu.parse([mania, other], "t.osu")
        self.assertEqual(list(song.charts), ["4k"])
        assert_allclose(song.charts["4k"][0], [1, 3, 0.25])

    def test_refuses_a_map_without_tempo(self) -> None:
        with self.assertRaises(UnusableError):
            read_osu.parse([self.beatmap("0,-100,4")], "t.osu")


class BeatlesTest(unittest.TestCase):
    def test_places_need_every_beat(self) -> None:
        beats, places = read_beatles.parse("0.5\t4\n1.0\t1\n")
        assert_allclose(beats, [0.5, 1])
        assert places is not None
        assert_array_equal(places, [4, 1])
        self.assertIsNone(read_beatles.parse("0.5\n1.0\t2\n")[1])


class SimfileTest(unittest.TestCase):
    NOTES = (
        "#NOTES:dance-single:Ann:Hard:9:0:\n" + ",".join(["1000\n0200\n0300\n000M\n"] * 20) + ";"
    )

    def test_offset_tempo_change_and_stop(self) -> None:
        head = "#TITLE:T; // remark\n#OFFSET:-1\n#BPMS:0=120,4=60;#STOPS:1=0.25;"
        song = read_stepmania.parse(head + self.NOTES, "t.sm")
        assert_allclose(song.beats[:6], [1, 1.5, 2.25, 2.75, 3.25, 4.25])
        assert_allclose(
            song.charts["hard"][:3], np.array([[1, 0, 0], [1.5, 1, 0.75], [3.25, 0, 0]])
        )
        self.assertEqual(song.charters, "Ann")

    def test_ssc_chart_has_its_own_timing(self) -> None:
        chart = "#NOTEDATA:;#STEPSTYPE:dance-single;#DIFFICULTY:Easy;#OFFSET:-2;#NOTES:"
        song = read_stepmania.parse("#BPMS:0=60;" + chart + "1000," * 40 + ";", "t.ssc")
        assert_allclose(song.charts["easy"][:2, 0], [2, 6])

    def test_refuses_tricks(self) -> None:
        for timing in ("#BPMS:0=120,4=-120;", "#BPMS:0=120;#WARPS:4=2;", ""):
            with self.assertRaises(UnusableError):
                read_stepmania.parse(timing + self.NOTES, "t.sm")

    def test_dwi_strides_jumps_and_holds(self) -> None:
        steps = "B0(48)2!202<46>" + "4" * 40
        song = read_dwi.parse(f"#BPM:60;#GAP:500;#SINGLE:BASIC:3:{steps};", "t.dwi")
        expected = [[0.5, 0, 0], [0.5, 3, 0], [1.5, 0, 0], [1.75, 2, 0], [2, 1, 1], [3.5, 0, 0]]
        assert_allclose(song.charts["basic"][:6], np.array(expected))


class GuitarTest(unittest.TestCase):
    def test_chart(self) -> None:
        notes = "".join(f"{192 * i} = N 2 {384 * (i == 0)}\n{192 * i} = N 5 0\n" for i in range(40))
        text = (
            '[Song]\n{\nName = "T"\nResolution = 192\n}\n'
            "[SyncTrack]\n{\n0 = TS 3\n0 = B 120000\n}\n"
            f"[ExpertSingle]\n{{\n{notes}}}"
        )
        song = read_guitar.parse_chart(text, "notes.chart")
        assert song.places is not None
        assert_array_equal(song.places[:4], [1, 2, 3, 1])
        assert_allclose(song.charts["expert"][:2], np.array([[0, 2, 1], [0.5, 2, 0]]))

    def test_midi(self) -> None:
        song = read_guitar.parse_midi(midi_file(b"\x00\x90\x61\x40\x30\x61\x00" * 40), "notes.mid")
        assert_allclose(song.charts["expert"][:2], np.array([[0, 1, 0], [0.25, 1, 0]]))


class FunkinTest(unittest.TestCase):
    def test_sides_events_and_tempo_change(self) -> None:
        notes = [[100 * i, 1, 0] for i in range(40)]
        sections = [
            {"mustHitSection": False, "sectionNotes": [*notes, [5, -1, "Hey!", "", ""]]},
            {
                "mustHitSection": True,
                "changeBPM": True,
                "bpm": 60,
                "sectionNotes": [[9000, 1, 250]],
            },
        ]
        text = json.dumps({"song": {"bpm": 120, "notes": sections}}) + "\0\0"
        song = read_funkin.parse({"hard": text}, "songs/t/Inst.ogg")
        assert_allclose(song.beats[3:6], [1.5, 2, 3])
        assert_allclose(song.charts["hard"][[0, -1]], np.array([[0, 5, 0], [9, 1, 0.25]]))
        self.assertEqual(len(song.charts["hard"]), 41)


class MidiTest(unittest.TestCase):
    def test_running_status_tempo_and_pedal(self) -> None:
        events = (
            b"\x00\xff\x51\x03\x0f\x42\x40\x00\xc0\x05\x00\xb0\x40\x7f"
            b"\x00\x90\x3c\x50\x60\x3c\x00\x81\x40\xb0\x40\x00"
        )
        piece = from_score(smf.parse(midi_file(events)))
        assert_allclose(piece.notes[0, :4], [0, 3, 60, 80])
        self.assertEqual(piece.programs[0], 5)

    def test_damage(self) -> None:
        self.assertEqual(len(smf.parse(midi_file(b"\x00\x90\x3c\x50\x60\x3e")).notes), 1)
        for data in (b"", b"RIFF" * 9, midi_file(b""), midi_file(b"\x00\x90\x3c\x50", 0xE728)):
            with self.assertRaises(UnusableError):
                smf.parse(data)

    def test_compound_meter_counts_dotted_beats(self) -> None:
        positions, places = lay_bars([(0, 6, 8), (3, 3, 4)], 6)
        assert_allclose(positions, [0, 1.5, 3, 4, 5])
        assert_array_equal(places, [1, 2, 1, 2, 3])

    def test_drummer_behind_the_click_is_moved_onto_it(self) -> None:
        events = b"\x05\x99\x24\x64" + b"\x60\x24\x64" * 16
        groove = read_groove.parse(midi_file(events), "1_reggae_80_beat_4-4.mid")
        self.assertEqual((groove.style, groove.bars), ("reggae", 4))
        assert_allclose(groove.looped(0, 8)[:, smf.START], np.arange(32), atol=1e-9)


class NameTest(unittest.TestCase):
    def test_names_are_safe_and_distinct(self) -> None:
        self.assertEqual(slug("../Goin' Ünder!"), "goin_under")
        self.assertEqual(unused_name("a", {"a", "a_2"}), "a_3")
