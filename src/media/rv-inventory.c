#include "rv-inventory.h"

#include "rv-error.h"

enum { MOST_ITEMS = 5000, LONGEST_NAME = 80, LONGEST_VALUE = 4000, MOST_NAMES_IN_A_NOTE = 12 };

struct RvInventory {
    GMutex lock;
    GPtrArray *items;
    GHashTable *by_id;
};

static void free_item(gpointer data)
{
    RvItem *item = data;
    g_free(item->id);
    g_free(item->title);
    g_free(item->value);
    g_free(item);
}

RvInventory *rv_inventory_new(void)
{
    RvInventory *inventory = g_new0(RvInventory, 1);
    g_mutex_init(&inventory->lock);
    inventory->items = g_ptr_array_new_with_free_func(free_item);
    inventory->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    return inventory;
}

void rv_inventory_free(RvInventory *inventory)
{
    g_hash_table_unref(inventory->by_id);
    g_ptr_array_unref(inventory->items);
    g_mutex_clear(&inventory->lock);
    g_free(inventory);
}

/* Copies @item's texts. */
static void insert(RvInventory *inventory, RvItem item)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inventory->lock);
    if (inventory->items->len >= MOST_ITEMS)
        item = (RvItem){.id = (char *)"more", .title = _("thousands of further items")};
    if (g_hash_table_contains(inventory->by_id, item.id))
        return;
    RvItem *own = g_new(RvItem, 1);
    *own =
        (RvItem){g_strdup(item.id), g_strdup(item.title), g_strdup(item.value), item.fate, item.is_sentence};
    g_ptr_array_add(inventory->items, own);
    g_hash_table_insert(inventory->by_id, own->id, own);
}

RvInventory *rv_inventory_copy(const RvInventory *inventory)
{
    RvInventory *copy = rv_inventory_new();
    g_autoptr(GMutexLocker) locker = inventory ? g_mutex_locker_new((GMutex *)&inventory->lock) : NULL;
    for (guint i = 0; inventory && i < inventory->items->len; i++)
        insert(copy, *(const RvItem *)inventory->items->pdata[i]);
    return copy;
}

/* In UTF-8, without the controls that would act on a terminal or break XML. Older files use Latin-1. */
static char *make_printable(const char *bytes, int longest)
{
    const gboolean is_utf8 = g_utf8_validate(bytes, -1, NULL);
    GString *text = g_string_new(NULL);
    for (const char *at = bytes; *at && longest-- > 0; at = is_utf8 ? g_utf8_next_char(at) : at + 1) {
        const gunichar letter = is_utf8 ? g_utf8_get_char(at) : (guchar)*at;
        g_string_append_unichar(text, g_unichar_iscntrl(letter) ? ' ' : letter);
    }
    return g_strstrip(g_string_free(text, FALSE));
}

void rv_inventory_add(RvInventory *inventory, const char *kind, const char *name, const char *title,
                      const char *value)
{
    if (!inventory)
        return;
    g_autofree char *shown_name = name ? make_printable(name, LONGEST_NAME) : NULL;
    g_autofree char *id = g_strjoin(":", kind, shown_name, NULL);
    g_autofree char *line =
        value && strlen(value) <= LONGEST_VALUE ? make_printable(value, LONGEST_VALUE) : NULL;
    insert(inventory, (RvItem){.id = id, .title = (char *)title, .value = line});
}

void rv_inventory_add_sentence(RvInventory *inventory, const char *kind, const char *sentence)
{
    if (inventory)
        insert(inventory, (RvItem){.id = (char *)kind, .title = (char *)sentence, .is_sentence = TRUE});
}

void rv_inventory_add_alpha(RvInventory *inventory)
{
    rv_inventory_add(inventory, "alpha", NULL, _("transparency (alpha)"), NULL);
}

void rv_inventory_mark(RvInventory *inventory, RvFate fate, const char *expression, ...)
{
    if (!inventory)
        return;
    va_list arguments;
    va_start(arguments, expression);
    g_autofree char *filled = g_strdup_vprintf(expression, arguments);
    va_end(arguments);
    g_autofree char *whole = g_strdup_printf("^(%s)$", filled);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inventory->lock);
    for (guint i = 0; i < inventory->items->len; i++) {
        RvItem *item = inventory->items->pdata[i];
        if (item->fate == RV_LEFT_OUT && g_regex_match(regex, item->id, 0, NULL))
            item->fate = fate;
    }
}

static const RvItem *find(const RvInventory *inventory, const char *id)
{
    g_autoptr(GMutexLocker) locker = inventory ? g_mutex_locker_new((GMutex *)&inventory->lock) : NULL;
    return inventory ? g_hash_table_lookup(inventory->by_id, id) : NULL;
}

const char *rv_inventory_value(const RvInventory *inventory, const char *id)
{
    const RvItem *item = find(inventory, id);
    return item ? item->value : NULL;
}

gboolean rv_inventory_has(const RvInventory *inventory, const char *id)
{
    return find(inventory, id) != NULL;
}

const GPtrArray *rv_inventory_items(const RvInventory *inventory)
{
    return inventory->items;
}

const char *rv_item_name(const RvItem *item)
{
    const char *colon = strchr(item->id, ':');
    return colon ? colon + 1 : NULL;
}

/* With the names of the items that are left out under it. */
static void append_title(GString *text, const RvInventory *inventory, const char *title)
{
    int names = 0;
    g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", title);
    for (guint i = 0; i < inventory->items->len; i++) {
        const RvItem *item = inventory->items->pdata[i];
        if (item->fate != RV_LEFT_OUT || !rv_item_name(item) || !g_str_equal(item->title, title))
            continue;
        if (++names <= MOST_NAMES_IN_A_NOTE)
            g_string_append_printf(text, "%s%s", names == 1 ? " (" : ", ", rv_item_name(item));
    }
    if (names > MOST_NAMES_IN_A_NOTE)
        g_string_append_printf(text, _(", and %d more that “relievo-cli info” lists"),
                               names - MOST_NAMES_IN_A_NOTE);
    if (names > 0)
        g_string_append_c(text, ')');
}

void rv_inventory_add_notes(const RvInventory *inventory, GPtrArray *notes)
{
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < inventory->items->len; i++) {
        const RvItem *item = inventory->items->pdata[i];
        if (item->fate != RV_LEFT_OUT || !g_hash_table_add(titles, item->title))
            continue;
        if (item->is_sentence)
            g_ptr_array_add(notes, g_strdup(item->title));
        else
            append_title(text, inventory, item->title);
    }
    if (text->len > 0)
        g_ptr_array_add(notes, g_strdup_printf(_("The following is left out: %s."), text->str));
}
