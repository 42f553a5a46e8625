/* Holds the scanner of LLVM's YAML layout to the events, lines and errors of libyaml. */
#include "fuzz.h"
#include "tests/unit/yaml_twins.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t scanned;
    require(yaml_twins_agree((struct text){(const char *)data, size}, &scanned),
            "the layout reads as libyaml reads it");
    return 0;
}
