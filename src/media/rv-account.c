#include "rv-account.h"

#include "rv-error.h"

enum { MOST_ITEMS = 5000, LONGEST_NAME = 80, LONGEST_VALUE = 4000, MOST_NAMES_IN_A_NOTE = 12 };

struct RvAccount {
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

RvAccount *rv_account_new(void)
{
    RvAccount *account = g_new0(RvAccount, 1);
    g_mutex_init(&account->lock);
    account->items = g_ptr_array_new_with_free_func(free_item);
    account->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    return account;
}

void rv_account_free(RvAccount *account)
{
    g_hash_table_unref(account->by_id);
    g_ptr_array_unref(account->items);
    g_mutex_clear(&account->lock);
    g_free(account);
}

/* Copies @item's texts. */
static void insert(RvAccount *account, RvItem item)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&account->lock);
    if (account->items->len >= MOST_ITEMS)
        item = (RvItem){.id = (char *)"more", .title = _("thousands of further items")};
    if (g_hash_table_contains(account->by_id, item.id))
        return;
    RvItem *own = g_new(RvItem, 1);
    *own =
        (RvItem){g_strdup(item.id), g_strdup(item.title), g_strdup(item.value), item.fate, item.is_sentence};
    g_ptr_array_add(account->items, own);
    g_hash_table_insert(account->by_id, own->id, own);
}

RvAccount *rv_account_copy(const RvAccount *account)
{
    RvAccount *copy = rv_account_new();
    g_autoptr(GMutexLocker) locker = account ? g_mutex_locker_new((GMutex *)&account->lock) : NULL;
    for (guint i = 0; account && i < account->items->len; i++)
        insert(copy, *(const RvItem *)account->items->pdata[i]);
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

void rv_account_add(RvAccount *account, const char *kind, const char *name, const char *title,
                    const char *value)
{
    if (!account)
        return;
    g_autofree char *shown_name = name ? make_printable(name, LONGEST_NAME) : NULL;
    g_autofree char *id = g_strjoin(":", kind, shown_name, NULL);
    g_autofree char *line =
        value && strlen(value) <= LONGEST_VALUE ? make_printable(value, LONGEST_VALUE) : NULL;
    insert(account, (RvItem){.id = id, .title = (char *)title, .value = line});
}

void rv_account_add_sentence(RvAccount *account, const char *kind, const char *sentence)
{
    if (account)
        insert(account, (RvItem){.id = (char *)kind, .title = (char *)sentence, .is_sentence = TRUE});
}

void rv_account_add_alpha(RvAccount *account)
{
    rv_account_add(account, "alpha", NULL, _("transparency (alpha)"), NULL);
}

void rv_account_mark(RvAccount *account, RvFate fate, const char *expression, ...)
{
    if (!account)
        return;
    va_list arguments;
    va_start(arguments, expression);
    g_autofree char *filled = g_strdup_vprintf(expression, arguments);
    va_end(arguments);
    g_autofree char *whole = g_strdup_printf("^(%s)$", filled);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&account->lock);
    for (guint i = 0; i < account->items->len; i++) {
        RvItem *item = account->items->pdata[i];
        if (item->fate == RV_LEFT_OUT && g_regex_match(regex, item->id, 0, NULL))
            item->fate = fate;
    }
}

static const RvItem *find(const RvAccount *account, const char *id)
{
    g_autoptr(GMutexLocker) locker = account ? g_mutex_locker_new((GMutex *)&account->lock) : NULL;
    return account ? g_hash_table_lookup(account->by_id, id) : NULL;
}

const char *rv_account_value(const RvAccount *account, const char *id)
{
    const RvItem *item = find(account, id);
    return item ? item->value : NULL;
}

gboolean rv_account_has(const RvAccount *account, const char *id)
{
    return find(account, id) != NULL;
}

const GPtrArray *rv_account_items(const RvAccount *account)
{
    return account->items;
}

const char *rv_item_name(const RvItem *item)
{
    const char *colon = strchr(item->id, ':');
    return colon ? colon + 1 : NULL;
}

/* With the names of the items that are left out under it. */
static void append_title(GString *text, const RvAccount *account, const char *title)
{
    int names = 0;
    g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", title);
    for (guint i = 0; i < account->items->len; i++) {
        const RvItem *item = account->items->pdata[i];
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

void rv_account_add_notes(const RvAccount *account, GPtrArray *notes)
{
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < account->items->len; i++) {
        const RvItem *item = account->items->pdata[i];
        if (item->fate != RV_LEFT_OUT || !g_hash_table_add(titles, item->title))
            continue;
        if (item->is_sentence)
            g_ptr_array_add(notes, g_strdup(item->title));
        else
            append_title(text, account, item->title);
    }
    if (text->len > 0)
        g_ptr_array_add(notes, g_strdup_printf(_("The following is left out: %s."), text->str));
}
