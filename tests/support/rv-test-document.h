/* Opening a file in a document, with none of a window's questions. */
#pragma once

#include "rv-document.h"

static inline void rv_test_take_work(GObject *document, GAsyncResult *result, gpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvWork) work = rv_document_read_finish(RV_DOCUMENT(document), result, NULL);
    if (work)
        rv_document_take_work(RV_DOCUMENT(document), work);
}

static inline void rv_test_open(RvDocument *document, GFile *file)
{
    rv_document_read(document, g_file_peek_path(file), NULL, (RvSourceOptions){0}, rv_test_take_work, NULL);
}
