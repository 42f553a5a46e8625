schema_files = files(
  '001-tables.sql',
  'views.sql',
)
