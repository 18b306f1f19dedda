window_deps = [
  core_dep,
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
]

# Newer releases deprecate what the oldest supported ones still need.
window_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

window_sources = files(
  '../details/pl-constant-view.c',
  '../details/pl-describe-node.c',
  '../details/pl-describe-pass.c',
  '../details/pl-describe-unresolved.c',
  '../details/pl-details.c',
  '../details/pl-leads.c',
  '../details/pl-sheet.c',
  '../diff/pl-diff-bar.c',
  '../diff/pl-diff-line.c',
  '../diff/pl-diff-view.c',
  '../diff/pl-options-dialog.c',
  '../draw/pl-heat-scale.c',
  '../inputs/pl-file-row.c',
  '../inputs/pl-inputs-form.c',
  '../offload/pl-offload-view.c',
  '../passes/pl-kernel-picker.c',
  '../passes/pl-pass-list.c',
  '../passes/pl-pass-row.c',
  '../profile/pl-profile-view.c',
  '../session/pl-file-watch.c',
  '../session/pl-input-choices.c',
  '../session/pl-preferences.c',
  '../session/pl-session-compare.c',
  '../session/pl-session-kernel.c',
  '../session/pl-session-open.c',
  '../session/pl-session-selection.c',
  '../session/pl-session-survey.c',
  '../session/pl-session-switch.c',
  '../session/pl-session-task.c',
  '../session/pl-session-trace.c',
  '../session/pl-session-work.c',
  '../session/pl-session.c',
  '../trace/pl-event-line.c',
  '../trace/pl-rewrite-pane.c',
  '../trace/pl-rule-row.c',
  '../trace/pl-trace-view.c',
  '../tree/pl-tree-actions.c',
  '../tree/pl-tree-lines.c',
  '../tree/pl-tree-search.c',
  '../tree/pl-tree-view.c',
  '../widgets/pl-chooser.c',
  '../widgets/pl-format.c',
  '../widgets/pl-line.c',
  '../widgets/pl-row-list.c',
  '../widgets/pl-syntax.c',
  '../widgets/pl-widgets.c',
  'pl-application.c',
  'pl-blocker-bar.c',
  'pl-message-bar.c',
  'pl-recent.c',
  'pl-stage-bar.c',
  'pl-welcome.c',
  'pl-window-actions.c',
  'pl-window-files.c',
  'pl-window-steps.c',
  'pl-window.c',
  'pl-work-bar.c',
)

window_resources = import('gnome').compile_resources(
  'pl-resources',
  'passlens.gresource.xml',
  source_dir: ['..', '../../data/icons'],
  c_name: 'pl',
)

window_lib = static_library(
  'passlens-window',
  window_sources,
  window_resources,
  c_args: window_args,
  dependencies: window_deps,
)

# Whole, because nothing names the resources.
window_dep = declare_dependency(link_whole: window_lib, compile_args: window_args, dependencies: window_deps)
