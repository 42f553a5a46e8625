schema_files = files(
  '001-tables.sql',
  '002-labels-and-traits.sql',
  'version-1.sql',
  'views.sql',
)
