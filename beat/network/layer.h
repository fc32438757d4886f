// The network's one kernel: every layer is a sum of matrix products over shifted rows.
#ifndef BEAT_NETWORK_LAYER_H
#define BEAT_NETWORK_LAYER_H

#include "beatline/base.h"

/// Rows are worked in groups of BL_ROW_GROUP, and outputs in groups of BL_OUTPUT_GROUP.
enum { BL_ROW_GROUP = 8, BL_OUTPUT_GROUP = 16 };
/// Zeros pad a song to a multiple of this many rows, which is whole groups at any rate.
enum { BL_ROW_MULTIPLE = 32 };

static inline long bl_padded_rows(size_t count) {
    return ((long)count + BL_ROW_MULTIPLE - 1) / BL_ROW_MULTIPLE * BL_ROW_MULTIPLE;
}

typedef struct {
    int taps;    ///< Moments that it looks at.
    int inputs;  ///< Adjacent values that it reads at each.
    int outputs; ///< Rounded up to whole groups.
    /// For each group of outputs: their biases, then their weights by tap and input.
    const float *weights;
} bl_layer;

/// A network as the trainer exports it: 8-bit weights, with a scale and a bias for each output.
typedef struct {
    const int8_t *weights;
    size_t weight_count;
    const float *scales, *biases;
    size_t output_count;
} bl_packed_network;

/// Of the exported file that the source file includes.
#define BL_INCLUDED_NETWORK                                                                        \
    ((bl_packed_network){WEIGHTS, sizeof WEIGHTS, SCALES, BIASES, sizeof BIASES / sizeof(float)})

/// Hands out a network's layers in order.
typedef struct {
    bl_packed_network unread;
    float *room, *next, *end;
} bl_layer_source;

bool bl_open_layers(bl_packed_network network, bl_layer_source *source);
bl_layer bl_next_layer(bl_layer_source *source, int taps, int inputs, int outputs);
/// Frees the weights of all the layers that it gave.
void bl_close_layers(bl_layer_source *source);

/// Row r reads from `values + r * row_step + tap * tap_step`.
typedef struct {
    const float *values;
    long row_step, tap_step;
} bl_layer_input;

/// Writes `rows` rows of outputs, plus `addend` if that is not NULL, and no lower than `floor`.
void bl_apply_layer(const bl_layer *layer, bl_layer_input input, long rows, const float *addend,
                    float floor, float *output);

/// A rectified convolution over time, blended and added to its input. At most 64 values wide.
typedef struct {
    bl_layer spread, blend;
    int dilation;
} bl_block;

bl_block bl_next_block(bl_layer_source *source, int taps, int width, int dilation);

/// Reads as many rows before and after `input` as the block reaches.
void bl_apply_block(const bl_block *block, const float *input, long rows, float *output);

/// Rows for a whole song, with zeros before and after, and a spare to write the next stage into.
typedef struct {
    float *memory; ///< For the caller to free.
    float *now, *spare;
    long rows;
    int width;
} bl_rows;

bool bl_make_rows(bl_rows *made, long rows, int width);
void bl_swap_rows(bl_rows *rows);

#endif
