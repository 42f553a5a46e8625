/* Temporary files that are removed if a signal ends the program. For one thread only. */
#pragma once

/* mkstemp, for a file that is to be removed. */
int tempfile_create(char *template);
/* Names a file that someone else may create. The path is copied. */
void tempfile_track(const char *path);
/* Call it once the file is gone, or has its final name. */
void tempfile_forget(const char *path);
