// Sounds whose beats are known exactly.
#ifndef TESTS_BEAT_SOUNDS_H
#define TESTS_BEAT_SOUNDS_H

#include "beat/spectrum/spectrum.h"
#include "beatline/analysis.h"
#include "tests/support/support.h"

typedef struct {
    float *samples;
    size_t count;
    double rate;
} sound;

sound make_silence(double seconds, double rate);
void add_noise(sound target, double amplitude, uint64_t seed);

/// A tone that dies away in about 50 ms.
void add_hit(sound target, double time, double pitch, double gain);

/// A hit on every beat from `first` until `end`.
void add_hits(sound target, double bpm, double first, double end, double pitch, double gain);

/// A steady sine at a MIDI pitch, with ramps of 5 ms.
void add_note(sound target, double start, double end, int pitch, double gain);

/// Each analyses the sound, and frees it.
bl_spectrum spectrum_of(sound source);
bl_analysis analyse_with(sound source, bl_analysis_options options);
bl_analysis analyse(sound source);

/// The grid has a beat within 2 ms of each beat of `add_hits` with these values.
void assert_beats_on(const bl_timing *timing, double bpm, double first, double end);

#endif
