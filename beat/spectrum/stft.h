// One frame of sound into its spectrum, and spectra into bands, at any sample rate.
#ifndef BEAT_SPECTRUM_STFT_H
#define BEAT_SPECTRUM_STFT_H

#include "beatline/analysis.h"

#include <kiss_fft.h>

/// Mel bands come from a window of 46 ms, and the semitones from E1 from one of 186 ms.
typedef enum { BL_MEL_BANDS, BL_SEMITONES } bl_filter_bank;
enum { BL_SEMITONE_COUNT = 60, BL_FILTER_COUNT = BL_BAND_COUNT };
/// Frames are filtered this many at a time, one in each lane of a vector.
enum { BL_STFT_LANES = 16 };

typedef struct {
    int bin, filter;
    float weight;
} bl_filter_tap;

/// Holds scratch memory, so each thread needs its own.
typedef struct {
    double rate;
    int size;      ///< Samples in a frame.
    int bin_count; ///< Bins up to the top band's edge.
    kiss_fft_cfg plan;
    float *window;
    float *edge; ///< Room for two frames that overhang the sound.
    kiss_fft_cpx *paired, *transformed;
    float (*power)[BL_STFT_LANES];
    bl_filter_tap *taps; ///< In order of filter.
    size_t tap_count;
} bl_stft;

bool bl_stft_init(bl_stft *stft, double rate, bl_filter_bank bank);
void bl_stft_free(bl_stft *stft);

/// The sample on which a frame is centred.
long bl_frame_centre(double rate, long frame);

/// A frame is centred on a sample, with silence outside the samples.
typedef struct {
    const float *samples;
    size_t count;
    long centre;
} bl_frame;

/// A frame's `size` samples: where they lie, or in `room` if silence has to be added.
const float *bl_frame_samples(bl_frame frame, long size, float *room);

/// Transforms two frames as the two parts of one complex signal, which KissFFT does a quarter
/// faster than two real ones. Keeps their powers in the even `lane` and the one after it.
void bl_stft_transform(bl_stft *stft, bl_frame first, bl_frame second, int lane);

/// A bin of the first (0) or second (1) frame of a pair, from the pair's bin and its mirror image.
static inline kiss_fft_cpx bl_part_pair(kiss_fft_cpx up, kiss_fft_cpx down, int which) {
    return which ? (kiss_fft_cpx){up.i + down.i, down.r - up.r}
                 : (kiss_fft_cpx){up.r + down.r, up.i - down.i};
}

/// Of the pair just transformed.
static inline kiss_fft_cpx bl_stft_bin(const bl_stft *stft, int which, int bin) {
    return bl_part_pair(stft->transformed[bin], stft->transformed[stft->size - bin], which);
}

/// The power in each filter, for every lane. The mel bands add up to the sound's mean square.
void bl_stft_filter(const bl_stft *stft, float power[BL_FILTER_COUNT][BL_STFT_LANES]);

/// Turns powers into log(1 + magnitude), in a song whose mean power is `level`.
void bl_compress_powers(float *powers, size_t count, double level);

#endif
