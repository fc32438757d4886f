full_sources += files('decimate.c', 'ffmpeg.c', 'memory.c', 'mono.c', 'mp3.c', 'ogg.c', 'read.c',
  'reader.c', 'recording.c', 'sndfile.c', 'sniff.c', 'source.c', 'tags.c', 'vorbis.c', 'wav.c')
foreach name : ['sndfile', 'libmpg123', 'ogg', 'vorbisfile', 'libxxhash']
  full_dependencies += dependency(name)
endforeach
