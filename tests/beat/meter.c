#include "base/array.h"
#include "beat/grid/readings.h"
#include "tests/beat/sounds.h"

#include <math.h>
#include <stdlib.h>

enum { RATE = 22050, SECONDS = 30 };

/// I, vi, IV and V in turn over their roots, each struck again on every one of its `meter` beats.
static void add_chords(sound target, int key, double period, double first_bar, int meter) {
    static const int CHORDS[][3] = {{0, 4, 7}, {-3, 0, 4}, {5, 9, 12}, {7, 11, 14}};
    for (int beat = -(int)(first_bar / period); first_bar + (beat + 1) * period < SECONDS; beat++) {
        const int *chord = CHORDS[(beat + 4 * meter) / meter % 4];
        double time = first_bar + beat * period;
        add_note(target, time, time + 0.8 * period, key + chord[0] - 24, 0.12);
        for (int i = 0; i < 3; i++) {
            add_note(target, time, time + 0.8 * period, key + chord[i], 0.08);
        }
    }
}

TEST(with_no_accent_bars_start_where_the_chord_changes_in_any_key) {
    for (int key = 60; key < 72; key++) {
        int meter = key % 3 ? 4 : 3;
        double first_bar = 0.3 + 0.5 * (key / 3 % meter);
        sound made = make_silence(SECONDS, RATE);
        add_hits(made, 120, 0.3, SECONDS - 0.5, 2000, 0.3);
        add_chords(made, key, 0.5, first_bar, meter);
        bl_analysis found = analyse(made);
        assert_int_equal(found.timing.section_count, 1);
        assert_near(found.timing.sections[0].bpm, 120, 0);
        assert_int_equal(found.timing.sections[0].meter, meter);
        assert_near(bl_timing_time_of(&found.timing, (bl_bar_beat){1, 1}), first_bar, 0.003);
        bl_analysis_free(&found);
    }
}

TEST(readings_double_halve_and_shift_an_uneven_pulse) {
    const double pulse[] = {1, 2, 4, 5};
    const double expected[BL_READING_COUNT][8] = {
        {1, 2, 4, 5}, {1, 1.5, 2, 3, 4, 4.5, 5}, {1, 4}, {2, 5}, {1.5, 3, 4.5}};
    for (int i = 0; i < BL_READING_COUNT; i++) {
        double beats[8] = {0};
        size_t count = bl_read_pulse(pulse, BL_LENGTH(pulse), bl_readings[i], beats);
        assert_memory_equal(beats, expected[i], sizeof beats);
        assert_true(beats[count - 1] > 0 && beats[count] == 0);
    }
}

/// Kick on one and three, snare on two and four, and a hi-hat on every half beat.
static sound rock_song(double period) {
    sound made = make_silence(SECONDS, RATE);
    add_chords(made, 62, period, period, 4);
    add_hits(made, 30 / period, period, SECONDS, 60, 0.7);
    add_hits(made, 120 / period, period, SECONDS, 7000, 0.08);
    for (int beat = 2; (beat + 1) * period < SECONDS; beat += 2) {
        add_hit(made, beat * period, 190, 0.4);
        for (int step = 0; step < 8; step++) {
            size_t first = (size_t)(beat * period * RATE) + 300 * (size_t)step;
            add_noise((sound){made.samples + first, 300, RATE}, 0.4 * pow(0.7, step), first);
        }
    }
    return made;
}

TEST(where_the_curve_cannot_tell_the_meter_network_finds_the_beat) {
    const double period = 0.6;
    // In beats of the song: the pulse's start and step, then the curve's height between beats.
    const double cases[][3] = {
        {1, 1, 0.5}, {1, 0.5, 0.5}, {1.5, 0.5, 0.5}, {1.5, 1, 0.9}, {1, 2, 0}};
    bl_spectrum spectrum = spectrum_of(rock_song(period));
    for (size_t i = 0; i < BL_LENGTH(cases); i++) {
        static float curve[SECONDS * BL_FRAME_RATE];
        for (int half = 2; half * period / 2 < SECONDS - 1; half++) {
            curve[lround(half * period / 2 * BL_FRAME_RATE)] = half % 2 ? (float)cases[i][2] : 0.9F;
        }
        double pulse[100];
        size_t count = (size_t)(44 / cases[i][1]);
        for (size_t k = 0; k < count; k++) {
            pulse[k] = (cases[i][0] + cases[i][1] * (double)k) * period;
        }
        bl_evidence evidence = {.beat = {curve, BL_LENGTH(curve), BL_FRAME_RATE},
                                .spectrum = &spectrum};
        bl_reading reading;
        assert_true(bl_choose_reading(&evidence, pulse, count, &reading));
        assert_near(cases[i][1] * reading.step / 2, 1, 0);
        assert_near(fmod(cases[i][0] + cases[i][1] * reading.first / 2, 1), 0, 0);
    }
    bl_spectrum_free(&spectrum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_accent_bars_start_where_the_chord_changes_in_any_key),
        cmocka_unit_test(readings_double_halve_and_shift_an_uneven_pulse),
        cmocka_unit_test(where_the_curve_cannot_tell_the_meter_network_finds_the_beat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
