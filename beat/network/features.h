// What the meter network is told of each beat.
#ifndef BEAT_NETWORK_FEATURES_H
#define BEAT_NETWORK_FEATURES_H

#include "beat/spectrum/spectrum.h"

/// A beat is cut into slots, whatever its length, so one rhythm looks the same at any tempo.
enum { BL_LEVEL_SLOTS = 4, BL_LEVEL_GROUPS = 8, BL_RISE_SLOTS = 8, BL_RISE_GROUPS = 4 };

/// Levels and rises are given over their means for all the beats.
typedef struct {
    float levels[BL_LEVEL_SLOTS][BL_LEVEL_GROUPS];
    float rises[BL_RISE_SLOTS][BL_RISE_GROUPS];
    float length; ///< In octaves over half a second.
} bl_rhythm;

/// Describes each of two or more beats.
void bl_describe_beats(const bl_spectrum *spectrum, const double *beats, size_t count,
                       bl_rhythm *rhythms, bl_harmony *harmonies);

#endif
