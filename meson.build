project(
  'profdb', 'c',
  version: '0.3.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wconversion', '-Wformat=2', '-Wimplicit-fallthrough', '-Wmissing-prototypes', '-Wshadow',
    '-Wstrict-prototypes', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wno-missing-field-initializers', # a member that is left out is zero, and means "none"
  ),
  language: 'c',
)

sqlite = dependency('sqlite3', version: '>= 3.40')
libdw = dependency('libdw', version: '>= 0.171', required: get_option('libdw'))
libmicrohttpd = dependency('libmicrohttpd', version: '>= 0.9.71', required: get_option('libmicrohttpd'))
libraries = [
  dependency('yaml-0.1'),
  dependency('libarchive', version: '>= 3.4'),
  dependency('libzstd'),
  dependency('zlib'),
  dependency('yajl', version: '>= 2.1'),
  dependency('libxxhash', version: '>= 0.8'),
  dependency('libpcre2-8'),
  dependency('threads'),
  cc.find_library('iberty'),
  cc.find_library('m'),
]

if libdw.found()
  libraries += [libdw, dependency('libelf')]
endif

if cc.has_function('XXH3_64bits_dispatch', dependencies: libraries)
  add_project_arguments('-DHAVE_XXHASH_DISPATCH', language: 'c')
endif

subdir('schema')
subdir('queries')
subdir('importers')
subdir('src')

embedded = custom_target(
  'embedded',
  input: [schema_files, query_files, embedded_files],
  output: ['embedded.c', 'embedded.h'],
  command: [find_program('scripts/embed.py'), '@OUTPUT@', '@INPUT@'],
)
configure_file(output: 'version.h', configuration: {'PROFDB_VERSION': '"@0@"'.format(meson.project_version())})

includes = include_directories('.', 'src')
library = static_library('profdb', [library_sources, importer_sources, embedded],
                         include_directories: includes, dependencies: libraries,
                         gnu_symbol_visibility: 'hidden')
core = declare_dependency(
  link_with: [library,
              static_library('profdb-sqlite', [sqlite_sources, embedded[1]], c_args: '-DSQLITE_CORE',
                             include_directories: includes, dependencies: [libraries, sqlite])],
  sources: embedded[1],
  include_directories: includes,
  dependencies: [libraries, sqlite],
)

profdb = executable('profdb', [cli_sources, serve_sources],
                    dependencies: [core, libmicrohttpd.partial_dependency(compile_args: true),
                                   cc.find_library('dl', required: false)],
                    install: true)

# It takes SQLite's headers alone, and calls the SQLite of the program that loads it.
extension = shared_library(
  'profdb', [extension_sources, sqlite_sources, embedded[1]],
  link_with: library,
  include_directories: includes,
  dependencies: [libraries, sqlite.partial_dependency(compile_args: true)],
  link_args: '-Wl,--exclude-libs,ALL',
  gnu_symbol_visibility: 'hidden',
  install: true,
)

subdir('install')
subdir('tests')

pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  test('pytest', pytest, workdir: meson.project_source_root(), depends: [profdb, extension, test_tools],
       env: {'PROFDB_PROGRAM': profdb.full_path()}, timeout: 600)
endif
