project('beatline', 'c',
  version: '0.3.0',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release'])

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

# Contraction is off so that the same input gives the same bytes with any compiler and processor.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
  '-fvisibility=hidden', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
  '-DBL_VERSION="@0@"'.format(meson.project_version()), language: 'c')

public_includes = include_directories('include')
includes = [public_includes, include_directories('.')]

# Each library holds those before it. `needs` only serves to choose for a subproject.
layers = [
  {'name': 'beatline-runtime', 'part': 'runtime', 'needs': [],
   'about': 'Paths, judges and the talisman scorer, for games',
   'folders': ['base', 'path', 'scorer/lane', 'scorer/line', 'scorer/talisman']},
  {'name': 'beatline-file', 'part': 'file', 'needs': ['libcjson', 'libzip'],
   'about': 'The Beatline runtime, with its levels, recipes and packs',
   'folders': ['level/file', 'level/recipe', 'level/pack']},
  {'name': 'beatline', 'part': 'all',
   'needs': ['sndfile', 'libmpg123', 'vorbisfile', 'vorbisenc', 'libxxhash', 'kissfft-float',
     'pangocairo', 'zlib', 'libisal', 'expat'],
   'about': 'Turns a song into a rhythm-game level',
   'folders': ['beat/audio', 'beat/form', 'beat', 'level/design', 'level/design/road',
     'level/design/glyph', 'level/edit', 'level/formats', 'level/render', 'level/studio']},
]

wanted = []
foreach layer : layers
  possible = true
  if get_option('parts') == 'auto' and meson.is_subproject()
    foreach name : layer['needs']
      possible = possible and dependency(name, required: false).found()
    endforeach
  endif
  if not possible
    break
  endif
  wanted += layer
  if get_option('parts') == layer['part']
    break
  endif
endforeach

# Each folder adds its sources and dependencies to the smallest library that needs them.
libm = cc.find_library('m', required: false)
runtime_sources = []
runtime_dependencies = [libm]
file_sources = []
file_dependencies = wanted.length() > 1 ? [dependency('libcjson')] : []
full_sources = []
full_dependencies = wanted.length() > 2 ? [dependency('threads')] : []

foreach layer : wanted
  foreach folder : layer['folders']
    subdir(folder)
  endforeach
endforeach

contents = {
  'runtime': [runtime_sources, runtime_dependencies],
  'file': [file_sources, file_dependencies],
  'all': [full_sources, full_dependencies],
}
parts = []
part_dependencies = []
foreach layer : wanted
  name = layer['name']
  part_dependencies += contents[layer['part']][1]
  parts += static_library(name + '-part', contents[layer['part']][0],
    include_directories: includes, dependencies: part_dependencies)
  whole = library(name, link_whole: parts, dependencies: part_dependencies,
    version: meson.project_version(), install: true)
  meson.override_dependency(name,
    declare_dependency(link_with: whole, include_directories: public_includes, dependencies: libm))
  # Users of a shared library are spared the development files of the libraries behind it.
  pkgconfig.generate(name: name, description: layer['about'],
    libraries: ['-L${libdir}', '-l' + name, libm],
    libraries_private: get_option('default_library') == 'shared' ? [] : part_dependencies)
endforeach
install_subdir('include/beatline', install_dir: get_option('includedir'))

if wanted.length() < layers.length()
  subdir_done()
endif

# The command, tools and tests link statically, which starts faster and reaches private functions.
internal_dependency = declare_dependency(include_directories: includes,
  link_with: parts, dependencies: part_dependencies)

if get_option('fuzz')
  subdir('tests/fuzz')
  subdir_done()
endif

subdir('tools/cli')
beatline = executable('beatline', cli_sources, c_args: cli_arguments,
  dependencies: internal_dependency, install: true)
meson.override_find_program('beatline', beatline)

if meson.is_subproject()
  subdir_done()
endif

data_folder = get_option('datadir') / 'beatline'
doc_folder = get_option('datadir') / 'doc/beatline'
install_subdir('schemas', install_dir: data_folder)
install_subdir('tools/engines', install_dir: data_folder)
install_subdir('docs', install_dir: doc_folder, strip_directory: true)
install_data('samples/game/game.c', install_dir: doc_folder / 'examples')

foreach folder : ['samples/song', 'samples/game', 'tools/manual', 'tools/bench', 'tools/train',
    'tests']
  subdir(folder)
endforeach
