subdir('cli')
subdir('window')
