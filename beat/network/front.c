#include "beat/network/front.h"

#include "base/numbers.h"
#include "base/vector.h"

#include <string.h>

/// Each convolution steps two positions along frequency, and pooling halves them again.
enum { FIRST_SPAN = 6, FIRST_OUTPUTS = 16, FIRST_POSITIONS = BL_BAND_COUNT / 2 };
enum { SECOND_SPAN = 4, SECOND_OUTPUTS = 32, SECOND_POSITIONS = FIRST_POSITIONS / 4 };
enum { TAPS = 3, GATHERED = SECOND_POSITIONS / 2 * SECOND_OUTPUTS };
/// Lines hold one frame, with zeros at both ends for the convolution to overhang.
enum { INPUT_LINE = (BL_BAND_COUNT + FIRST_SPAN - 2) * 2 };
enum { MIDDLE_LINE = (FIRST_POSITIONS / 2 + SECOND_SPAN - 2) * FIRST_OUTPUTS };

bl_front bl_load_front(bl_layer_source *source) {
    bl_front front;
    front.first = bl_next_layer(source, TAPS, FIRST_SPAN * 2, FIRST_OUTPUTS);
    front.second = bl_next_layer(source, TAPS, SECOND_SPAN * FIRST_OUTPUTS, SECOND_OUTPUTS);
    front.gather = bl_next_layer(source, 1, GATHERED, BL_NETWORK_WIDTH);
    front.rises = bl_next_layer(source, 1, BL_RISE_COUNT, BL_NETWORK_WIDTH);
    return front;
}

/// Each band's level, and its rise since the frame before.
BL_VECTORISED static void pair_with_rise(const float *restrict before, const float *restrict now,
                                         float *restrict pairs) {
    for (int band = 0; band < BL_BAND_COUNT; band++) {
        pairs[2 * band] = now[band] / 2;
        pairs[2 * band + 1] = 2 * BL_MAX(now[band] - before[band], 0);
    }
}

BL_VECTORISED static void pool(const float *restrict from, int positions, int channels,
                               float *restrict to) {
    for (int position = 0; position < positions; position += 2, from += 2 * channels) {
        for (int i = 0; i < channels; i++) {
            *to++ = BL_MAX(from[i], from[channels + i]);
        }
    }
}

void bl_run_front(const bl_front *front, const bl_spectrum *spectrum, long padded_count, long first,
                  long count, float *rows) {
    static const float silence[BL_BAND_COUNT];
    _Alignas(64) float inputs[BL_FRONT_FRAMES + 4][INPUT_LINE] = {{0}};
    _Alignas(64) float middles[BL_FRONT_FRAMES + 2][MIDDLE_LINE] = {{0}};
    _Alignas(64) float gathered[BL_FRONT_FRAMES * GATHERED];
    _Alignas(64) float wide[FIRST_POSITIONS * FIRST_OUTPUTS];
    long end = first + count;
    for (long frame = BL_MAX(first - 2, 0); frame < BL_MIN(end + 2, (long)spectrum->frame_count);
         frame++) {
        const float *now = spectrum->bands + frame * BL_BAND_COUNT;
        pair_with_rise(frame ? now - BL_BAND_COUNT : silence, now,
                       inputs[frame - first + 2] + FIRST_SPAN - 2);
    }
    for (long frame = BL_MAX(first - 1, 0); frame < BL_MIN(end + 1, padded_count); frame++) {
        long line = frame - first + 1;
        bl_layer_input input = {(float *)inputs + line * INPUT_LINE, 2 * 2, INPUT_LINE};
        bl_apply_layer(&front->first, input, FIRST_POSITIONS, NULL, 0, wide);
        pool(wide, FIRST_POSITIONS, FIRST_OUTPUTS, middles[line] + FIRST_OUTPUTS);
    }
    for (long line = 0; line < count; line++) {
        bl_layer_input input = {(float *)middles + line * MIDDLE_LINE, 2 * FIRST_OUTPUTS,
                                MIDDLE_LINE};
        bl_apply_layer(&front->second, input, SECOND_POSITIONS, NULL, 0, wide);
        pool(wide, SECOND_POSITIONS, SECOND_OUTPUTS, gathered + line * GATHERED);
    }
    float rises[BL_FRONT_FRAMES * BL_RISE_COUNT] = {0};
    long sounding = BL_MIN(count, (long)spectrum->frame_count - first);
    memcpy(rises, spectrum->rises + first * BL_RISE_COUNT,
           (size_t)sounding * BL_RISE_COUNT * sizeof *rises);
    float *from_rises = (float *)middles;
    bl_apply_layer(&front->rises, (bl_layer_input){rises, BL_RISE_COUNT, 0}, count, NULL, -INFINITY,
                   from_rises);
    bl_apply_layer(&front->gather, (bl_layer_input){gathered, GATHERED, 0}, count, from_rises,
                   -INFINITY, rows);
}
