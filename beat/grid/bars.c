#include "beat/grid/bars.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "beat/network/network.h"

#include <stdlib.h>

typedef struct {
    uint8_t meter, place;
} bar_state;

static const bar_state STATES[] = {{4, 1}, {4, 2}, {4, 3}, {4, 4}, {3, 1}, {3, 2}, {3, 3},
                                   {5, 1}, {5, 2}, {5, 3}, {5, 4}, {5, 5}, {7, 1}, {7, 2},
                                   {7, 3}, {7, 4}, {7, 5}, {7, 6}, {7, 7}};
enum { STATE_COUNT = BL_LENGTH(STATES) };

/// Costs in log-likelihood. Of a beat, by meter:
static const double TRIPLE_METER_COST = 0.04;
static const double ODD_METER_COST = 0.15;
/// An unusual meter starts this many beats behind, so that a few beats cannot establish it.
static const double PRIOR_BEATS = 16;
/// Of starting a bar out of turn. One tempo nearly always keeps one run of bars.
static const double STEADY_BREAK_COST = 100;
static const double FREE_BREAK_COST = 9;
static const double NEW_TEMPO_BREAK_COST = 2;
/// Where nothing else tells, the first sound starts a bar. Faint chance leanings add up over a
/// song, so this is for each of its beats.
static const double FIRST_SOUND_REWARD = 0.05;
/// Where the beat curve is as low as this, the downbeat curve says little.
static const double UNSURE_BEAT = 0.03;

/// The meter network's say, beside the downbeat curve's.
static const double BAR_SHARE = 0.45;
/// Offsets the odds of one beat in four, so that long bars gain nothing by having few bar lines.
static const double BAR_LINE_REWARD = 1.1;

/// Even on identical beats the networks lean this far, in step with their frames.
static const double CHANCE_LEANING = 0.5;

static double meter_cost(int meter) {
    return meter == 4 ? 0 : meter == 3 ? TRIPLE_METER_COST : ODD_METER_COST;
}

/// The log-odds that a bar starts at `time`, against one beat in four, by how sure the beat is.
static double bar_line_reward(const bl_evidence *evidence, double time, float odds) {
    const double reach = 0.03;
    double beat = bl_series_peak(evidence->beat, time, reach);
    double downbeat = fmin(beat, bl_series_peak(evidence->downbeat, time, reach));
    double heard = log((downbeat + UNSURE_BEAT) / (beat - downbeat + 3 * UNSURE_BEAT));
    double reward = bl_mix(heard, odds, BAR_SHARE) + BAR_LINE_REWARD;
    return reward - bl_clamp(reward, -CHANCE_LEANING, CHANCE_LEANING);
}

static int state_before(int state) {
    return STATES[state].place == 1 ? state + STATES[state].meter - 1 : state - 1;
}

/// Moves the scores on by one beat, and returns the best state.
static int advance(double *scores, int leader, double break_cost, double reward, uint8_t *origins) {
    double next[STATE_COUNT];
    int best = 0;
    for (int state = 0; state < STATE_COUNT; state++) {
        int origin = state_before(state);
        next[state] = scores[origin];
        if (STATES[state].place == 1 && scores[leader] - break_cost > next[state]) {
            origin = leader;
            next[state] = scores[leader] - break_cost;
        }
        next[state] += (STATES[state].place == 1 ? reward : 0) - meter_cost(STATES[state].meter);
        origins[state] = (uint8_t)origin;
        best = next[state] > next[best] ? state : best;
    }
    for (int state = 0; state < STATE_COUNT; state++) {
        scores[state] = next[state];
    }
    return best;
}

static size_t section_of(const bl_timing *timing, size_t beat) {
    return bl_count_up_to(&timing->sections[1].time, timing->section_count - 1,
                          sizeof *timing->sections, timing->beats[beat] + 1e-6);
}

static bool starts_section(const bl_timing *timing, size_t beat) {
    return beat == 0 || section_of(timing, beat) != section_of(timing, beat - 1);
}

static void decode(const bl_evidence *evidence, const bl_timing *timing, const bl_meter_odds *odds,
                   uint8_t (*origins)[STATE_COUNT], uint8_t *states) {
    double scores[STATE_COUNT];
    for (int state = 0; state < STATE_COUNT; state++) {
        scores[state] = -PRIOR_BEATS * meter_cost(STATES[state].meter);
    }
    int leader = 0;
    for (size_t i = 0; i < timing->beat_count; i++) {
        double time = timing->beats[i];
        double break_cost = timing->follows ? FREE_BREAK_COST : STEADY_BREAK_COST;
        bool sounds = bl_within_sound(evidence, time);
        double reward = sounds ? bar_line_reward(evidence, time, odds[i].bar) : 0;
        if (fabs(time - evidence->sound.start) < BL_SOUND_SLACK) {
            reward += fmin(FIRST_SOUND_REWARD * (PRIOR_BEATS + (double)timing->beat_count),
                           break_cost / 2);
        }
        leader =
            advance(scores, leader, starts_section(timing, i) ? NEW_TEMPO_BREAK_COST : break_cost,
                    reward, origins[i]);
    }
    for (size_t i = timing->beat_count; i-- > 0; leader = origins[i][leader]) {
        states[i] = (uint8_t)leader;
    }
}

static bool split_sections(const bl_timing *timing, const uint8_t *states, double duration,
                           bl_timing *barred, bl_error *error) {
    bl_tempo_section *sections = BL_NEW(bl_tempo_section, timing->beat_count);
    size_t count = 0;
    for (size_t i = 0; sections && i < timing->beat_count; i++) {
        if (starts_section(timing, i) || states[i - 1] != state_before(states[i])) {
            sections[count++] = (bl_tempo_section){
                bl_round_to(timing->beats[i], 1e6), timing->sections[section_of(timing, i)].bpm,
                STATES[states[i]].meter, STATES[states[i]].place};
        }
    }
    bool split = sections ? bl_timing_from_sections(sections, count, duration, barred, error)
                          : bl_fail_memory(error);
    free(sections);
    return split;
}

static bool mark_places(const bl_timing *timing, uint8_t *states, bl_timing *barred,
                        bl_error *error) {
    for (size_t i = 0; i < timing->beat_count; i++) {
        states[i] = STATES[states[i]].place;
    }
    return bl_timing_from_beats(timing->beats, states, timing->beat_count, barred, error);
}

bool bl_place_bars(const bl_evidence *evidence, bl_timing *timing, bl_error *error) {
    uint8_t(*origins)[STATE_COUNT] = bl_allocate(timing->beat_count, sizeof *origins);
    uint8_t *states = BL_NEW(uint8_t, timing->beat_count);
    bl_timing barred = {0};
    bl_meter_odds *odds = BL_NEW(bl_meter_odds, timing->beat_count);
    bool placed =
        (origins && states && odds &&
         bl_run_meter_network(evidence->spectrum, timing->beats, timing->beat_count, odds)) ||
        bl_fail_memory(error);
    if (placed) {
        decode(evidence, timing, odds, origins, states);
        placed = timing->follows
                     ? mark_places(timing, states, &barred, error)
                     : split_sections(timing, states, evidence->duration, &barred, error);
    }
    free(origins);
    free(states);
    free(odds);
    bl_timing_free(timing);
    *timing = barred;
    return placed;
}
