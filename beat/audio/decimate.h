// Keeps every nth sample of a sound, without its aliases and without delay.
#ifndef BEAT_AUDIO_DECIMATE_H
#define BEAT_AUDIO_DECIMATE_H

#include <stdbool.h>

/// In output samples: those made at once, the filter's half length, and those read for a block.
enum { BL_DECIMATED_BLOCK = 1024, BL_DECIMATOR_REACH = 6 };
enum { BL_DECIMATOR_ROWS = BL_DECIMATED_BLOCK + 2 * BL_DECIMATOR_REACH };

typedef struct {
    int factor;
    float *taps;
} bl_decimator;

/// The whole factor that brings `rate` nearest to `wanted`.
int bl_factor_towards(double rate, double wanted);

/// False if memory ran out.
bool bl_decimator_init(bl_decimator *decimator, int factor);
void bl_decimator_free(bl_decimator *decimator);

/// Makes a block from BL_DECIMATOR_ROWS times `factor` samples, which start a reach before it.
void bl_decimate(const bl_decimator *decimator, const float *input, float *output);

/// Copies every `step`th value.
void bl_gather(const float *from, int step, long count, float *to);

#endif
