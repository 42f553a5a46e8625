#include "base/timestamp.h"

#include "unit.h"

TEST(timestamp_is_utc_whatever_the_local_zone)
{
    setenv("TZ", "EST5", true);
    tzset();
    const char *const cases[][2] = {
        {"2000-02-29", "2000-02-29T00:00:00Z"},
        {"1969-12-31T23:59:59Z", "1969-12-31T23:59:59Z"},
        {"2038-01-19 03:14:08.999", "2038-01-19T03:14:08Z"},
        {"2024-01-01T00:15+05:30", "2023-12-31T18:45:00Z"},
        {"2024-02-28T233000-0045", "2024-02-29T00:15:00Z"},
        {"2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"},
        {"9998-12-31T23:00-23", "9999-01-01T22:00:00Z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        time_t time;
        assert_true(timestamp_parse(cases[i][0], &time));
        assert_string_equal(timestamp_format(time).text, cases[i][1]);
    }
    assert_string_equal(timestamp_format(0).text, "1970-01-01T00:00:00Z");
}

TEST(timestamp_refuses_times_that_do_not_exist)
{
    const char *const refused[] = {"",
                                   "1900-02-29",
                                   "2024-04-31",
                                   "2024-00-10",
                                   "2024-13-01",
                                   "2024-01-00",
                                   "2024-1-1",
                                   "2024-01-01T24:00",
                                   "2024-01-01T10:60",
                                   "2024-01-01T10",
                                   "2024-01-01T10:00+24"};
    time_t time;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(timestamp_parse(refused[i], &time));
}

TEST(timestamp_leaves_what_is_not_part_of_it)
{
    time_t time;
    struct text text = BYTES("1970-01-02 12 runs");
    assert_true(timestamp_take(&text, &time));
    assert_int_equal(time, SECONDS_A_DAY);
    assert_text(text, " 12 runs");
    text = BYTES("2023-02-29");
    assert_false(timestamp_take(&text, &time));
    assert_text(text, "2023-02-29");
}
