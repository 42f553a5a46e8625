/* Writing text as a YAML scalar, quoted as LLVM quotes it. */
#pragma once

#include "base/buffer.h"

/* Quotes only where the text would not be read back as it is. */
void yaml_add_string(struct buffer *buffer, struct text text);
void yaml_add_quoted(struct buffer *buffer, struct text text);
