#include "base/pipeline.h"

#include "unit.h"

#include <sched.h>

/* cmocka's checks work only on the main thread, so the jobs leave notes. */
struct notes {
    size_t next, stop_at;
    bool out_of_order;
};

static void dawdle(void *context, void *job)
{
    (void)context;
    for (size_t turns = ((struct range *)job)->first % 5; turns; turns--)
        sched_yield();
}

static bool note_batch(void *context, void *job)
{
    struct notes *notes = context;
    const struct range *batch = job;
    notes->out_of_order |= batch->first != notes->next;
    notes->next = batch->end;
    return batch->end != notes->stop_at;
}

static bool run_batches(struct notes *notes, size_t end)
{
    setenv("PROFDB_THREADS", "4", true);
    return pipeline_run((struct pipeline){notes, sizeof(struct range), .work = dawdle,
                                          .fold = note_batch, .items = {notes->next, end},
                                          .batch_size = 3});
}

TEST(pipeline_folds_every_batch_in_order)
{
    const size_t ends[] = {10, 11, 13, 14, 500};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        struct notes notes = {.next = 10};
        assert_true(run_batches(&notes, ends[i]));
        assert_false(notes.out_of_order);
        assert_int_equal(notes.next, ends[i]);
    }
}

TEST(pipeline_folds_nothing_after_a_failure)
{
    struct notes notes = {.stop_at = 60};
    assert_false(run_batches(&notes, 500));
    assert_int_equal(notes.next, 60);
}
