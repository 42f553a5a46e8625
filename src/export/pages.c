/* Large outputs, formatted on all cores and written in order. */
#include "export/exporter.h"

#include <errno.h>

struct printing {
    struct pages pages;
    FILE *stream;
    int failure; /* errno, on whichever thread it was */
};

struct page {
    struct range items;
    struct buffer text;
};

static void fill_page(void *context, void *job)
{
    const struct pages *pages = &((const struct printing *)context)->pages;
    struct page *page = job;
    pages->add(pages->context, page->items, &page->text);
}

static bool write_page(void *context, void *job)
{
    struct printing *printing = context;
    buffer_flush(&((struct page *)job)->text, printing->stream);
    printing->failure = ferror(printing->stream) ? errno : 0;
    return !printing->failure;
}

static void release_page(void *job)
{
    buffer_free(&((struct page *)job)->text);
}

void export_pages(struct export *export, struct pages pages)
{
    struct printing printing = {pages, export->stream};
    buffer_flush(&export->text, export->stream);
    if (!pipeline_run((struct pipeline){
            &printing, sizeof(struct page), .work = fill_page, .fold = write_page,
            .release = release_page, .items = {0, pages.count}, .batch_size = pages.items_a_page}))
        errno = printing.failure; /* the stream remembers that a write failed, but not why */
}
