#include "base/tempfile.h"

#include "unit.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(tempfile_is_removed_by_a_signal_unless_forgotten)
{
    write_file("tracked", BYTES(""));
    write_file("forgotten", BYTES(""));
    pid_t child = fork();
    if (!child) {
        signal(SIGHUP, SIG_IGN);
        tempfile_track("forgotten");
        tempfile_track("tracked");
        tempfile_forget("forgotten");
        raise(SIGHUP);
        raise(SIGTERM);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_int_equal(access("tracked", F_OK), -1);
    assert_int_equal(access("forgotten", F_OK), 0);
}
