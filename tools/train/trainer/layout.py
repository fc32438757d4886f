"""The columns of the network's input and output."""

FRAME_RATE = 50
BANDS = 64
RISES = 8
# Twelve pitch classes each of the bass, the tenor and the chord: see beat/spectrum/harmony.h.
HARMONY = 36
FEATURES = BANDS + RISES + HARMONY
# For the meter network: see beat/network/features.h.
LEVEL_SLOTS = 4
RISE_SLOTS = 8
RHYTHM = 65
BEAT_FEATURES = RHYTHM + HARMONY
# The library pads a song with zeros to a multiple of this many rows.
FRAME_MULTIPLE = 32

GROUPS = ("drums", "bass", "melody")
# The note heads are for charts of 1, 2, 4 and 8 notes a second.
NOTE_HEADS = ("note1", "note2", "note4", "note8")
LOCAL_HEADS = ("drums", "bass", "pitch")
CONTEXT_HEADS = ("melody", "onset", "beat", "downbeat", *NOTE_HEADS, "sustain")
HEADS = LOCAL_HEADS + CONTEXT_HEADS

# The pitch head gives octaves from this MIDI note.
MIDDLE_PITCH = 69
