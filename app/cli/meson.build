cli_sources = files(
  'main.c',
  'pl-arguments.c',
  'pl-command-diff.c',
  'pl-command-info.c',
  'pl-command-offload.c',
  'pl-command-passes.c',
  'pl-command-profile.c',
  'pl-command-run.c',
  'pl-command-show.c',
  'pl-commands.c',
  'pl-table.c',
  'pl-terminal.c',
)
