schema_files = files(
  '001-tables.sql',
  '002-labels-and-traits.sql',
  '003-flaws-and-results.sql',
  'views.sql',
)
