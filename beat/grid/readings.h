// A pulse can be counted twice or half as fast, or on its off-beats. Which is the beat?
#ifndef BEAT_GRID_READINGS_H
#define BEAT_GRID_READINGS_H

#include "beat/grid/tracker.h"

/// Every `step`th half beat of a pulse, from the `first`.
typedef struct {
    int first, step;
} bl_reading;

/// The pulse as it is, doubled, halved in both ways, and its off-beats.
enum { BL_READING_COUNT = 5 };
extern const bl_reading bl_readings[BL_READING_COUNT];

/// Writes a reading's beats, at most twice `count`, and returns their number.
size_t bl_read_pulse(const double *pulse, size_t count, bl_reading reading, double *beats);

/// The reading that the beat curve and the meter network favour. False if memory ran out.
bool bl_choose_reading(const bl_evidence *evidence, const double *pulse, size_t count,
                       bl_reading *chosen);

#endif
