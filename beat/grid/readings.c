#include "beat/grid/readings.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "beat/network/network.h"

#include <stdlib.h>

enum { AS_IT_IS, DOUBLED, EVEN_BEATS, ODD_BEATS, OFF_BEATS };
const bl_reading bl_readings[BL_READING_COUNT] = {[AS_IT_IS] = {0, 2},
                                                  [DOUBLED] = {0, 1},
                                                  [EVEN_BEATS] = {0, 4},
                                                  [ODD_BEATS] = {2, 4},
                                                  [OFF_BEATS] = {1, 2}};

/// The meter network needs a few bars, even at half the tempo.
enum { LEAST_BEATS = 16 };
/// Its say, beside the beat curve's.
static const double READING_SHARE = 0.65;
/// Added to heights of the beat curve, so that it is never certain.
static const double DOUBT = 0.1;
/// Log-odds by the curve: no rival is above the first, as the tracker has weighed them already,
/// and one under the second is not worth the network's time.
static const double BEST_RIVAL = -0.1;
static const double HOPELESS_RIVAL = -2;
static const double REACH = 0.02;

typedef struct {
    const bl_evidence *evidence;
    double *beats[BL_READING_COUNT];
    size_t counts[BL_READING_COUNT];
    double scores[BL_READING_COUNT];
} contest;

size_t bl_read_pulse(const double *pulse, size_t count, bl_reading reading, double *beats) {
    size_t written = 0;
    for (size_t half = (size_t)reading.first; half + 1 < 2 * count; half += (size_t)reading.step) {
        beats[written++] = (pulse[half / 2] + pulse[(half + 1) / 2]) / 2;
    }
    return written;
}

static double mean_height(const contest *rivals, int reading) {
    double sum = 0;
    for (size_t i = 0; i < rivals->counts[reading]; i++) {
        sum += bl_series_peak(rivals->evidence->beat, rivals->beats[reading][i], REACH);
    }
    return sum / (double)rivals->counts[reading];
}

/// The log-odds that moments of one height are beats, if those of another are.
static double odds_beside(double height, double sure_height) {
    return log((height + DOUBT) / (fmax(sure_height - height, 0) + DOUBT));
}

static bool has_usable_tempo(const contest *rivals, int reading) {
    size_t last = rivals->counts[reading] - 1;
    double frames =
        (rivals->beats[reading][last] - rivals->beats[reading][0]) / (double)last * BL_FRAME_RATE;
    return frames >= BL_LEAST_INTERVAL && frames < BL_LEAST_INTERVAL + BL_INTERVAL_COUNT;
}

/// Returns whether any rival has a chance; the others score minus infinity.
static bool score_by_curve(contest *rivals) {
    double even = mean_height(rivals, EVEN_BEATS);
    double odd = mean_height(rivals, ODD_BEATS);
    double off = mean_height(rivals, OFF_BEATS);
    double on = (even + odd) / 2;
    rivals->scores[DOUBLED] = odds_beside(off, on);
    rivals->scores[EVEN_BEATS] = -odds_beside(odd, even);
    rivals->scores[ODD_BEATS] = -odds_beside(even, odd);
    rivals->scores[OFF_BEATS] = 2 * log((off + DOUBT) / (on + DOUBT));
    bool contested = false;
    for (int reading = DOUBLED; reading < BL_READING_COUNT; reading++) {
        bool hopeful =
            rivals->scores[reading] > HOPELESS_RIVAL && has_usable_tempo(rivals, reading);
        rivals->scores[reading] = hopeful ? fmin(rivals->scores[reading], BEST_RIVAL) : -INFINITY;
        contested = contested || hopeful;
    }
    return contested;
}

static bool score_by_network(void *context, size_t reading, __attribute__((unused)) int worker) {
    contest *rivals = context;
    if (isinf(rivals->scores[reading])) {
        return true;
    }
    size_t count = rivals->counts[reading];
    bl_meter_odds *odds = BL_NEW(bl_meter_odds, count);
    bool scored = odds && bl_run_meter_network(rivals->evidence->spectrum, rivals->beats[reading],
                                               count, odds);
    double mean = 0;
    for (size_t i = 0; scored && i < count; i++) {
        mean += odds[i].beat / (double)count;
    }
    rivals->scores[reading] = bl_mix(rivals->scores[reading], mean, READING_SHARE);
    free(odds);
    return scored;
}

bool bl_choose_reading(const bl_evidence *evidence, const double *pulse, size_t count,
                       bl_reading *chosen) {
    *chosen = bl_readings[AS_IT_IS];
    if (count < LEAST_BEATS) {
        return true;
    }
    double *room = BL_NEW(double, 2 * count * BL_READING_COUNT);
    if (!room) {
        return false;
    }
    contest rivals = {.evidence = evidence};
    for (size_t i = 0; i < BL_READING_COUNT; i++) {
        rivals.beats[i] = room + 2 * count * i;
        rivals.counts[i] = bl_read_pulse(pulse, count, bl_readings[i], rivals.beats[i]);
    }
    bool scored = !score_by_curve(&rivals) ||
                  bl_parallel_for(BL_READING_COUNT, evidence->threads, score_by_network, &rivals);
    int best = AS_IT_IS;
    for (int reading = DOUBLED; reading < BL_READING_COUNT; reading++) {
        best = rivals.scores[reading] > rivals.scores[best] ? reading : best;
    }
    *chosen = bl_readings[best];
    free(room);
    return scored;
}
