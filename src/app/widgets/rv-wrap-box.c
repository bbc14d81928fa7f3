#include "rv-wrap-box.h"

enum { SPACING = 6 };

struct _RvWrapBox {
    GtkWidget parent;
};

G_DEFINE_FINAL_TYPE(RvWrapBox, rv_wrap_box, GTK_TYPE_WIDGET)

/* The GtkRequestedSize of each visible child's width. */
static GArray *measure_children(GtkWidget *box)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(GtkRequestedSize));
    for (GtkWidget *child = gtk_widget_get_first_child(box); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!gtk_widget_should_layout(child))
            continue;
        GtkRequestedSize size = {.data = child};
        gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &size.minimum_size, &size.natural_size,
                           NULL, NULL);
        g_array_append_val(sizes, size);
    }
    return sizes;
}

typedef struct {
    GtkRequestedSize *sizes;
    guint count;
    int spare_width, height;
} Row;

/* As many of the children from @first on as fit in @width, and at least one. */
static Row fill_row(GArray *sizes, guint first, int width)
{
    Row row = {.sizes = &g_array_index(sizes, GtkRequestedSize, first), .spare_width = width + SPACING};
    while (first + row.count < sizes->len) {
        const GtkRequestedSize *next = &row.sizes[row.count];
        if (row.count > 0 && next->minimum_size + SPACING > row.spare_width)
            break;
        int height;
        gtk_widget_measure(next->data, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
        row.height = MAX(row.height, height);
        row.spare_width -= next->minimum_size + SPACING;
        row.count++;
    }
    return row;
}

static void allocate_row(GtkWidget *box, const Row *row, int top)
{
    const int spare = gtk_distribute_natural_allocation(MAX(row->spare_width, 0), row->count, row->sizes);
    const gboolean is_mirrored = gtk_widget_get_direction(box) == GTK_TEXT_DIR_RTL;
    int expanding = 0;
    for (guint i = 0; i < row->count; i++)
        expanding += gtk_widget_compute_expand(row->sizes[i].data, GTK_ORIENTATION_HORIZONTAL);
    int start = 0;
    for (guint i = 0; i < row->count; i++) {
        GtkWidget *child = row->sizes[i].data;
        int width = row->sizes[i].minimum_size;
        if (expanding > 0 && gtk_widget_compute_expand(child, GTK_ORIENTATION_HORIZONTAL))
            width += spare / expanding;
        const int left = is_mirrored ? gtk_widget_get_width(box) - start - width : start;
        gtk_widget_size_allocate(child, &(GtkAllocation){left, top, width, row->height}, -1);
        start += width + SPACING;
    }
}

/* Returns the height of all rows. */
static int lay_out(GtkWidget *box, int width, gboolean allocates)
{
    g_autoptr(GArray) sizes = measure_children(box);
    int top = 0;
    for (guint first = 0; first < sizes->len;) {
        const Row row = fill_row(sizes, first, width);
        if (allocates)
            allocate_row(box, &row, top);
        top += row.height + SPACING;
        first += row.count;
    }
    return MAX(top - SPACING, 0);
}

static void measure(GtkWidget *box, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline G_GNUC_UNUSED, int *natural_baseline G_GNUC_UNUSED)
{
    if (orientation == GTK_ORIENTATION_VERTICAL) {
        *minimum = *natural = lay_out(box, for_size < 0 ? G_MAXINT / 2 : for_size, FALSE);
        return;
    }
    g_autoptr(GArray) sizes = measure_children(box);
    *minimum = *natural = 0;
    for (guint i = 0; i < sizes->len; i++) {
        const GtkRequestedSize *size = &g_array_index(sizes, GtkRequestedSize, i);
        *minimum = MAX(*minimum, size->minimum_size);
        *natural += size->natural_size + (i > 0 ? SPACING : 0);
    }
}

static void size_allocate(GtkWidget *box, int width, int height G_GNUC_UNUSED, int baseline G_GNUC_UNUSED)
{
    lay_out(box, width, TRUE);
}

static GtkSizeRequestMode get_request_mode(GtkWidget *box G_GNUC_UNUSED)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void dispose(GObject *object)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(object)));)
        gtk_widget_unparent(child);
    G_OBJECT_CLASS(rv_wrap_box_parent_class)->dispose(object);
}

static void rv_wrap_box_class_init(RvWrapBoxClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
    GTK_WIDGET_CLASS(class)->get_request_mode = get_request_mode;
}

static void rv_wrap_box_init(RvWrapBox *self G_GNUC_UNUSED)
{
}
