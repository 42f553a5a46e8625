#include "ingest/read_inputs.h"

#include "base/bounds.h"
#include "base/pipeline.h"
#include "importers/unread.h"
#include "ingest/held.h"
#include "profile/add.h"

#include <inttypes.h>

enum {
    HEAD_SIZE = 64 * 1024,    /* what is read of a file before its format is told */
    PIECE_SIZE = 1024 * 1024, /* small enough to be parsed from the cache that it was read into */
};

/* One input, from when it is opened until the job with its last piece is folded. */
struct file {
    const char *path;
    int64_t weight;
    struct input input;
    struct receipt receipt;
    struct fingerprint *beginnings;  /* those of the receipt */
    const struct importer *importer; /* NULL if the file is blank, or could not be opened */
    struct profile *start;           /* its header, which each piece begins with */
    bool split;
    int64_t lines_folded;
};

struct job {
    struct file *file;
    bool is_last, failed;
    struct error error;
    struct sum sum; /* what is read from a whole file */
    /* For a file that is split */
    struct input piece;
    const struct chunk_hooks *hooks;
    void *chunk;
    struct profile *profile; /* the chunk's */
};

struct reader {
    const struct files *files;
    const struct read_options *options;
    struct held *held;
    atomic_size_t bytes_read;
    const struct chunk_hooks *hooks; /* of the first file that is split; no other format is */
    void *shared;
    /* For taking */
    size_t next_path;
    struct file *open;
    /* For folding */
    struct sum sum;
    struct reading *reading;
    struct error *error;
};

static void file_delete(struct file *file)
{
    if (!file)
        return;
    input_free(&file->input);
    buffer_free(&file->receipt.copy);
    free(file->beginnings);
    profile_delete(file->start);
    free(file);
}

/* A process that is killed before it writes can leave an empty file, or one of NUL bytes. */
static bool is_blank_file(struct input *input)
{
    for (size_t checked = 0; checked <= LIMIT_PREAMBLE_MIB * MEBIBYTE;) {
        struct text head = input_peek(input, checked + HEAD_SIZE);
        for (; checked < head.size; checked++)
            if (head.data[checked] && !is_blank(head.data[checked]))
                return false;
        if (!input->stream)
            return true;
    }
    return false;
}

static bool begin_file(const struct reader *self, struct file *file, struct error *error)
{
    const struct read_options *options = self->options;
    if (!input_open(&file->input, file->path, &file->receipt) || is_blank_file(&file->input))
        return !file->input.failed;
    if (!check_needs_no_conversion(&file->input, file->path, error))
        return false;
    if (options->for_merge)
        file->importer = importer_for_merge(&file->input, error);
    else if (options->importer && self->files->paths.count > 1)
        file->importer = importer_beside(options->importer, &file->input);
    else
        file->importer = options->importer ?: importer_for(&file->input, error);
    if (!file->importer)
        return false;
    file->start->header.format = file->importer->name;
    file->start->header.traits = file->importer->traits;
    struct import import = {&file->input, file->start, NULL, error};
    return !file->importer->read_header || file->importer->read_header(&import);
}

/* An input that may yet be left out has to be read whole before any of it is added. And decoding
 * is serial, so where there are several compressed files, each gets a thread of its own. */
static bool should_split(const struct reader *self, const struct file *file)
{
    const struct chunk_hooks *hooks = file->importer ? file->importer->chunks : NULL;
    return hooks && !input_at_end(&file->input) && (!self->hooks || self->hooks == hooks) &&
           !self->options->skip_bad && !self->options->held && file->weight == 1 &&
           (!file->input.decoded || self->files->paths.count == 1);
}

static void open_next_file(struct reader *self, struct job *job)
{
    struct file *file = allocate(1, sizeof *file);
    file->weight = self->options->weights ? self->options->weights[self->next_path] : 1;
    file->path = self->files->paths.items[self->next_path++];
    file->receipt = (struct receipt){.wants_digest = !self->options->records_only,
                                     .wants_copy = self->options->keep_sources,
                                     .progress = &self->bytes_read};
    file->beginnings = held_watch(self->held, file->path, &file->receipt);
    file->start = profile_new();
    job->failed = !begin_file(self, file, &job->error);
    file->split = !job->failed && should_split(self, file);
    file->lines_folded = file->split ? file->input.line : 0;
    if (file->split && !self->hooks) {
        self->hooks = file->importer->chunks;
        self->shared = self->hooks->new_shared(self->files->paths.count);
    }
    self->open = file;
}

static void release_file(struct job *job)
{
    if (job->is_last)
        file_delete(job->file);
    job->is_last = false;
    sum_free(&job->sum);
}

static bool take(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    release_file(job);
    job->failed = false;
    if (!self->open && self->next_path == self->files->paths.count)
        return false;
    if (!self->open)
        open_next_file(self, job);

    struct file *file = job->file = self->open;
    if (file->split)
        input_split(&file->input, PIECE_SIZE, &job->piece);
    job->is_last = !file->split || input_at_end(&file->input);
    if (job->is_last)
        self->open = NULL;
    return true;
}

static bool read_piece(struct reader *self, struct job *job)
{
    if (!job->chunk) {
        job->hooks = self->hooks;
        job->chunk = job->hooks->new_chunk(self->shared);
    }
    job->profile = job->hooks->begin(job->chunk, &job->file->start->header);
    struct import import = {&job->piece, job->profile, NULL, &job->error, job->chunk};
    return job->file->importer->read(&import) && profile_check(import.profile, &job->error);
}

static bool read_whole(struct job *job)
{
    struct file *file = job->file;
    struct import import = {&file->input, profile_new(), &job->sum, &job->error};
    import.profile->header = header_copy(&file->start->header, &import.profile->arena);
    bool read = !file->importer ||
                (file->importer->read(&import) && profile_check(import.profile, &job->error) &&
                 import_next_profile(&import));
    profile_delete(import.profile);
    if (read)
        input_drain(&file->input);
    return read;
}

/* An importer passes over what it takes for a program's output, which may be all of a file that has
 * another format than the one that was named. */
static bool check_has_records(const struct read_options *options, struct job *job)
{
    if (!options->importer || !job->file->importer || options->allow_empty ||
        job->sum.results.list.count)
        return true;
    FOR_EACH (build, &job->sum.builds)
        if (!profile_is_empty(*build))
            return true;
    return fail(&job->error, "no records in the format %s; give --allow-empty if that is expected",
                job->file->importer->name);
}

static bool weigh(struct job *job)
{
    FOR_EACH (build, &job->sum.builds) {
        if (job->file->weight != 1)
            profile_scale(*build, job->file->weight, 1);
        if (!profile_check(*build, &job->error))
            return false;
    }
    return true;
}

static void work(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    job->sum.policy = self->options->policy;
    job->failed = job->failed ||
                  !(job->file->split
                        ? read_piece(self, job)
                        : read_whole(job) && check_has_records(self->options, job) && weigh(job));
}

static void locate_warnings(struct profile *profile, const struct file *file)
{
    FOR_EACH (warning, &profile->warnings) {
        warning->path = file->path;
        warning->line += warning->line ? file->lines_folded : 0;
    }
}

/* Makes the lines of a piece those of its file, and names the file. */
static void locate_findings(struct job *job)
{
    struct file *file = job->file;
    if (job->piece.failed)
        job->error = job->piece.error;
    job->failed |= job->piece.failed;
    if (job->failed && job->error.line)
        job->error.line += file->lines_folded;
    /* When reading fails, whatever the importer made of the missing rest is beside the point. */
    if (job->is_last && file->input.failed) {
        job->error = file->input.error;
        job->failed = true;
    }
    FOR_EACH (build, &job->sum.builds)
        locate_warnings(*build, file);
    if (file->split)
        locate_warnings(job->profile, file);
    file->lines_folded += job->piece.line;
    job->piece.line = 0;
    job->piece.failed = false;
}

static bool add_warning(struct reader *self, const struct file *file, int64_t line,
                        const char *message, const char *detail)
{
    struct profile *note = profile_new();
    profile_warn(note, line, "%s%s", message, detail);
    note->warnings.items[0].path = file->path;
    return sum_add(&self->sum, note, NULL, self->error);
}

static bool add_job(struct reader *self, struct job *job)
{
    struct file *file = job->file;
    FOR_EACH (build, &job->sum.builds)
        if (!sum_add(&self->sum, profile_take(build), file->path, self->error))
            return fail_in(self->error, file->path);
    if (!results_take(&self->sum.results, &job->sum.results, self->error))
        return fail_in(self->error, file->path);
    if (file->split && !job->hooks->add_to_sum(job->chunk, &self->sum, file->path, self->error))
        return fail_in(self->error, file->path);
    if (job->is_last)
        input_files_add(&self->reading->sources, file->path, &file->receipt);
    return file->importer || add_warning(self, file, 0, "the file is empty", "");
}

static bool add_unless_held(struct reader *self, struct job *job)
{
    struct file *file = job->file;
    switch (held_judge(self->held, file->path, &file->receipt)) {
    case STANDING_HELD:
        vector_push(&self->reading->already_held, file->path);
        return true;
    case STANDING_CONTINUED:
        return fail_for(self->error, file->path,
                        "it has grown since the run took it, so its first part would count twice: "
                        "ingest all the run's inputs again with --replace");
    case STANDING_CHANGED:
        return add_warning(self, file, 0,
                           "the run already has other bytes from this path, and now counts both: ",
                           "if these are to take their place, ingest with --replace") &&
               add_job(self, job);
    case STANDING_NEW:
        break;
    }
    return add_job(self, job);
}

static bool fold(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    struct file *file = job->file;
    if (self->options->on_progress)
        self->options->on_progress(self->options->context, self->bytes_read);
    locate_findings(job);
    if (job->failed && self->options->skip_bad) {
        self->reading->skipped++;
        return add_warning(self, file, job->error.line,
                           "skipped the whole file: ", job->error.cause);
    }
    if (job->failed) {
        *self->error = job->error;
        return fail_in(self->error, file->path);
    }
    return add_unless_held(self, job);
}

static void release(void *slot)
{
    struct job *job = slot;
    release_file(job);
    input_free(&job->piece);
    if (job->chunk)
        job->hooks->delete_chunk(job->chunk);
}

/* Before builds are reconciled, so that functions keep their costs even where they lose a shape. */
static bool derive_costs(struct sum *sum, struct error *error)
{
    FOR_EACH (build, &sum->builds) {
        const struct importer *importer = importer_named((*build)->header.format);
        if (importer && importer->derive_costs)
            importer->derive_costs(*build);
        if (!profile_check(*build, error))
            return false;
    }
    return true;
}

static bool locate(struct sum *sum, struct binary_choice binary, struct error *error)
{
    if (sum->builds.count > 1 && binary_is_given(binary))
        return fail(error,
                    "the inputs are of %zu builds, and --binary has the lines of one: make a run "
                    "of each build",
                    sum->builds.count);
    return !sum->builds.count || locate_places(sum->builds.items[0], binary, error);
}

bool read_inputs(const struct files *files, const struct read_options *options,
                 struct reading *reading, struct error *error)
{
    AUTO(held) held = options->held ? held_new(options->held) : (struct held){0};
    struct reader self = {.files = files,
                          .options = options,
                          .sum.policy = options->policy,
                          .held = &held,
                          .reading = reading,
                          .error = error};
    *reading = (struct reading){0};
    bool read =
        pipeline_run((struct pipeline){&self, sizeof(struct job), take, work, fold, release});
    if (self.hooks)
        self.hooks->delete_shared(self.shared);
    if (read && (options->records_only || derive_costs(&self.sum, error)) &&
        locate(&self.sum, options->binary, error))
        reading->profile = sum_finish(&self.sum, error);
    if (!reading->profile && files->paths.count == 1)
        fail_in(error, files->paths.items[0]);
    file_delete(self.open);
    sum_free(&self.sum);
    if (!reading->profile)
        return false;
    FOR_EACH (warning, &reading->profile->warnings)
        warning->path = arena_string(&reading->profile->arena, warning->path);
    return true;
}

void reading_free(struct reading *reading)
{
    profile_delete(reading->profile);
    input_files_free(&reading->sources);
    free(reading->already_held.items);
    *reading = (struct reading){0};
}
