#include "ingest/read_inputs.h"

#include "base/bounds.h"
#include "base/pipeline.h"
#include "importers/unread.h"
#include "ingest/symbolizer.h"
#include "ingest/walk.h"
#include "profile/add.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    HEAD_SIZE = 64 * 1024,    /* what is read of a file before its format is told */
    PIECE_SIZE = 1024 * 1024, /* small enough to be parsed from the cache that it was read into */
    SMALL_MEMBER = 8 * 1024 * 1024, /* is taken out of its archive whole, to be parsed meanwhile */
};

struct job {
    struct file *file;
    bool is_last, is_read, failed;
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
    const struct chunk_hooks *hooks; /* of the first file that is split; no other format is */
    void *shared;
    /* For taking */
    struct walk walk;
    struct file *open;
    /* For folding */
    struct seen members;         /* by their homes and contents */
    VECTOR(struct file *) batch; /* waiting to be converted together */
    struct sum sum;
    struct reading *reading;
    struct error *error;
};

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
    if (file->input.failed || is_blank_file(&file->input))
        return !file->input.failed;
    if (!check_needs_no_conversion(&file->input, file->path, error))
        return false;
    if (options->for_merge)
        file->importer = importer_for_merge(&file->input, error);
    else if (options->importer && (self->files->paths.count > 1 || file->is_member))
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
           !file->may_be_copy && (!file->input.decoded || self->files->paths.count == 1);
}

static bool open_next_file(struct reader *self, struct job *job)
{
    struct file *file = walk_next(&self->walk);
    if (!file)
        return false;
    file->conversion = conversion_for(&file->input);
    job->failed = !file->conversion && !begin_file(self, file, &job->error);
    file->split = !job->failed && should_split(self, file);
    file->lines_folded = file->split ? file->input.line : 0;
    if (file->split && !self->hooks) {
        self->hooks = file->importer->chunks;
        self->shared = self->hooks->new_shared(self->files->paths.count);
    }
    self->open = file;
    return true;
}

static void release_file(struct job *job)
{
    if (job->is_last)
        file_delete(job->file);
    job->is_last = false;
    sum_free(&job->sum);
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

static bool read_whole(struct job *job, struct binary_choice binary)
{
    struct file *file = job->file;
    AUTO(symbolizer) symbolizer = symbolizer_of(binary.paths);
    struct import import = {&file->input, profile_new(), &job->sum, &job->error,
                            .symbols = binary_is_given(binary) ? &symbolizer.source : NULL};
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

static bool read_file(const struct reader *self, struct job *job)
{
    return read_whole(job, self->options->binary) && check_has_records(self->options, job) &&
           weigh(job);
}

static void warn_in(struct sum *sum, const char *message, struct error *error)
{
    struct profile *note = profile_new();
    profile_warn(note, 0, "%s", message);
    sum_add(sum, note, NULL, error);
}

/* Reads the text that a tool makes of the files, as the content of the job's file. Among several
 * files, the tool drops what does not fit with only a remark, so there that is a failure. */
static bool read_converted(const struct reader *self, struct job *job, struct file *const *files,
                           size_t count)
{
    struct file *file = job->file;
    const char *paths[MOST_CONVERTED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        paths[i] = files[i]->original.path;
    AUTO(buffer) remarks = {0};
    conversion_open(files[0]->conversion, paths, count, &remarks, &file->input);
    bool read = begin_file(self, file, &job->error) && read_file(self, job);
    input_free(&file->input);
    if (file->input.failed)
        job->error = file->input.error;
    if (job->error.line)
        fail_more(&job->error, " (in line %" PRId64 " of the text that %s makes of it)",
                  job->error.line, files[0]->conversion->tool->name);
    job->error.line = 0;
    FOR_EACH (build, &job->sum.builds)
        FOR_EACH (warning, &(*build)->warnings)
            warning->line = 0;
    if (remarks.size)
        warn_in(&job->sum, buffer_string(&remarks), &job->error);
    return read && !file->input.failed && (count == 1 || !remarks.size);
}

/* A sum of files no longer tells which of them is the newest. */
static bool waits_for_batch(const struct reader *self, const struct file *file)
{
    return file->conversion && file->conversion->adds_files &&
           self->options->policy != CONFLICT_NEWEST;
}

static bool read_original(const struct reader *self, struct job *job)
{
    struct file *file = job->file;
    bool read = original_open(&file->original, &file->input, file->is_member ? NULL : file->path,
                              &job->error);
    input_free(&file->input);
    return read && (waits_for_batch(self, file) || read_converted(self, job, &file, 1));
}

static void work(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    if (job->failed || job->is_read)
        return;
    job->is_read = true;
    job->sum.policy = self->options->policy;
    job->failed = !(job->file->split        ? read_piece(self, job)
                    : job->file->conversion ? read_original(self, job)
                                            : read_file(self, job));
}

/* The archive cannot move on until the member is out of it. */
static void finish_member(struct reader *self, struct job *job)
{
    struct input *input = &job->file->input;
    if (!job->failed && !job->file->split)
        input_peek(input, SMALL_MEMBER);
    if (!input->stream)
        return;
    work(self, job);
    input_free(input);
}

static bool take(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    release_file(job);
    job->failed = job->is_read = false;
    job->error.line = 0;
    if (!self->open && !open_next_file(self, job))
        return false;

    struct file *file = job->file = self->open;
    if (file->split)
        input_split(&file->input, PIECE_SIZE, &job->piece);
    job->is_last = !file->split || input_at_end(&file->input);
    if (job->is_last)
        self->open = NULL;
    if (job->is_last && file->is_member)
        finish_member(self, job);
    return true;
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

static bool skip_or_fail(struct reader *self, const struct job *job)
{
    if (!self->options->skip_bad) {
        *self->error = job->error;
        return fail_in(self->error, job->file->path);
    }
    self->reading->skipped++;
    return add_warning(self, job->file, job->error.line,
                       job->file->is_archive ? "skipped the rest of the archive: "
                                             : "skipped the whole file: ",
                       job->error.cause);
}

/* Adds the batch with one run of the tool. After a failure it tries half as many files, and so
 * comes to the one that is at fault. */
static bool add_batch(struct reader *self)
{
    bool ok = true;
    for (size_t done = 0, count = self->batch.count; ok && done < self->batch.count;) {
        struct file **files = self->batch.items + done;
        struct job job = {files[0], .sum.policy = self->options->policy};
        job.failed = !read_converted(self, &job, files, count);
        if (job.failed && count > 1) {
            count /= 2;
        } else {
            locate_findings(&job);
            ok = job.failed ? skip_or_fail(self, &job) : add_job(self, &job);
            for (size_t i = 0; !job.failed && i < count; i++)
                input_files_add(&self->reading->sources, files[i]->path, &files[i]->receipt);
            done += count;
            count = MIN(2 * count, self->batch.count - done);
        }
        sum_free(&job.sum);
    }
    FOR_EACH (file, &self->batch)
        file_delete(*file);
    self->batch.count = 0;
    return ok;
}

static bool fits_batch(const struct reader *self, const struct file *file)
{
    const struct file *first = self->batch.count ? self->batch.items[0] : file;
    return self->batch.count < MOST_CONVERTED_AT_ONCE && first->weight == file->weight &&
           !memcmp(first->original.head, file->original.head, sizeof file->original.head);
}

static bool add_or_batch(struct reader *self, struct job *job)
{
    struct file *file = job->file;
    if (!waits_for_batch(self, file))
        return (!file->importer || add_batch(self)) && add_job(self, job);
    if (!fits_batch(self, file) && !add_batch(self))
        return false;
    vector_push(&self->batch, file);
    job->is_last = false; /* so the batch owns the file */
    return true;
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
               add_or_batch(self, job);
    case STANDING_NEW:
        break;
    }
    return add_or_batch(self, job);
}

/* As in a directory, a file beside its compressed copy counts once. */
static bool is_copy(struct reader *self, const struct job *job)
{
    const struct file *file = job->file;
    if (!file->is_member || !job->is_last || job->failed || file->left_out)
        return false;
    AUTO(buffer) key = {0};
    buffer_add(&key, file->receipt.decoded.digest);
    buffer_add_text(&key, without_packing(file->path));
    return was_seen(&self->members, buffer_text(&key)) && file->may_be_copy;
}

static bool fold(void *context, void *slot)
{
    struct reader *self = context;
    struct job *job = slot;
    struct file *file = job->file;
    if (self->options->on_progress)
        self->options->on_progress(self->options->context, self->walk.bytes_read);
    locate_findings(job);
    if (is_copy(self, job))
        file->left_out = "it is a copy of another member";
    if (file->left_out)
        return add_warning(self, file, 0, "skipped, because ", file->left_out);
    return job->failed ? skip_or_fail(self, job) : add_unless_held(self, job);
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

static void reader_free(struct reader *self)
{
    file_delete(self->open);
    FOR_EACH (file, &self->batch)
        file_delete(*file);
    free(self->batch.items);
    table_free(&self->members.digests);
    walk_free(&self->walk);
    sum_free(&self->sum);
}

bool read_inputs(const struct files *files, const struct read_options *options,
                 struct reading *reading, struct error *error)
{
    AUTO(held) held = options->held ? held_new(options->held) : (struct held){0};
    struct reader self = {.files = files,
                          .options = options,
                          .sum.policy = options->policy,
                          .held = &held,
                          .walk = {files, options, &held, &reading->paths},
                          .reading = reading,
                          .error = error};
    *reading = (struct reading){0};
    bool read =
        pipeline_run((struct pipeline){&self, sizeof(struct job), take, work, fold, release}) &&
        add_batch(&self);
    if (self.hooks)
        self.hooks->delete_shared(self.shared);
    if (read && (options->records_only || derive_costs(&self.sum, error)) &&
        locate(&self.sum, options->binary, error))
        reading->profile = sum_finish(&self.sum, error);
    if (!reading->profile && files->paths.count == 1)
        fail_in(error, files->paths.items[0]);
    reader_free(&self);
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
    arena_free(&reading->paths);
    *reading = (struct reading){0};
}
