#include "base/yaml_text.h"

#include "unit.h"

TEST(yaml_text_is_plain_only_if_it_reads_back_as_itself)
{
    assert_adds(yaml_add_string, BYTES("_Z3foo.cold-1"), "_Z3foo.cold-1");
    assert_adds(yaml_add_string, BYTES("nothing"), "nothing");
    assert_adds(yaml_add_string, BYTES(""), "''");
    assert_adds(yaml_add_string, BYTES("No"), "'No'");
    assert_adds(yaml_add_string, BYTES("0x1F"), "'0x1F'");
    assert_adds(yaml_add_string, BYTES("a "), "'a '");
    assert_adds(yaml_add_string, BYTES("a: b"), "'a: b'");
    assert_adds(yaml_add_string, BYTES("it's"), "'it''s'");
    assert_adds(yaml_add_quoted, BYTES("a"), "'a'");
}

TEST(yaml_text_escapes_what_is_not_printable)
{
    assert_adds(yaml_add_string, BYTES("a\n\"\\"), "\"a\\x0A\\\"\\\\\"");
    assert_adds(yaml_add_string, BYTES("é\xC2\x85\u2028\uFEFF"), "\"é\\x85\\u2028\\uFEFF\"");
    assert_adds(yaml_add_string, BYTES("a\0z"), "\"a\\x00z\"");
}
