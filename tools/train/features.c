// Writes a network's input for a song to standard output, as rows of 32-bit floats, so that the
// trainer sees exactly what the library does.
//   features SONG SPEED   for the main network, with the song played faster or slower
//   features SONG beats   for the meter network, with the beats as doubles on standard input: each
//                         reading of them in turn, with its number at the start of every row
#include "beat/network/features.h"
#include "base/array.h"
#include "base/error.h"
#include "base/file.h"
#include "base/numbers.h"
#include "base/text.h"
#include "beat/grid/readings.h"

#include <stdlib.h>
#include <string.h>

static bool write_frames(const bl_spectrum *spectrum) {
    for (size_t frame = 0; frame < spectrum->frame_count; frame++) {
        size_t nearest = (frame + BL_HARMONY_STEP / 2) / BL_HARMONY_STEP;
        fwrite(spectrum->bands + frame * BL_BAND_COUNT, sizeof(float), BL_BAND_COUNT, stdout);
        fwrite(spectrum->rises + frame * BL_RISE_COUNT, sizeof(float), BL_RISE_COUNT, stdout);
        fwrite(spectrum->harmonies + BL_MIN(nearest, spectrum->harmony_count - 1),
               sizeof(bl_harmony), 1, stdout);
    }
    return true;
}

static bool write_reading(const bl_spectrum *spectrum, const double *pulse, size_t count,
                          int reading) {
    double *beats = BL_NEW(double, 2 * count);
    bl_rhythm *rhythms = BL_NEW(bl_rhythm, 2 * count);
    bl_harmony *harmonies = BL_NEW(bl_harmony, 2 * count);
    bool ready = beats && rhythms && harmonies;
    if (ready) {
        count = bl_read_pulse(pulse, count, bl_readings[reading], beats);
        bl_describe_beats(spectrum, beats, count, rhythms, harmonies);
        for (size_t i = 0; i < count; i++) {
            fwrite(&(float){(float)reading}, sizeof(float), 1, stdout);
            fwrite(rhythms + i, sizeof *rhythms, 1, stdout);
            fwrite(harmonies + i, sizeof *harmonies, 1, stdout);
        }
    }
    free(beats);
    free(rhythms);
    free(harmonies);
    return ready;
}

static bool write_beats(const bl_spectrum *spectrum, bl_error *error) {
    char *bytes;
    size_t size;
    if (!bl_read_file("-", 1 << 20, &bytes, &size, error)) {
        return false;
    }
    size_t count = size / sizeof(double);
    bool described = count >= 4;
    for (int reading = 0; described && reading < BL_READING_COUNT; reading++) {
        described = write_reading(spectrum, (void *)bytes, count, reading);
    }
    free(bytes);
    return described || bl_fail(error, "cannot describe %zu beats", count);
}

int main(int count, char **words) {
    bl_error error = {"usage: features SONG SPEED|beats"};
    bl_audio audio = {0};
    bl_spectrum spectrum = {0};
    double speed = 1;
    bool by_beat = count == 3 && strcmp(words[2], "beats") == 0;
    bool done = count == 3 && (by_beat || bl_parse_number(words[2], &speed)) && speed >= 0.5 &&
                speed <= 2 && bl_audio_read(words[1], 1, &audio, &error);
    audio.rate *= speed;
    done = done && bl_spectrum_of(&audio, false, 1, &spectrum, &error) &&
           (by_beat ? write_beats(&spectrum, &error) : write_frames(&spectrum));
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    bl_spectrum_free(&spectrum);
    bl_audio_free(&audio);
    return !done;
}
