sources = files(
  'rv-analysis.c',
  'rv-archive.c',
  'rv-assembly.c',
  'rv-cache.c',
  'rv-evaluate.c',
  'rv-exact-key.c',
  'rv-lifetimes.c',
  'rv-packed-result.c',
  'rv-plan.c',
  'rv-result-ring.c',
  'rv-result.c',
  'rv-run.c',
  'rv-settings.c',
  'rv-stage.c',
  'rv-stream.c',
  'rv-visit.c',
  'rv-worker.c',
)
# All that decides a result's pixels, the built-in head included.
hashed = [meson.project_source_root() / 'data/models']
foreach folder : ['base', 'kernels', 'media', 'networks', 'scenes', 'library', 'engine', 'stages']
  hashed += meson.project_source_root() / 'src' / folder
endforeach
code_hash = custom_target(
  output: 'rv-code-hash.h',
  depfile: 'rv-code-hash.d',
  command: [find_program(meson.project_source_root() / 'scripts/hash-code'), '@OUTPUT@', '@DEPFILE@', hashed],
)
engine_dep = declare_dependency(
  link_with: static_library('engine', sources, code_hash, dependencies: [base_dep, media_dep, system['libzstd']]),
  include_directories: '.',
  dependencies: [base_dep, media_dep],
)
