#include "rv-frame-run.h"

#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-sequence.h"

gboolean rv_is_numbered_output(const char *path)
{
    g_autoptr(RvPattern) pattern = rv_container_for(path) ? NULL : rv_pattern_parse(path);
    return pattern || g_str_has_suffix(path, "/");
}

char *rv_frame_run_path(const char *path, const RvFrameRun *run, const RvSource *source, int frame)
{
    const int number = source->reader->first_number + frame;
    g_autoptr(RvPattern) pattern = g_str_has_suffix(path, "/") ? NULL : rv_pattern_parse(path);
    return pattern ? rv_pattern_path(pattern, number)
                   : g_strdup_printf("%s%05d.%s", path, number, run->picture_ending);
}

gboolean rv_frame_run_check_source(const RvFrameRun *run, RvSource *source, GError **error)
{
    return rv_source_check_unchanged(source, error) && (run->force || rv_source_check_plain(source, error));
}
