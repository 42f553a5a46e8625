unit_sources = files(
  'runs.c',
  'test_buffer.c',
  'test_compress.c',
  'test_drift.c',
  'test_effect.c',
  'test_error.c',
  'test_fatal.c',
  'test_files.c',
  'test_input.c',
  'test_json.c',
  'test_judgement.c',
  'test_memory.c',
  'test_name_counts.c',
  'test_name_parts.c',
  'test_output.c',
  'test_pipeline.c',
  'test_protobuf.c',
  'test_rows.c',
  'test_scale.c',
  'test_sort.c',
  'test_statistics.c',
  'test_stream.c',
  'test_table.c',
  'test_tempfile.c',
  'test_text.c',
  'test_timestamp.c',
  'test_utf8.c',
  'test_workload.c',
  'test_yaml_layout.c',
  'test_yaml_text.c',
  'unit.c',
)

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  test_tools += executable('unit_tests', unit_sources, dependencies: [core, cmocka])
endif
