environment = environment({
  'LC_ALL': 'C.UTF-8',
  'G_DEBUG': 'fatal-warnings',
  'SDL_AUDIODRIVER': 'dummy',
  'G_SLICE': 'always-malloc',
  'MALLOC_PERTURB_': '0',
  'TBB_ENABLE_SANITIZERS': '1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.supp',
  # The only POSIX mutexes are the libraries', and half of their calls are suppressed.
  'TSAN_OPTIONS': 'halt_on_error=1:report_mutex_bugs=0:suppressions=' + meson.current_source_dir() / 'support/threads.supp',
  'GSETTINGS_BACKEND': 'memory',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
  'RELIEVO_APP': app.full_path(),
  'RELIEVO_CLI': cli.full_path(),
  'RELIEVO_DEVICE': 'cpu',
  'PYTHONDONTWRITEBYTECODE': '1',
})
support = declare_dependency(
  link_with: static_library('support', 'support/rv-test.c', dependencies: project_dep),
  include_directories: 'support',
  dependencies: project_dep,
)
source_root = declare_dependency(compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()))
driver = declare_dependency(
  link_with: static_library('driver', 'app/rv-driver.c', dependencies: [support, app_dep, source_root]),
  dependencies: [support, app_dep, source_root],
)
tsan_shim = declare_dependency(sources: get_option('b_sanitize') == 'thread' ? files('support/tsan-glib.c') : [])
pretended_scale = declare_dependency(link_args: '-Wl,--wrap=rv_device_scale')
pretended_session = declare_dependency(link_args: '-Wl,--wrap=gtk_application_inhibit,--wrap=gtk_application_uninhibit')
pretended_card = declare_dependency(
  link_args: '-Wl,--wrap=rv_device_card_use,--wrap=rv_card_net_load,--wrap=rv_card_net_run,--wrap=rv_card_net_free',
)

manuals_example = declare_dependency(
  sources: custom_target(
    input: meson.project_source_root() / 'docs/architecture.md',
    output: 'paleness.c',
    command: ['sed', '-n', '/^```c$/,/^```$/{/^```/!p}', '@INPUT@'],
    capture: true,
  ),
)

# These start first, so that no processor idles at the end.
slow = ['walkthroughs', 'picking', 'cli-objects', 'cli-looks', 'window', 'cli-models', 'cli-films', 'cli-timing']
common = {'depends': [cli, app, schemas], 'env': environment, 'protocol': 'tap', 'timeout': 1800}

foreach path, needs : {
  'app/editor': [model_dep],
  'app/model': [model_dep],
  'app/stress': [app_dep, tsan_shim],
  'engine/engine': [],
  'engine/scheduler': [],
  'engine/time': [],
  'kernels/filters': [],
  'kernels/flow': [],
  'kernels/matting': [],
  'kernels/outlines': [],
  'kernels/planes': [],
  'kernels/plate': [],
  'kernels/stereo': [],
  'media/fuzz': [],
  'media/video': [],
  'networks/networks': [],
  'networks/placement': [pretended_card],
  'networks/sam': [],
  'networks/tensors': [],
  'project/bench': [],
  'project/lessons': [source_root],
  'stages/auto': [],
  'stages/cancelling': [],
  'stages/cues': [manuals_example],
  'stages/grade': [],
  'stages/jeong': [],
  'stages/keys': [],
  'stages/li': [],
  'stages/pipeline': [],
  'view/view': [view_dep],
}
  name = path.split('/')[1]
  program = executable('test-' + name, path.replace('/', '/test-') + '.c', dependencies: [support, needs])
  test(name, program, kwargs: common)
endforeach

foreach name, needs : {
  'batch': [pretended_session],
  'bench-window': [],
  'exporting': [pretended_scale],
  'first-minute': [],
  'grading': [],
  'keeping-work': [],
  'picking': [],
  'playing': [],
  'random-input': [],
  'teaching': [],
  'walkthroughs': [],
  'window': [],
}
  program = executable('test-' + name, 'app/test-' + name + '.c', dependencies: [driver, needs])
  test(name, find_program('under-xvfb'), args: program, priority: name in slow ? 1 : 0, kwargs: common)
endforeach

foreach name : [
  'account',
  'as_shown',
  'bars',
  'batch',
  'cache',
  'commands',
  'deep',
  'evaluate',
  'files',
  'fill',
  'films',
  'grade',
  'install',
  'leading',
  'library',
  'limits',
  'looks',
  'maps',
  'models',
  'notes',
  'objects',
  'outputs',
  'overlays',
  'phones',
  'photos',
  'pictorial',
  'privacy',
  'projects',
  'repair',
  'resuming',
  'scores',
  'screens',
  'sequences',
  'shaping',
  'sound_and_text',
  'steady',
  'stream',
  'timing',
  'viewers',
]
  test(
    'cli-' + name,
    find_program('under-pytest'),
    args: files('cli' / 'test_' + name + '.py'),
    priority: 'cli-' + name in slow ? 1 : 0,
    kwargs: common,
  )
endforeach

# They need DPT-Large, ONNX Runtime and lavapipe.
foreach name : ['card', 'dpt']
  test('cli-' + name, find_program('under-pytest'), args: files('cli' / 'test_' + name + '.py'), suite: 'large', priority: 1, kwargs: common)
endforeach

benchmark(
  'speed',
  find_program('/usr/bin/python3', 'python3'),
  args: [files('benchmark/compare.py'), executable('jobs', 'benchmark/jobs.c', dependencies: [support, app_dep]), cli],
  timeout: 0,
  verbose: true,
)
