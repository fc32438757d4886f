#include "beat/spectrum/spectrum.h"
#include "base/array.h"
#include "tests/beat/sounds.h"

#include <math.h>
#include <stdlib.h>

/// The MIDI note of the first pitch class.
enum { LOW_E = 28 };

TEST(each_note_is_heard_in_its_own_class_and_part_at_every_rate) {
    const double rates[] = {8000, 11025, 16000, 44100, 48000};
    for (size_t i = 0; i < BL_LENGTH(rates) * BL_PITCH_CLASSES; i++) {
        int low = (int)(i % BL_PITCH_CLASSES);
        int high = (low + 5) % BL_PITCH_CLASSES;
        sound made = make_silence(1.2, rates[i / BL_PITCH_CLASSES]);
        add_note(made, 0, 1.2, LOW_E + 12 + low, 0.3);
        add_note(made, 0, 1.2, LOW_E + 36 + high, 0.3);
        bl_spectrum spectrum = spectrum_of(made);
        bl_harmony heard = spectrum.harmonies[spectrum.harmony_count / 2];
        for (int other = 0; other < BL_PITCH_CLASSES; other++) {
            assert_true(other == low || heard.bass[other] < heard.bass[low]);
            assert_true(other == high || heard.chord[other] < heard.chord[high]);
        }
        assert_true(heard.tenor[high] < heard.chord[high] / 10);
        bl_spectrum_free(&spectrum);
    }
}

TEST(harmony_keeps_time_through_a_long_song) {
    sound made = make_silence(100, 48000);
    for (int i = 1; i < 25; i++) {
        add_note(made, 4 * i - 0.1, 4 * i + 0.1, LOW_E + 36, 0.3);
    }
    bl_spectrum spectrum = spectrum_of(made);
    for (int i = 1; i < 25; i++) {
        const bl_harmony *middle = spectrum.harmonies + 4 * i * BL_FRAME_RATE / BL_HARMONY_STEP;
        assert_true(middle[0].chord[0] > middle[1].chord[0]);
        assert_near(middle[-1].chord[0], middle[1].chord[0], 0.05);
    }
    bl_spectrum_free(&spectrum);
}

static float highest_rise(const bl_spectrum *spectrum, double start, double end) {
    float highest = 0;
    for (long i = lround(start * BL_FRAME_RATE) * BL_RISE_COUNT;
         i < lround(end * BL_FRAME_RATE) * BL_RISE_COUNT; i++) {
        highest = fmaxf(highest, spectrum->rises[i]);
    }
    return highest;
}

TEST(a_soft_note_rises_over_a_loud_one_with_vibrato_at_any_level) {
    float rises[2];
    for (int i = 0; i < 2; i++) {
        double gain = i ? 0.5 : 0.001;
        sound made = make_silence(14, 22050);
        for (size_t k = 0; k < made.count; k++) {
            double time = (double)k / made.rate;
            made.samples[k] = (float)(gain * sin(2 * M_PI * 880 * time + 2 * sin(35 * time)));
        }
        add_note(made, 12, 14, 86, gain / 10);
        bl_spectrum spectrum = spectrum_of(made);
        rises[i] = highest_rise(&spectrum, 11.95, 12.05);
        // The steady part spans several of the chunks that threads share out.
        assert_true(rises[i] > 2 * highest_rise(&spectrum, 0.2, 11.9));
        bl_spectrum_free(&spectrum);
    }
    assert_near(rises[0], rises[1], 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_note_is_heard_in_its_own_class_and_part_at_every_rate),
        cmocka_unit_test(harmony_keeps_time_through_a_long_song),
        cmocka_unit_test(a_soft_note_rises_over_a_loud_one_with_vibrato_at_any_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
