#include "ingest/walk.h"

#include "base/bounds.h"
#include "base/unpack.h"

struct seen_text {
    uint64_t key;
};

bool was_seen(struct seen *seen, struct text text)
{
    size_t count = seen->digests.count;
    return table_intern_id(&seen->digests, (struct seen_text){text_digest(text)}) < count;
}

void file_delete(struct file *file)
{
    if (!file)
        return;
    input_free(&file->input);
    unpack_close(file->members);
    table_free(&file->names.digests);
    table_free(&file->homes.digests);
    original_free(&file->original);
    buffer_free(&file->receipt.copy);
    free(file->beginnings);
    profile_delete(file->start);
    free(file);
}

static struct file *file_new(struct walk *self, const char *path, int64_t weight)
{
    struct file *file = allocate(1, sizeof *file);
    file->path = path;
    file->weight = weight;
    file->receipt = (struct receipt){.wants_digest = !self->options->records_only,
                                     .wants_copy = self->options->keep_sources,
                                     .progress = &self->bytes_read};
    file->beginnings = held_watch(self->held, path, &file->receipt);
    file->start = profile_new();
    return file;
}

static struct file *open_path(struct walk *self)
{
    size_t i = self->next_path++;
    struct file *file = file_new(self, self->files->paths.items[i],
                                 self->options->weights ? self->options->weights[i] : 1);
    input_open(&file->input, file->path, &file->receipt);
    return file;
}

static bool is_hidden(struct text name)
{
    while (name.size) {
        struct text part = text_take_until(&name, "/");
        if (text_starts(part, ".") && !text_is(part, ".") && !text_is(part, ".."))
            return true;
    }
    return false;
}

static struct file *open_member(struct walk *self, struct file *archive, struct member member)
{
    struct text name = text_of(member.name);
    text_skip(&name, "./");
    const char *path = arena_printf(self->paths, "%s/%s", archive->path, name.data);
    struct file *file = file_new(self, path, archive->weight);
    file->is_member = true;
    file->receipt.wants_digest = true;
    file->may_be_copy = was_seen(&archive->homes, without_packing(name.data));
    if (!self->files->takes_hidden && is_hidden(name))
        file->left_out = "it is hidden";
    else if (!member.stream)
        file->left_out = "it is a link or a special file";
    else if (was_seen(&archive->names, name))
        file->input.failed = !fail(&file->input.error, "the archive has two files of this name");
    else
        input_open_stream(&file->input, stream_open_receipt(member.stream, &file->receipt),
                          &file->receipt);
    return file;
}

static bool read_header(struct walk *self, struct file *archive, struct member *member)
{
    struct error *error = &archive->input.error;
    if (self->archives.count > LIMIT_ARCHIVES)
        return fail(error, "archives are nested deeper than the limit of %d", LIMIT_ARCHIVES);
    return unpack_next(archive->members, member, error) &&
           (!member->name || ++self->member_count <= LIMIT_MEMBERS ||
            fail(error, "more than the limit of %d members in an archive", LIMIT_MEMBERS));
}

/* It reads from the archive around it, which may be closed before the caller deletes this one. */
static struct file *give_up_archive(struct walk *self)
{
    struct file *archive = self->archives.items[--self->archives.count];
    unpack_close(archive->members);
    archive->members = NULL;
    return archive;
}

/* The innermost archive's next file, or the archive itself if it fails. NULL if there is none. */
static struct file *next_member(struct walk *self)
{
    while (self->archives.count) {
        struct file *archive = *vector_last(&self->archives);
        struct member member = {0};
        archive->input.failed = !read_header(self, archive, &member);
        if (archive->input.failed)
            return give_up_archive(self);
        if (!member.name)
            file_delete(self->archives.items[--self->archives.count]);
        else if (!member.is_folder)
            return open_member(self, archive, member);
    }
    self->member_count = 0;
    return NULL;
}

struct file *walk_next(struct walk *self)
{
    for (;;) {
        struct file *file = next_member(self);
        if (!file && self->next_path == self->files->paths.count)
            return NULL;
        file = file ?: open_path(self);
        if (file->input.failed || !(file->members = unpack_open(&file->input)))
            return file;
        file->is_archive = true;
        file->receipt.wants_copy = false; /* its members are kept */
        vector_push(&self->archives, file);
    }
}

void walk_free(struct walk *self)
{
    while (self->archives.count)
        file_delete(self->archives.items[--self->archives.count]);
    free(self->archives.items);
}
