#ifndef BEAT_NETWORK_NETWORK_H
#define BEAT_NETWORK_NETWORK_H

#include "beat/spectrum/spectrum.h"

/// Fills every curve but the loudness. False if memory ran out.
bool bl_run_network(const bl_spectrum *spectrum, int threads, float *const curves[BL_CURVE_COUNT]);

/// The meter network's log-odds for one moment of a pulse.
typedef struct {
    float bar;  ///< That a bar starts here, if the pulse is the beat.
    float beat; ///< That the pulse is the beat, and not its double, its half or its off-beat.
} bl_meter_odds;

/// For each of two or more beats. False if memory ran out.
bool bl_run_meter_network(const bl_spectrum *spectrum, const double *beats, size_t count,
                          bl_meter_odds *odds);

#endif
