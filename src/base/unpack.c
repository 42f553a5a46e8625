/* All that libarchive does for profdb. It is not given gzip, whose checksum it does not check, or
 * zstd, whose long windows it refuses. */
#include "base/unpack.h"

#include "base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

enum { TAR_BLOCK = 512, TAR_MARK_OFFSET = 257 };

struct unpacker {
    struct stream stream; /* the bytes of the current member */
    const char *format;
    struct input source;
    struct archive *archive;
    int (*support)(struct archive *archive); /* NULL once the archive is open */
    locale_t utf8; /* libarchive gives a name only if the locale can spell it */
};

static la_ssize_t read_source(struct archive *archive, void *source, const void **bytes)
{
    (void)archive;
    struct input *input = source;
    struct text text = input_peek(input, 1);
    input_skip(input, text.size);
    *bytes = text.data;
    return input->failed ? ARCHIVE_FATAL : (la_ssize_t)text.size;
}

static bool fail_damaged(struct unpacker *self, struct error *error)
{
    if (self->source.failed) {
        *error = self->source.error;
        return false;
    }
    return fail(error, "damaged %s data: %s", self->format,
                archive_error_string(self->archive) ?: "it is cut short");
}

/* A warning from `support` means that libarchive would start a program to do the work. */
static int next_header(struct unpacker *self, struct archive_entry **entry)
{
    if (self->support &&
        (self->support(self->archive) != ARCHIVE_OK ||
         archive_read_open(self->archive, &self->source, NULL, read_source, NULL) != ARCHIVE_OK))
        return ARCHIVE_FATAL;
    self->support = NULL;
    return archive_read_next_header(self->archive, entry);
}

static ssize_t read_member(struct stream *stream, char *into, size_t size, struct error *error)
{
    struct unpacker *self = (struct unpacker *)stream;
    ssize_t result = archive_read_data(self->archive, into, size);
    return result >= 0 || fail_damaged(self, error) ? result : -1;
}

static void leave_open(struct stream *stream)
{
    (void)stream;
}

static struct unpacker *unpacker_new(const char *format, int (*support)(struct archive *))
{
    struct unpacker *self = allocate(1, sizeof *self);
    *self = (struct unpacker){.stream = {read_member, leave_open},
                              .format = format,
                              .archive = memory_check(archive_read_new()),
                              .support = support,
                              .utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)};
    return self;
}

void unpack_close(struct unpacker *self)
{
    if (!self)
        return;
    archive_read_free(self->archive);
    input_free(&self->source);
    if (self->utf8)
        freelocale(self->utf8);
    free(self);
}

/* The NUL before the mark keeps it from being part of a word. */
static bool is_tar(struct text head)
{
    return head.size >= TAR_BLOCK && !head.data[TAR_MARK_OFFSET - 1] &&
           text_starts(text_after(head, TAR_MARK_OFFSET), "ustar");
}

struct unpacker *unpack_open(struct input *input)
{
    struct text head = input_peek(input, TAR_BLOCK);
    bool is_zip = text_starts(head, "PK\3\4") || text_starts(head, "PK\5\6");
    if (!is_zip && !is_tar(head))
        return NULL;
    struct unpacker *self = is_zip ? unpacker_new("zip", archive_read_support_format_zip_streamable)
                                   : unpacker_new("tar", archive_read_support_format_tar);
    self->source = *input;
    *input = (struct input){0};
    return self;
}

/* libarchive takes a tar file that stops between two members for a whole one. */
static bool check_end(struct unpacker *self, struct error *error)
{
    int64_t ending =
        archive_filter_bytes(self->archive, 0) - archive_read_header_position(self->archive);
    input_drain(&self->source);
    archive_clear_error(self->archive);
    return (!self->source.failed && (same_string(self->format, "zip") || ending >= TAR_BLOCK)) ||
           fail_damaged(self, error);
}

bool unpack_next(struct unpacker *self, struct member *member, struct error *error)
{
    struct archive_entry *entry = NULL;
    locale_t before = uselocale(self->utf8);
    int status = next_header(self, &entry);
    bool found = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    *member = (struct member){found ? archive_entry_pathname(entry) : NULL};
    uselocale(before);
    if (!member->name)
        return status == ARCHIVE_EOF ? check_end(self, error) : fail_damaged(self, error);
    if (archive_entry_is_encrypted(entry))
        return fail(error, "it is encrypted: unpack it first");
    member->is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    if (archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry))
        member->stream = &self->stream;
    return true;
}

/* To libarchive, a compressed file is an archive of one member, or of none if it is empty. */
static ssize_t read_decoded(struct stream *stream, char *into, size_t size, struct error *error)
{
    struct unpacker *self = (struct unpacker *)stream;
    struct archive_entry *entry;
    int status = self->support ? next_header(self, &entry) : ARCHIVE_OK;
    if (status == ARCHIVE_OK)
        return read_member(stream, into, size, error);
    return status == ARCHIVE_EOF || fail_damaged(self, error) ? 0 : -1;
}

static void close_decoder(struct stream *stream)
{
    unpack_close((struct unpacker *)stream);
}

struct stream *unpack_open_decoder(struct stream *source, struct text head)
{
    bool is_xz = text_starts(head, "\3757zX");
    bool is_bzip2 =
        text_starts(head, "BZh") && head.size > 3 && head.data[3] >= '1' && head.data[3] <= '9';
    if (!is_xz && !is_bzip2)
        return NULL;
    struct unpacker *self = is_xz ? unpacker_new("xz", archive_read_support_filter_xz)
                                  : unpacker_new("bzip2", archive_read_support_filter_bzip2);
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    self->stream = (struct stream){read_decoded, close_decoder};
    self->source.stream = source;
    buffer_add_text(&self->source.buffer, head);
    return &self->stream;
}
