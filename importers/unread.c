#include "importers/unread.h"

#include "base/files.h"

enum { HEAD_SIZE = 256, MOST_MARKS = 9 };

/* Bytes at an offset. They may hold a NUL. */
struct mark {
    size_t offset;
    struct text bytes;
};

#define MARK(offset, literal)                                                                      \
    {                                                                                              \
        offset,                                                                                    \
        {                                                                                          \
            literal, sizeof(literal) - 1                                                           \
        }                                                                                          \
    }

/* Stands for the file in a command. */
#define INPUT "INPUT"

static const struct unread {
    const char *description;
    const char *usual_name; /* for an input whose own path would not do */
    const char *command, *remark;
    struct mark marks[MOST_MARKS]; /* any one of which tells it */
} unread_files[] = {
    {"a warehouse",
     "night.db",
     "profdb import " INPUT,
     ", which adds its runs to this one",
     {MARK(68, "PROF\0\0\0\0")}},
    {"gprof's raw data",
     "gmon.out",
     "gprof PROGRAM " INPUT " > gprof.txt",
     ", where PROGRAM is the binary that wrote it",
     {MARK(0, "gmon\1\0\0\0"), MARK(0, "gmon\0\0\0\1")}},
    {"stackprof's dump",
     "stackprof.dump",
     "stackprof --stackcollapse " INPUT " > prog.folded",
     ", which needs a recording with `raw: true`",
     {MARK(4, ":\14versionf")}},
    {"a profile in a legacy format of pprof",
     "prog.prof",
     "go tool pprof -proto -output prog.pb.gz PROGRAM " INPUT,
     ", where PROGRAM is the binary that wrote it",
     {MARK(0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
      MARK(0, "\0\0\0\0\3\0\0\0\0\0\0\0"), MARK(0, "heap profile: "), MARK(0, "--- heapz "),
      MARK(0, "--- contention"), MARK(0, "--- mutex:"), MARK(0, "--- threadz "),
      MARK(0, "goroutine profile: total "), MARK(0, "threadcreate profile: total ")}},
    {"V8's log",
     "isolate.log",
     "node --prof-process --preprocess " INPUT " | jq -r '.code as $code | .ticks[].s | "
     "[.[range(length - 2; -1; -2)] | if . < 0 then \"[unknown]\" else $code[.].name end] | "
     "join(\";\") + \" 1\"' > prog.folded",
     ", or record with `node --cpu-prof` instead",
     {MARK(0, "v8-version,")}},
    {"a trace of .NET",
     "prog.nettrace",
     "dotnet-trace convert " INPUT " --format Speedscope",
     "",
     {MARK(0, "Nettrace\24\0\0\0"), MARK(0, "Nettrace\0\0\0\0")}},
};

static bool has_mark(struct text head, const struct unread *unread)
{
    for (size_t i = 0; i < MOST_MARKS && unread->marks[i].bytes.size; i++) {
        struct mark mark = unread->marks[i];
        if (head.size >= mark.offset + mark.bytes.size &&
            !memcmp(head.data + mark.offset, mark.bytes.data, mark.bytes.size))
            return true;
    }
    return false;
}

/* As one word of a shell, which no program takes for an option. */
static void add_path(struct buffer *command, const char *path)
{
    if (*path == '-')
        buffer_add(command, "./");
    if (text_only(text_of(path),
                  "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "/._-+")) {
        buffer_add(command, path);
        return;
    }
    buffer_add_byte(command, '\'');
    for (; *path; path++)
        buffer_add_text(command, *path == '\'' ? text_of("'\\''") : (struct text){path, 1});
    buffer_add_byte(command, '\'');
}

static bool explain(const struct unread *unread, const char *path, struct error *error)
{
    AUTO(buffer) command = {0};
    struct text rest = text_of(unread->command);
    buffer_add_text(&command, text_take_until(&rest, INPUT));
    add_path(&command, path);
    buffer_add_text(&command, rest);
    return fail(error, "this is %s. Convert it with `%s`%s", unread->description,
                buffer_string(&command), unread->remark);
}

bool check_needs_no_conversion(struct input *input, const char *path, struct error *error)
{
    struct text head = input_peek(input, HEAD_SIZE);
    bool is_plain_file = !input->decoded && is_regular_file(path);
    for (size_t i = 0; i < COUNT_OF(unread_files); i++)
        if (has_mark(head, &unread_files[i]))
            return explain(&unread_files[i], is_plain_file ? path : unread_files[i].usual_name,
                           error);
    return true;
}
