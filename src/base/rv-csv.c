#include "rv-csv.h"

#include <math.h>
#include <string.h>

void rv_csv_add_text(GString *csv, const char *text)
{
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    const char first = text[strspn(text, " ")];
    g_string_append_printf(csv, "\"%s%s\",", first && strchr("=+-@\t\r\n", first) ? "'" : "", quoted->str);
}

void rv_csv_add_number(GString *csv, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(csv, "%s,",
                           isfinite(number) ? g_ascii_formatd(digits, sizeof digits, "%.6g", number) : "");
}

void rv_csv_end_row(GString *csv)
{
    csv->str[csv->len - 1] = '\n';
}
