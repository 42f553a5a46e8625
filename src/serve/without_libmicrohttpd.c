/* What stands in for the server in a build that has no libmicrohttpd. */
#include "serve/serve.h"

bool serve(struct context *context, const struct serve_settings *settings)
{
    (void)settings;
    return fail(&context->error, "this profdb was built without libmicrohttpd, which serve needs: "
                                 "install libmicrohttpd-dev, and build it again");
}
