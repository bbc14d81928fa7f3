environment = environment({
  'LC_ALL': 'C.UTF-8',
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'MALLOC_PERTURB_': '0',
  'TBB_ENABLE_SANITIZERS': '1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  # The only POSIX mutexes are the libraries', and half of their calls are suppressed.
  'TSAN_OPTIONS': 'halt_on_error=1:report_mutex_bugs=0:suppressions=' + meson.current_source_dir() / 'threads.supp',
  'RELIEVO_APP': app.full_path(),
  'RELIEVO_CLI': cli.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
})
support = declare_dependency(
  link_with: static_library('support', 'rv-test.c', dependencies: stages_dep),
  dependencies: stages_dep,
)

foreach name, needs : {
  'auto': [],
  'engine': [],
  'filters': [],
  'flow': [],
  'fuzz': [],
  'jeong': [],
  'li': [],
  'networks': [],
  'pipeline': [],
  'stereo': [],
  'video': [],
  'view': [view_dep],
}
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: [support, needs])
  test(name, program, depends: cli, env: environment, protocol: 'tap', timeout: 900)
endforeach

shim = get_option('b_sanitize') == 'thread' ? files('tsan-glib.c') : []
test(
  'stress',
  executable('test-stress', 'test-stress.c', shim, dependencies: [support, app_dep]),
  depends: cli,
  env: environment,
  protocol: 'tap',
  timeout: 900,
)

driver = declare_dependency(
  link_with: static_library('driver', 'rv-driver.c', dependencies: [support, app_dep]),
  dependencies: [support, app_dep],
)
foreach name : ['window', 'walkthroughs']
  test(
    name,
    find_program('under-xvfb'),
    args: executable('test-' + name, 'test-' + name + '.c', dependencies: driver),
    depends: [cli, app, schemas],
    env: environment,
    protocol: 'tap',
    timeout: 1800,
  )
endforeach

foreach name : ['commands', 'files', 'films', 'install', 'outputs', 'steady', 'library', 'models', 'projects']
  test(
    'cli-' + name,
    find_program('under-pytest'),
    args: files('cli' / 'test_' + name + '.py'),
    depends: [cli, app],
    env: environment,
    protocol: 'tap',
    timeout: 1800,
  )
endforeach

benchmark(
  'speed',
  find_program('/usr/bin/python3', 'python3'),
  args: [files('benchmark/compare.py'), executable('jobs', 'benchmark/jobs.c', dependencies: [support, app_dep]), cli],
  timeout: 0,
  verbose: true,
)
