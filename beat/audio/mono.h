// From a decoder's channels to one channel at about 22,050 Hz.
#ifndef BEAT_AUDIO_MONO_H
#define BEAT_AUDIO_MONO_H

#include "beat/audio/decimate.h"
#include "beat/audio/recording.h"

enum { BL_MONO_BLOCK = BL_DECIMATED_BLOCK, BL_ALL_CHANNELS = -1 };

/// Sums over a sparse sample of a signal.
typedef struct {
    double count, sum, squares;
} bl_moments;

/// One stretch of a song on its way to mono.
typedef struct {
    bl_decoder *decoder;
    bl_decimator decimator;
    int channels;
    int only_channel;
    int64_t next_output;
    int64_t frames_read; ///< Counted from the start of the song.
    bool ended;
    size_t filled;
    float *input, *mixed;
    bl_moments *moments; ///< One for each channel, then one for the mix.
} bl_mono;

int bl_decimation_factor(double rate);

/// Prepares to make the samples from `first` on, from all channels or only one, and adds what it
/// sees to `moments`. Close it even on failure.
bool bl_mono_open(bl_mono *mono, const bl_recording *recording, int only_channel, int64_t first,
                  bl_moments *moments);

/// Writes BL_MONO_BLOCK samples and returns how many of them count: fewer only at the end.
size_t bl_mono_next(bl_mono *mono, float *samples);

void bl_mono_close(bl_mono *mono);

/// BL_ALL_CHANNELS, or the loudest channel if the channels cancel each other in the mix.
int bl_channel_to_keep(const bl_moments *moments, int channels);

/// Takes away a constant offset, if `mix` suggests one.
void bl_remove_offset(float *samples, size_t count, const bl_moments *mix);

#endif
