#include "beatline/live.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "beat/live/pulse.h"
#include "beat/onset/novelty.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CHANNELS = 64, LEAST_RATE = 4000, MAX_RATE = 768000, RECENT_FRAMES = 12 };
/// Frames over which the sound's level is averaged.
static const double LEVEL_MEMORY = 400;
static const double QUIETEST_LEVEL = 1e-14;
/// An onset's flux is this many times the recent mean, and this much more.
static const double ONSET_RATIO = 1.2;
static const double ONSET_MARGIN = 1.5;
/// Seconds from a peak of flux to the sound's start, measured on clicks.
static const double ONSET_DELAY = 0.004;

struct bl_live {
    bl_live_handler *handler;
    void *context;
    int channels;
    bl_stft stft;
    float *windows; ///< For each channel, the samples of the next frame.
    long filled;    ///< How many of them have arrived.
    long frame;
    double level;
    float last_powers[BL_BAND_COUNT];
    float fluxes[RECENT_FRAMES]; ///< The newest last.
    bl_pulse_follower pulse;
};

bl_live *bl_live_create(double rate, int channels, bl_live_handler *handler, void *context,
                        bl_error *error) {
    if (!(rate >= LEAST_RATE && rate <= MAX_RATE) || channels < 1 || channels > MAX_CHANNELS) {
        bl_set_error(error, "live input takes 1 to %d channels at %d to %d Hz, not %d at %g Hz",
                     MAX_CHANNELS, LEAST_RATE, MAX_RATE, channels, rate);
        return NULL;
    }
    bl_live *live = BL_NEW(bl_live, 1);
    if (!live || !bl_stft_init(&live->stft, rate, BL_MEL_BANDS) ||
        !(live->windows = BL_NEW(float, (size_t)channels * live->stft.size))) {
        bl_live_free(live);
        bl_set_error(error, "out of memory");
        return NULL;
    }
    live->handler = handler;
    live->context = context;
    live->channels = channels;
    live->filled = live->stft.size / 2;
    return live;
}

void bl_live_free(bl_live *live) {
    if (live) {
        bl_stft_free(&live->stft);
        free(live->windows);
        free(live);
    }
}

/// Powers are added, not samples, so that no channel can cancel another.
static void measure_powers(bl_live *live, float powers[BL_BAND_COUNT]) {
    int size = live->stft.size;
    for (int channel = 0; channel < live->channels; channel += 2) {
        const float *samples = live->windows + channel * size;
        size_t next_count = channel + 1 < live->channels ? (size_t)size : 0;
        float filtered[BL_FILTER_COUNT][BL_STFT_LANES];
        bl_stft_transform(&live->stft, (bl_frame){samples, (size_t)size, size / 2},
                          (bl_frame){samples + size, next_count, size / 2}, 0);
        bl_stft_filter(&live->stft, filtered);
        for (int band = 0; band < BL_BAND_COUNT; band++) {
            powers[band] += filtered[band][0] + filtered[band][1];
        }
    }
}

static bl_flux measure_flux(bl_live *live) {
    float bands[2][BL_BAND_COUNT] = {{0}};
    measure_powers(live, bands[1]);
    memcpy(bands[0], live->last_powers, sizeof bands[0]);
    memcpy(live->last_powers, bands[1], sizeof bands[1]);
    double power = 0;
    for (int band = 0; band < BL_BAND_COUNT; band++) {
        power += bands[1][band];
    }
    live->level += (power - live->level) / fmin((double)live->frame + 1, LEVEL_MEMORY);
    bl_compress_powers((float *)bands, 2 * (size_t)BL_BAND_COUNT, live->level + QUIETEST_LEVEL);
    return bl_spectral_flux(bands[0], bands[1]);
}

static void report(const bl_live *live, bl_live_kind kind, double time, double strength) {
    double bpm = live->pulse.steady ? 60 * BL_FRAME_RATE / live->pulse.interval : 0;
    bl_live_event event = {kind, fmax(0, time + ONSET_DELAY), bl_clamp(strength, 0, 1), bpm};
    live->handler(&event, live->context);
}

static void hear_flux(bl_live *live, bl_flux flux) {
    enum { PEAK = RECENT_FRAMES - 2 };
    float *fluxes = live->fluxes;
    memmove(fluxes, fluxes + 1, (RECENT_FRAMES - 1) * sizeof *fluxes);
    fluxes[RECENT_FRAMES - 1] = bl_total_flux(flux);
    bl_series recent = {fluxes, RECENT_FRAMES, 1};
    double excess = fluxes[PEAK] - ONSET_RATIO * bl_series_mean(recent, 0, RECENT_FRAMES);
    if (fluxes[PEAK] > fluxes[PEAK - 1] && fluxes[PEAK] >= fluxes[PEAK + 1] &&
        excess > ONSET_MARGIN) {
        double frame = (double)live->frame - (RECENT_FRAMES - 1) + bl_series_summit(recent, PEAK);
        report(live, BL_LIVE_ONSET, frame / BL_FRAME_RATE, tanh(excess / 20));
    }
    double time;
    if (bl_follow_pulse(&live->pulse, bl_pulse_flux(flux), &time)) {
        report(live, BL_LIVE_BEAT, time, live->pulse.clarity);
    }
    live->frame++;
}

void bl_live_feed(bl_live *live, const float *samples, size_t frames) {
    const float loudest = 1e6F;
    long size = live->stft.size;
    for (size_t i = 0; i < frames; i++) {
        for (int channel = 0; channel < live->channels; channel++, samples++) {
            live->windows[channel * size + live->filled] = fabsf(*samples) < loudest ? *samples : 0;
        }
        if (++live->filled < size) {
            continue;
        }
        double rate = live->stft.rate;
        long hop = bl_frame_centre(rate, live->frame + 1) - bl_frame_centre(rate, live->frame);
        hear_flux(live, measure_flux(live));
        live->filled -= hop;
        memmove(live->windows, live->windows + hop,
                (size_t)(live->channels * size - hop) * sizeof *live->windows);
    }
}

void bl_live_finish(bl_live *live) {
    for (int i = 0; i < BL_PULSE_DELAY; i++) {
        hear_flux(live, (bl_flux){0});
    }
}
