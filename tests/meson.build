# Programs that the tests need besides profdb. None is installed.
test_tools = [
  shared_module('fault', 'tools/fault.c', name_prefix: '', override_options: ['b_sanitize=none'],
                dependencies: cc.find_library('dl', required: false)),
]
subdir('unit')
