#include "base/files.h"

#include "unit.h"

#include <sys/stat.h>
#include <unistd.h>

TEST(files_of_a_folder_come_in_name_order_without_pipes_or_the_warehouse)
{
    struct error error;
    assert_true(make_directories("in/b", &error));
    const char *const paths[] = {"in/c-wal", "in/b/x", "in/.a", "in/db", "in/db-wal"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_file(paths[i], BYTES("12"));
    assert_int_equal(mkfifo("in/pipe", 0600), 0);
    AUTO(files) files = {.warehouse = "./in/db"};
    assert_true(files_add(&files, "in", &error) && files_add(&files, "in/pipe", &error));
    AUTO(buffer) listed = {0};
    FOR_EACH (path, &files.paths)
        buffer_printf(&listed, "%s ", *path);
    assert_text(buffer_text(&listed), "in/b/x in/c-wal in/pipe ");
    assert_int_equal(files.total_size, 4);
}

TEST(files_refuse_a_broken_link_and_a_second_standard_input)
{
    AUTO(files) files = {0};
    struct error error;
    assert_false(mkdir("in", 0777) || symlink("nowhere", "in/link"));
    assert_false(files_add(&files, "in", &error));
    assert_string_equal(error.path, "in/link");
    assert_true(files_add(&files, "-", &error));
    assert_false(files_add(&files, "-", &error));
}

TEST(files_make_directories_unless_a_file_is_in_the_way)
{
    struct error error;
    assert_true(make_directories("a//b/", &error) && make_directories("a/b", &error));
    write_file("a/b/file", BYTES(""));
    assert_false(make_directories("a/b/file/c", &error));
    assert_false(make_directories("a/b/file", &error));
    assert_string_equal(error.path, "a/b/file");
}
