#include "serve/microhttpd.h"

#include <dlfcn.h>

struct microhttpd mhd;

bool microhttpd_load(struct error *error)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_NOW);
    bool is_whole = library;
#define LOAD(name) is_whole = is_whole && (mhd.name = dlsym(library, "MHD_" #name))
    MICROHTTPD_FUNCTIONS(LOAD);
#undef LOAD
    return is_whole || fail(error, "serve needs libmicrohttpd: %s", dlerror());
}
