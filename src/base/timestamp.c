#include "base/timestamp.h"

#include <stdio.h>

/* Takes a separator and then exactly `digits` digits, which make a number from 0 to `most`. */
static bool take_field(struct text *text, const char *separator, size_t digits, int most,
                       int *field)
{
    struct text rest = *text;
    int64_t value;
    if (!text_skip(&rest, separator) || rest.size < digits ||
        !text_to_count((struct text){rest.data, digits}, &value) || value > most)
        return false;
    *field = (int)value;
    *text = text_after(rest, digits);
    return true;
}

/* Seconds east of UTC. */
static int take_zone(struct text *text)
{
    int hours = 0, minutes = 0, sign = text_starts(*text, "-") ? -1 : 1;
    if (!text_skip(text, "Z") && take_field(text, sign < 0 ? "-" : "+", 2, 23, &hours) &&
        !take_field(text, ":", 2, 59, &minutes))
        take_field(text, "", 2, 59, &minutes);
    return sign * (hours * 60 + minutes) * 60;
}

/* Seconds since the day began in UTC; 0 if no time follows. */
static int take_time(struct text *text)
{
    struct text rest = *text;
    int hour, minute, second = 0;
    if (!(take_field(&rest, "T", 2, 23, &hour) || take_field(&rest, " ", 2, 23, &hour)))
        return 0;
    const char *separator = text_starts(rest, ":") ? ":" : "";
    if (!take_field(&rest, separator, 2, 59, &minute))
        return 0;
    if (take_field(&rest, separator, 2, 60, &second) && text_skip(&rest, "."))
        text_take_while(&rest, DIGITS);
    *text = rest;
    return (hour * 60 + minute) * 60 + second - take_zone(text);
}

bool timestamp_take(struct text *text, time_t *time)
{
    struct text rest = *text;
    int year, month, day;
    if (!take_field(&rest, "", 4, 9998, &year) || year <= 1000 ||
        !take_field(&rest, "-", 2, 12, &month) || !take_field(&rest, "-", 2, 31, &day))
        return false;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    time_t midnight = timegm(&date);
    if (date.tm_mday != day || date.tm_mon != month - 1) /* as with 30 February */
        return false;
    *time = midnight + take_time(&rest);
    *text = rest;
    return true;
}

bool timestamp_parse(const char *string, time_t *time)
{
    struct text text = text_of(string);
    return timestamp_take(&text, time) && !text.size;
}

struct timestamp timestamp_format(time_t time)
{
    struct timestamp timestamp = {{0}};
    struct tm fields;
    if (gmtime_r(&time, &fields))
        strftime(timestamp.text, sizeof timestamp.text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return timestamp;
}

bool timestamp_is_far_ahead(time_t moment)
{
    return difftime(moment, time(NULL)) > 7 * SECONDS_A_DAY;
}
