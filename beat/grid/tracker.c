// Viterbi decoding over beats: a state is a beat's frame, its distance from the last beat and its
// place in a bar. Stepping from beat to beat, not from frame to frame, needs a twentieth of the
// states of the usual bar-pointer model, and all the states of a frame are updated as vectors.
#include "beat/grid/tracker.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "beatline/analysis.h"

#include <stdlib.h>
#include <string.h>

/// Places 0 to 3 are a bar of four, and 4 to 6 a bar of three; the last only fills the vector.
enum { PLACES = 8, STATES = BL_INTERVAL_COUNT * PLACES };
static const int PLACE_BEFORE[PLACES] = {3, 0, 1, 2, 6, 4, 5, 7};

/// From one beat to the next the interval steps by up to MAX_STEP frames, or jumps to any state.
enum { MAX_STEP = 4, STEPS = 2 * MAX_STEP + 1, JUMP = STEPS, MARGIN = MAX_STEP * PLACES };
enum { RING = 128 };
static const float IMPOSSIBLE = -1e9F;
/// Scores are kept near 0, where floats are fine, and compared in SCORE_STEPS to the unit.
static const float SCORE_RANGE = 1000;
static const float SCORE_STEPS = 2048;

/// Costs are in log-likelihood. Of changing the interval by all of itself:
static const double STEP_COST = 20;
/// Frames: whole frames make even a steady tempo step by one now and then.
static const double FREE_STEP = 0.5;
static const double JUMP_COST = 12;
/// A beat pays if the curve is over this share of its peaks within LEVEL_REACH seconds.
static const double BEAT_SHARE = 0.4;
static const double NOISE_FLOOR = 0.02;
static const double DOWNBEAT_WEIGHT = 0.7;
static const double LEVEL_REACH = 4;
static const double TRIPLE_COST = 0.03;

typedef struct {
    float step_costs[STEPS][STATES];
    float tempo_costs[STATES];
    float scores[MARGIN + STATES + MARGIN];
    /// For recent frames: the best score from which a beat there leads on by each interval.
    float onward[RING][STATES];
    uint8_t (*steps)[STATES]; ///< For every frame: the step that gave `onward`.
    uint16_t *leaders;        ///< For every frame: its best state.
    float *thresholds;        ///< For every second: the curve's value at which a beat pays.
} trellis;

static void set_costs(trellis *table, const bl_evidence *evidence) {
    for (int state = 0; state < STATES; state++) {
        int interval = BL_LEAST_INTERVAL + state / PLACES;
        for (int step = 0; step < STEPS; step++) {
            double change = fmax(0, abs(step - MAX_STEP) - FREE_STEP);
            table->step_costs[step][state] = (float)(STEP_COST * change / interval);
        }
        double period = (double)interval / BL_FRAME_RATE;
        double octaves = log2(60 / period / evidence->expected_bpm);
        table->tempo_costs[state] = (float)(evidence->octave_cost * octaves * octaves * period);
    }
    for (size_t i = 0; i < BL_LENGTH(table->scores); i++) {
        table->scores[i] = IMPOSSIBLE;
    }
}

/// Judges peaks against their neighbours, so that unsure passages do not pull the tempo down.
static bool set_thresholds(trellis *table, bl_series beat) {
    size_t seconds = beat.count / BL_FRAME_RATE + 1;
    bl_series peaks = {BL_NEW(float, seconds), seconds, 1};
    table->thresholds = BL_NEW(float, seconds);
    bool ready = peaks.values && table->thresholds;
    for (size_t i = 0; ready && i < seconds; i++) {
        peaks.values[i] = (float)bl_series_peak(beat, (double)i + 0.5, 0.6);
    }
    for (size_t i = 0; ready && i < seconds; i++) {
        table->thresholds[i] = (float)(BEAT_SHARE * bl_series_mean(peaks, (double)i, LEVEL_REACH));
    }
    free(peaks.values);
    return ready;
}

static void set_rewards(const trellis *table, const bl_evidence *evidence, size_t frame,
                        float rewards[PLACES]) {
    float beat = evidence->beat.values[frame];
    float floor = (float)NOISE_FLOOR;
    float reward = logf((beat + floor) / (table->thresholds[frame / BL_FRAME_RATE] + floor));
    float share = (fminf(evidence->downbeat.values[frame], beat) + floor / 4) / (beat + floor);
    float first = reward + (float)DOWNBEAT_WEIGHT * logf(share / 0.25F);
    float other = reward + (float)DOWNBEAT_WEIGHT * logf((1 - share) / 0.75F);
    float triple = (float)TRIPLE_COST;
    const float by_place[PLACES] = {first,          other,          other,          other,
                                    first - triple, other - triple, other - triple, -100};
    memcpy(rewards, by_place, sizeof by_place);
}

/// Takes each state's score from the beat one interval earlier. Before the first frame the ring
/// holds zeros, so a sequence may start in any state.
static void inherit_scores(trellis *table, size_t frame) {
    for (size_t index = 0; index < BL_INTERVAL_COUNT; index++) {
        const float *from =
            table->onward[(frame - BL_LEAST_INTERVAL - index) % RING] + index * PLACES;
        float *to = table->scores + MARGIN + index * PLACES;
        for (int place = 0; place < PLACES; place++) {
            to[place] = from[PLACE_BEFORE[place]];
        }
    }
}

/// Adds a frame's rewards to its scores, and returns the best state.
BL_VECTORISED static int score_states(float *restrict scores, const float *restrict rewards,
                                      const float *restrict costs) {
    for (int state = 0; state < STATES; state += PLACES) {
        for (int place = 0; place < PLACES; place++) {
            scores[state + place] += rewards[place] - costs[state + place];
        }
    }
    // Whole numbers, with the state in the low bits, make the search one vector maximum.
    int32_t best = INT32_MIN;
    for (int state = 0; state < STATES; state++) {
        int32_t level = (int32_t)(BL_MAX(scores[state], -SCORE_RANGE) * SCORE_STEPS);
        best = BL_MAX(best, level * STATES + state);
    }
    return (int)bl_wrap(best, STATES);
}

BL_VECTORISED static void choose_steps(const float *restrict scores,
                                       const float (*restrict costs)[STATES], float jump,
                                       float *restrict onward, uint8_t *restrict steps) {
    for (int state = 0; state < STATES; state++) {
        float best = jump;
        int best_step = JUMP;
        for (int step = 0; step < STEPS; step++) {
            float score = scores[state + step * PLACES] - costs[step][state];
            best_step = score > best ? step : best_step;
            best = BL_MAX(score, best);
        }
        onward[state] = best;
        steps[state] = (uint8_t)best_step;
    }
}

static void lower_scores(trellis *table, float amount) {
    for (int frame = 0; frame < RING; frame++) {
        for (int state = 0; state < STATES; state++) {
            table->onward[frame][state] -= amount;
        }
    }
}

/// Fills the trellis, and returns the frame of the best sequence's last beat.
static size_t fill(trellis *table, const bl_evidence *evidence) {
    size_t count = evidence->beat.count;
    size_t last_beat = count - 1;
    float best = IMPOSSIBLE;
    for (size_t frame = 0; frame < count; frame++) {
        float rewards[PLACES];
        set_rewards(table, evidence, frame, rewards);
        inherit_scores(table, frame);
        int leader = score_states(table->scores + MARGIN, rewards, table->tempo_costs);
        float score = table->scores[MARGIN + leader];
        table->leaders[frame] = (uint16_t)leader;
        choose_steps(table->scores, table->step_costs, score - (float)JUMP_COST,
                     table->onward[frame % RING], table->steps[frame]);
        if (frame + BL_LEAST_INTERVAL + leader / PLACES >= count && score > best) {
            best = score;
            last_beat = frame;
        }
        if (fabsf(score) > SCORE_RANGE / 4) {
            lower_scores(table, score);
            best -= score;
        }
    }
    return last_beat;
}

/// The frame's neighbour may hold the peak, when reaching it would have cost a step.
static double beat_time(bl_series beat, size_t frame) {
    size_t peak = frame > 0 && beat.values[frame - 1] > beat.values[frame] ? frame - 1 : frame;
    peak = frame + 1 < beat.count && beat.values[frame + 1] > beat.values[peak] ? frame + 1 : peak;
    return bl_series_summit(beat, peak);
}

static bool walk_back(const trellis *table, bl_series beat, size_t frame, double **times,
                      size_t *count) {
    for (int state = table->leaders[frame]; BL_APPEND(*times, *count, beat_time(beat, frame));) {
        size_t interval = BL_LEAST_INTERVAL + (size_t)state / PLACES;
        if (frame < interval) {
            qsort(*times, *count, sizeof **times, bl_compare_doubles);
            return true;
        }
        frame -= interval;
        state += PLACE_BEFORE[state % PLACES] - state % PLACES;
        int step = table->steps[frame][state];
        state = step == JUMP ? table->leaders[frame] : state + (step - MAX_STEP) * PLACES;
    }
    return false;
}

bool bl_track_beats(const bl_evidence *evidence, double **times, size_t *count) {
    trellis *table = BL_NEW(trellis, 1);
    if (!table) {
        return false;
    }
    table->steps = bl_allocate(evidence->beat.count, sizeof *table->steps);
    table->leaders = BL_NEW(uint16_t, evidence->beat.count);
    set_costs(table, evidence);
    bool tracked = table->steps && table->leaders && set_thresholds(table, evidence->beat) &&
                   walk_back(table, evidence->beat, fill(table, evidence), times, count);
    free(table->steps);
    free(table->leaders);
    free(table->thresholds);
    free(table);
    return tracked;
}
