// Which pitches sound. Bars start where chords and bass notes change, and the main transform's
// window is too short to tell low semitones apart.
#ifndef BEAT_SPECTRUM_HARMONY_H
#define BEAT_SPECTRUM_HARMONY_H

#include "beatline/audio.h"

/// There is one harmony for this many frames, centred on the first.
enum { BL_HARMONY_STEP = 4, BL_PITCH_CLASSES = 12 };

/// How far each pitch class, from E upwards, stands out of the spectrum around it.
typedef struct {
    float bass[BL_PITCH_CLASSES];  ///< E1 to D#3.
    float tenor[BL_PITCH_CLASSES]; ///< E3 to D#4.
    float chord[BL_PITCH_CLASSES]; ///< E3 to D#6.
} bl_harmony;

/// Fills `count` harmonies of a song whose mean power is `level`. False if memory ran out.
bool bl_measure_harmony(const bl_audio *audio, double level, int threads, bl_harmony *harmonies,
                        size_t count);

#endif
