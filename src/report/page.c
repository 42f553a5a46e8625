/* The page's HTML, with its style and scripts in it. */
#include "embedded.h"
#include "report/report.h"

void report_add_page(struct buffer *page, const char *embedded_json)
{
    static const char *const scripts[] = {
        report_state_js,   report_parts_js,  report_common_js,       report_controls_js,
        report_summary_js, report_suite_js,  report_table_js,        report_trend_js,
        report_flow_js,    report_detail_js, report_flame_search_js, report_flame_js,
        report_source_js};
    static const char *const served_scripts[] = {report_served_js, report_served_chart_js,
                                                 report_served_history_js, report_served_sql_js};
    struct text template = text_of(report_page_html);
    struct text served = text_of(embedded_json ? "" : report_served_html);
    buffer_add_text(page, text_take_until(&template, "/* connect */"));
    buffer_add(page, embedded_json ? "'none'" : "'self'");
    buffer_add_text(page, text_take_until(&template, "/* style */"));
    buffer_add(page, report_style_css);
    buffer_add_text(page, text_take_until(&template, "<!-- served -->\n"));
    buffer_add_text(page, text_take_until(&served, "<!-- views -->\n"));
    buffer_add_text(page, text_take_until(&template, "<!-- served views -->\n"));
    buffer_add_text(page, served);
    buffer_add_text(page, text_take_until(&template, "/* data */"));
    buffer_add(page, embedded_json ?: "null");
    buffer_add_text(page, text_take_until(&template, "/* scripts */"));
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        buffer_add(page, scripts[i]);
    for (size_t i = 0; !embedded_json && i < COUNT_OF(served_scripts); i++)
        buffer_add(page, served_scripts[i]);
    buffer_add(page, report_main_js);
    buffer_add_text(page, template);
}
