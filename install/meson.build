# What `meson install` adds to the program.
if meson.can_run_host_binaries()
  custom_target(
    'manual',
    output: 'profdb.1',
    command: [find_program('manual.py'), profdb],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
install_data('profdb.bash', rename: 'profdb',
             install_dir: get_option('datadir') / 'bash-completion' / 'completions')
install_data(query_files, install_dir: get_option('datadir') / 'profdb' / 'queries')
install_subdir('../queries/spark', install_dir: get_option('datadir') / 'profdb' / 'queries')
