subdir('draw')

subdir('cli')
cli = executable('passlens-cli', cli_sources, dependencies: draw_dep, install: true)

subdir('window')

executable('passlens', 'window/main.c', dependencies: window_dep, install: true)
