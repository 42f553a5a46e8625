#include "unit.h"
#include "yaml_twins.h"

#define HEAD "---\nheader:\n  profile-version: 1\nfunctions:"
#define SHORT_FUNCTION LAYOUT_LEAD "main\n    fid:             1"
#define LONG_FUNCTION                                                                              \
    LAYOUT_LEAD "'it''s/1'\n"                                                                      \
                "    hash:            0x59C9B49D6CEDF039\n"                                        \
                "    blocks:\n"                                                                    \
                "      - bid:             0\n"                                                     \
                "        calls:           [ { off: 0x1B, fid: 0, cnt: 1 } ]\n"                     \
                "      - bid:             1\n"                                                     \
                "        succ:            [ { bid: 4, cnt: 0 }, { bid: 1, \n"                      \
                "                             cnt: 0 } ]\n"                                        \
                "        probes:          [ { blx: 5, call: [ 2, '' ], ids: [  ] } ]"
#define TREE "\n    inline_tree:     [ { g: 1 }, { g: 0, cs: 3 } ]"

static const char sample[] =
    HEAD LONG_FUNCTION SHORT_FUNCTION LONG_FUNCTION TREE SHORT_FUNCTION SHORT_FUNCTION "\n...\n";

static size_t count_scanned(struct text text)
{
    size_t scanned;
    bool agree = yaml_twins_agree(text, &scanned);
    if (!agree)
        print_error("the readers differ on:\n%.*s\n", (int)text.size, text.data);
    assert_true(agree);
    return scanned;
}

TEST(layout_takes_every_function_but_the_last)
{
    enum { SHORT_EVENTS = 6, LONG_EVENTS = 58, TREE_EVENTS = 13 };
    assert_int_equal(count_scanned(text_of(sample)),
                     2 * SHORT_EVENTS + 2 * LONG_EVENTS + TREE_EVENTS);
    assert_int_equal(count_scanned(text_of(HEAD LAYOUT_LEAD
                                           "\"caf\u00E9\" # odd" SHORT_FUNCTION SHORT_FUNCTION)),
                     SHORT_EVENTS);
}

TEST(layout_leaves_a_lead_that_opens_no_function)
{
    assert_int_equal(count_scanned(text_of("a: |" SHORT_FUNCTION SHORT_FUNCTION)), 0);
    assert_int_equal(count_scanned(text_of("a: \"" SHORT_FUNCTION SHORT_FUNCTION "\"")), 0);
    count_scanned(text_of("a:\n  -\n    name:" SHORT_FUNCTION SHORT_FUNCTION));
    count_scanned(text_of("a:\r  -\n    name:" SHORT_FUNCTION SHORT_FUNCTION));
    count_scanned(text_of("a:\u2028  -\n    name:" SHORT_FUNCTION SHORT_FUNCTION));
}

TEST(layout_agrees_with_libyaml_on_every_cut)
{
    for (size_t size = 0; size < sizeof sample; size++)
        count_scanned((struct text){sample, size});
}

static size_t pick(unsigned short seed[3], size_t choices)
{
    return (size_t)nrand48(seed) % choices;
}

/* Replaces a few bytes, or none, with a piece of YAML or of the sample. */
static void damage(struct buffer *text, unsigned short seed[3])
{
    static const char *const pieces[] = {
        "",     " ",        "  ",     "\n",        "\r",      "\t",    "'",  "\"", ":",
        ": ",   ",",        ", ",     "- ",        "? ",      " #",    "[ ", " ]", "{ ",
        " }",   "&a ",      "*a",     "!t ",       "|",       "x",     ".",  "\1", "\x7F",
        "\xFF", "\xC2\x85", "\u00E9", LAYOUT_LEAD, "\n---\n", "\n    "};
    struct text piece = text_of(pieces[pick(seed, sizeof pieces / sizeof *pieces)]);
    if (!pick(seed, 4))
        piece = (struct text){sample + pick(seed, sizeof sample - 40), pick(seed, 40)};
    size_t start = pick(seed, text->size - 4), end = start + pick(seed, 2) * pick(seed, 4);
    struct buffer damaged = {0};
    buffer_add_text(&damaged, (struct text){text->data, start});
    buffer_add_text(&damaged, piece);
    buffer_add_text(&damaged, text_after(buffer_text(text), end));
    buffer_free(text);
    *text = damaged;
}

TEST(layout_agrees_with_libyaml_on_damaged_text)
{
    enum { ROUNDS = 5000 };
    unsigned short seed[3] = {20};
    size_t with_scanned_events = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AUTO(buffer) text = {0};
        buffer_add(&text, sample);
        for (int faults = 0; faults <= round % 3; faults++)
            damage(&text, seed);
        with_scanned_events += count_scanned(buffer_text(&text)) > 0;
    }
    assert_true(with_scanned_events > ROUNDS / 2);
}
