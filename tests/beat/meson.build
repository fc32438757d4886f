programs = {
  'commands': files('commands.c', 'sounds.c'),
  'grid': files('grid.c', 'sounds.c'),
  'live': files('live.c', 'sounds.c'),
  'meter': files('meter.c', 'sounds.c'),
  'network': files('network.c', 'sounds.c'),
  'onsets': files('onsets.c', 'sounds.c'),
  'songs': files('songs.c', 'sounds.c'),
  'spectrum': files('spectrum.c', 'sounds.c'),
}
needs += [make_song]
