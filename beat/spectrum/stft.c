#include "beat/spectrum/stft.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

static const double WINDOW_SECONDS[] = {
    [BL_MEL_BANDS] = 1024.0 / 22050, [BL_SEMITONES] = 4096.0 / 22050};
static const double LOWEST_HZ = 30;
static const double HIGHEST_HZ = 10000;
static const double LOWEST_SEMITONE_HZ = 41.2034;
/// Compression turns from linear to logarithmic 50 dB under the song's level.
static const double COMPRESSION_GAIN = 300;

double bl_band_frequency(int band) {
    double mel =
        bl_mix(log1p(LOWEST_HZ / 700), log1p(HIGHEST_HZ / 700), (band + 1.0) / (BL_BAND_COUNT + 1));
    return 700 * expm1(mel);
}

static bool add_tap(bl_stft *stft, int bin, int filter, double weight) {
    return weight <= 0 || bin >= stft->bin_count ||
           BL_APPEND(stft->taps, stft->tap_count, (bl_filter_tap){bin, filter, (float)weight});
}

static bool add_mel_filter(bl_stft *stft, int band, double bin_hz) {
    double low = bl_band_frequency(band - 1) / bin_hz;
    double centre = bl_band_frequency(band) / bin_hz;
    double high = bl_band_frequency(band + 1) / bin_hz;
    bool added = true;
    for (int bin = (int)low; added && bin <= high; bin++) {
        double weight = fmin((bin - low) / (centre - low), (high - bin) / (high - centre));
        added = add_tap(stft, bin, band, weight);
    }
    return added;
}

/// Where a bin spans more than a semitone, it is shared among them.
static bool add_semitone_filter(bl_stft *stft, int semitone, double bin_hz) {
    double centre = LOWEST_SEMITONE_HZ * exp2(semitone / 12.0) / bin_hz;
    double reach = fmax(1, centre * (exp2(1 / 12.0) - 1));
    double height = centre * (exp2(1 / 12.0) - 1) / reach;
    bool added = true;
    for (int bin = (int)fmax(1, centre - reach); added && bin <= centre + reach; bin++) {
        added = add_tap(stft, bin, semitone, height * (1 - fabs(bin - centre) / reach));
    }
    return added;
}

static void shape_window(bl_stft *stft, double seconds) {
    double length = fmin(stft->size, seconds * stft->rate);
    // A Hann window keeps 3/8 of the power, and half of the spectrum is mirrored. Parting
    // two frames doubles each.
    double gain = sqrt(2 / (0.375 * length * stft->size)) / 2;
    for (int i = 0; i < stft->size; i++) {
        double phase = (i - stft->size / 2.0) / length;
        stft->window[i] = fabs(phase) < 0.5 ? (float)(gain * (1 + cos(2 * M_PI * phase)) / 2) : 0;
    }
}

bool bl_stft_init(bl_stft *stft, double rate, bl_filter_bank bank) {
    // Powers of two are far the fastest; the window gives up to an eighth to fit one.
    int size = 16;
    while (size < 0.875 * WINDOW_SECONDS[bank] * rate) {
        size *= 2;
    }
    double bin_hz = rate / size;
    int bin_count = (int)fmin(size / 2.0, HIGHEST_HZ / bin_hz) + 1;
    *stft = (bl_stft){
        .rate = rate,
        .size = size,
        .bin_count = bin_count,
        .plan = kiss_fft_alloc(size, 0, NULL, NULL),
        .window = BL_NEW(float, size),
        .edge = BL_NEW(float, 2 * size),
        .paired = BL_NEW(kiss_fft_cpx, size),
        .transformed = BL_NEW(kiss_fft_cpx, size + 1),
        .power = bl_allocate(bin_count, sizeof *stft->power),
    };
    bool ready = stft->plan && stft->window && stft->edge && stft->paired && stft->transformed &&
                 stft->power;
    bool by_mel = bank == BL_MEL_BANDS;
    for (int filter = 0; ready && filter < (by_mel ? BL_BAND_COUNT : BL_SEMITONE_COUNT); filter++) {
        ready = (by_mel ? add_mel_filter : add_semitone_filter)(stft, filter, bin_hz);
    }
    if (ready) {
        shape_window(stft, WINDOW_SECONDS[bank]);
    }
    return ready;
}

void bl_stft_free(bl_stft *stft) {
    kiss_fft_free(stft->plan);
    free(stft->window);
    free(stft->edge);
    free(stft->paired);
    free(stft->transformed);
    free(stft->power);
    free(stft->taps);
    *stft = (bl_stft){0};
}

long bl_frame_centre(double rate, long frame) {
    return lround((double)frame * rate / BL_FRAME_RATE);
}

const float *bl_frame_samples(bl_frame frame, long size, float *room) {
    long start = frame.centre - size / 2;
    long from = BL_MAX(0, -start);
    long to = BL_MIN(size, (long)frame.count - start);
    if (to - from == size) {
        return frame.samples + start;
    }
    memset(room, 0, (size_t)size * sizeof *room);
    if (from < to) {
        memcpy(room + from, frame.samples + (start + from), (size_t)(to - from) * sizeof *room);
    }
    return room;
}

BL_VECTORISED static void apply_window(kiss_fft_cpx *restrict paired, const float *first,
                                       const float *second, const float *window, int size) {
    for (int i = 0; i < size; i++) {
        paired[i].r = first[i] * window[i];
        paired[i].i = second[i] * window[i];
    }
}

/// The powers of both frames side by side. The mirror images are first put in order, as whole
/// words, because the compiler does not vectorise a loop that reads pairs backwards.
BL_VECTORISED static void part_powers(const kiss_fft_cpx *restrict transformed, int size, int count,
                                      kiss_fft_cpx *restrict powers) {
    for (long bin = 0; bin < count; bin++) {
        uint64_t mirror;
        memcpy(&mirror, transformed + size - bin, sizeof mirror);
        memcpy(powers + bin, &mirror, sizeof mirror);
    }
    for (long bin = 0; bin < count; bin++) {
        kiss_fft_cpx first = bl_part_pair(transformed[bin], powers[bin], 0);
        kiss_fft_cpx second = bl_part_pair(transformed[bin], powers[bin], 1);
        powers[bin].r = first.r * first.r + first.i * first.i;
        powers[bin].i = second.r * second.r + second.i * second.i;
    }
}

/// Working them out in order and scattering them afterwards lets the arithmetic be vectorised.
static void keep_powers(const bl_stft *stft, int lane) {
    const kiss_fft_cpx *pairs = stft->paired;
    float(*power)[BL_STFT_LANES] = stft->power;
    part_powers(stft->transformed, stft->size, stft->bin_count, stft->paired);
    for (int bin = 0, count = stft->bin_count; bin < count; bin++) {
        memcpy(&power[bin][lane], pairs + bin, sizeof *pairs);
    }
}

void bl_stft_transform(bl_stft *stft, bl_frame first, bl_frame second, int lane) {
    int size = stft->size;
    apply_window(stft->paired, bl_frame_samples(first, size, stft->edge),
                 bl_frame_samples(second, size, stft->edge + size), stft->window, size);
    kiss_fft(stft->plan, stft->paired, stft->transformed);
    stft->transformed[size] = stft->transformed[0]; // Bin 0 is its own mirror image.
    keep_powers(stft, lane);
}

BL_VECTORISED static void sum_taps(const bl_stft *stft, float (*restrict power)[BL_STFT_LANES]) {
    for (size_t i = 0; i < stft->tap_count; i++) {
        bl_filter_tap tap = stft->taps[i];
        const float *restrict from = stft->power[tap.bin];
#pragma GCC unroll 1
        for (int lane = 0; lane < BL_STFT_LANES; lane++) {
            power[tap.filter][lane] += tap.weight * from[lane];
        }
    }
}

void bl_stft_filter(const bl_stft *stft, float power[BL_FILTER_COUNT][BL_STFT_LANES]) {
    memset(power, 0, BL_FILTER_COUNT * sizeof *power);
    sum_taps(stft, power);
}

/// The logarithm of a number from 1 up, to 2e-5. Unlike logf it vectorises.
static inline float quick_log(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    float exponent = (float)((int32_t)(bits >> 23) - 127);
    bits = (bits & 0x7fffffU) | 0x3f800000U;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof bits);
    float z = (mantissa - 1) / (mantissa + 1);
    float square = z * z;
    return exponent * (float)M_LN2 +
           z * (2 + square * (2 / 3.0F + square * (2 / 5.0F + square * (2 / 7.0F))));
}

BL_VECTORISED static void compress(float *powers, size_t count, float gain) {
    for (size_t i = 0; i < count; i++) {
        powers[i] = quick_log(1 + gain * sqrtf(powers[i]));
    }
}

void bl_compress_powers(float *powers, size_t count, double level) {
    compress(powers, count, (float)(COMPRESSION_GAIN / sqrt(level)));
}
