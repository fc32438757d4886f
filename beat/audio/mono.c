#include "beat/audio/mono.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

enum {
    REACH = BL_DECIMATOR_REACH,
    ROWS = BL_DECIMATOR_ROWS,
    INPUT_SAMPLES = 4096,
    SURVEY_STEP = 127, ///< A prime, so that it seldom keeps step with the music.
};

static const double TARGET_RATE = 22050;

// Unequal, so that a sound in opposite phase on the two sides loses 12 dB rather than everything.
static const float LEFT = 0.625F, RIGHT = 0.375F;

// A mix with less than this share of the loudest channel's power in it has cancelled out.
static const double CANCELLED = 0.05;
// An offset with less than this share of the song's power is left alone.
static const double OFFSET_SHARE = 0.0025;

static float channel_weight(int channel, int channels) {
    return channels == 1 ? 1 : (channel % 2 ? RIGHT : LEFT) * 2 / (float)channels;
}

BL_VECTORISED static void mix_stereo(const float *restrict samples, size_t frames,
                                     float *restrict mono) {
    for (size_t i = 0; i < frames; i++) {
        mono[i] = LEFT * samples[2 * i] + RIGHT * samples[2 * i + 1];
    }
}

void bl_audio_mix(const float *samples, size_t frames, int channels, float *mono) {
    if (channels == 2) {
        mix_stereo(samples, frames, mono);
        return;
    }
    memset(mono, 0, frames * sizeof *mono);
    for (int channel = 0; channel < channels; channel++) {
        float weight = channel_weight(channel, channels);
        for (size_t i = 0; i < frames; i++) {
            mono[i] += weight * samples[i * channels + channel];
        }
    }
}

int bl_decimation_factor(double rate) {
    return bl_factor_towards(rate, TARGET_RATE);
}

static void survey(const float *samples, size_t frames, int channels, bl_moments *moments) {
    bl_moments sums = *moments;
    for (size_t i = 0; i < frames; i += SURVEY_STEP) {
        double value = samples[i * channels];
        sums = (bl_moments){sums.count + 1, sums.sum + value, sums.squares + value * value};
    }
    *moments = sums;
}

static void read_and_mix(bl_mono *mono, size_t wanted) {
    float *mixed = mono->mixed + mono->filled;
    size_t frames = mono->decoder->read(mono->decoder, mono->input, wanted);
    if (mono->channels == 1 || mono->only_channel != BL_ALL_CHANNELS) {
        bl_gather(mono->input + BL_MAX(mono->only_channel, 0), mono->channels, (long)frames, mixed);
    } else {
        bl_audio_mix(mono->input, frames, mono->channels, mixed);
    }
    for (int channel = 0; channel < mono->channels; channel++) {
        survey(mono->input + channel, frames, mono->channels, &mono->moments[channel]);
    }
    survey(mixed, frames, 1, &mono->moments[mono->channels]);
    mono->filled += frames;
    mono->frames_read += (int64_t)frames;
    mono->ended = frames < wanted;
}

/// Beyond either end the song holds its outermost value, so that an offset makes no click there.
static void fill_rows(bl_mono *mono) {
    size_t size = (size_t)ROWS * mono->decimator.factor;
    while (mono->filled < size && !mono->ended) {
        read_and_mix(mono, BL_MIN(size - mono->filled, (size_t)(INPUT_SAMPLES / mono->channels)));
    }
    for (int i = 0; mono->next_output == 0 && i < REACH * mono->decimator.factor; i++) {
        mono->mixed[i] = mono->mixed[REACH * mono->decimator.factor];
    }
    for (; mono->filled < size; mono->filled++) {
        mono->mixed[mono->filled] = mono->filled ? mono->mixed[mono->filled - 1] : 0;
    }
}

size_t bl_mono_next(bl_mono *mono, float *samples) {
    int factor = mono->decimator.factor;
    fill_rows(mono);
    bl_decimate(&mono->decimator, mono->mixed, samples);
    mono->filled = (size_t)2 * REACH * factor;
    memcpy(mono->mixed, mono->mixed + BL_MONO_BLOCK * factor, mono->filled * sizeof(float));
    int64_t left = (mono->frames_read + factor - 1) / factor - mono->next_output;
    mono->next_output += BL_MONO_BLOCK;
    return (size_t)BL_MAX(0, BL_MIN(left, BL_MONO_BLOCK));
}

bool bl_mono_open(bl_mono *mono, const bl_recording *recording, int only_channel, int64_t first,
                  bl_moments *moments) {
    int factor = bl_decimation_factor(recording->format.rate);
    *mono = (bl_mono){.channels = recording->format.channels,
                      .only_channel = only_channel,
                      .next_output = first,
                      .frames_read = first ? (first - REACH) * factor : 0,
                      .filled = first ? 0 : (size_t)REACH * factor,
                      .moments = moments,
                      .input = BL_NEW(float, INPUT_SAMPLES),
                      .mixed = BL_NEW(float, (size_t)ROWS *factor)};
    if (!bl_decimator_init(&mono->decimator, factor) || !mono->input || !mono->mixed) {
        return false;
    }
    mono->decoder = recording->start(recording, mono->frames_read);
    return mono->decoder != NULL;
}

void bl_mono_close(bl_mono *mono) {
    if (mono->decoder) {
        mono->decoder->close(mono->decoder);
    }
    bl_decimator_free(&mono->decimator);
    free(mono->input);
    free(mono->mixed);
}

static double variation(const bl_moments *moments) {
    return moments->squares - moments->sum * moments->sum / BL_MAX(moments->count, 1);
}

int bl_channel_to_keep(const bl_moments *moments, int channels) {
    int loudest = 0;
    for (int channel = 1; channel < channels; channel++) {
        loudest = variation(&moments[channel]) > variation(&moments[loudest]) ? channel : loudest;
    }
    double weight = channel_weight(loudest, channels);
    double expected = weight * weight * variation(&moments[loudest]);
    return variation(&moments[channels]) < CANCELLED * expected ? loudest : BL_ALL_CHANNELS;
}

/// In lanes, since one running sum would wait for each addition in turn.
BL_VECTORISED static double sum_samples(const float *samples, size_t count) {
    enum { LANES = 32 };
    double sums[LANES] = {0};
    size_t whole = count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += samples[i + lane];
        }
    }
    double sum = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += sums[lane] + (whole + lane < count ? samples[whole + lane] : 0);
    }
    return sum;
}

BL_VECTORISED static void subtract(float *samples, size_t count, float offset) {
    for (size_t i = 0; i < count; i++) {
        samples[i] -= offset;
    }
}

void bl_remove_offset(float *samples, size_t count, const bl_moments *mix) {
    double least = OFFSET_SHARE * mix->squares / mix->count;
    double mean = mix->sum / mix->count;
    if (mean * mean <= least) {
        return;
    }
    mean = sum_samples(samples, count) / (double)count;
    if (mean * mean > least) {
        subtract(samples, count, (float)mean);
    }
}
