importer_sources = files(
  'gather.c',
  'importer.c',
  'importers.c',
  'bolt/costs.c',
  'bolt/fdata.c',
  'bolt/yaml.c',
  'bolt/yaml_reader.c',
)
