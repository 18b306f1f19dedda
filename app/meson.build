subdir('cli')
subdir('window')

executable('passlens', 'window/main.c', dependencies: window_dep, install: true)
