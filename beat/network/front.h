// The layers that turn each frame's bands and rises into one row.
#ifndef BEAT_NETWORK_FRONT_H
#define BEAT_NETWORK_FRONT_H

#include "beat/network/layer.h"
#include "beat/spectrum/spectrum.h"

/// Values in a row, and the most frames in one call.
enum { BL_NETWORK_WIDTH = 48, BL_FRONT_FRAMES = 32 };

typedef struct {
    bl_layer first, second, gather, rises;
} bl_front;

bl_front bl_load_front(bl_layer_source *source);

/// Writes the rows of `count` frames from `first`, in a song that silence pads to `padded_count`.
void bl_run_front(const bl_front *front, const bl_spectrum *spectrum, long padded_count, long first,
                  long count, float *rows);

#endif
