// The layers that hear harmony. Every pitch class goes through the same ones, seeing the others by
// their intervals from it, so that what is learnt in one key holds in all twelve.
#ifndef BEAT_NETWORK_CHORDS_H
#define BEAT_NETWORK_CHORDS_H

#include "beat/network/layer.h"
#include "beat/spectrum/harmony.h"

enum { BL_CHORD_WIDTH = 16, BL_CHORD_BLOCKS = 3 };

/// Takes the next layers from `source`, and writes one of `rows` for each harmony and for the
/// silence that pads the song. False if memory ran out.
bool bl_run_chords(bl_layer_source *source, const int dilations[BL_CHORD_BLOCKS],
                   const bl_harmony *harmonies, size_t count, int threads, bl_rows *rows);

#endif
