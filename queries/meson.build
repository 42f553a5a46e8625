query_files = files(
  'find_function.sql',
  'function_names.sql',
  'metrics.sql',
  'runs.sql',
  'sets.sql',
  'show_blocks.sql',
  'show_costs.sql',
  'show_edges.sql',
  'show_neighbours.sql',
  'top.sql',
)
