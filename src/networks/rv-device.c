#include "rv-device.h"

#include <openvino/c/openvino.h>

static int accelerates;

static gboolean has_ability(const char *device, const char *property, const char *ability)
{
    ov_core_t *core = NULL;
    char *value = NULL;
    const gboolean has = ov_core_create(&core) == OK &&
                         ov_core_get_property(core, device, property, &value) == OK && strstr(value, ability);
    ov_free(value);
    g_clear_pointer(&core, ov_core_free);
    return has;
}

static gpointer choose_arithmetic(gpointer unused G_GNUC_UNUSED)
{
    const char *named = g_getenv("RELIEVO_ARITHMETIC");
    if (!g_strcmp0(named, "f32"))
        return GINT_TO_POINTER(RV_ARITHMETIC_F32);
    if (g_strcmp0(named, "int8") != 0 && has_ability("CPU", ov_property_key_device_capabilities, "BF16"))
        return GINT_TO_POINTER(RV_ARITHMETIC_BF16);
    return GINT_TO_POINTER(RV_ARITHMETIC_INT8);
}

RvArithmetic rv_device_arithmetic(void)
{
    static GOnce once = G_ONCE_INIT;
    return GPOINTER_TO_INT(g_once(&once, choose_arithmetic, NULL));
}

/* Asking OpenVINO loads every OpenCL driver, which is slow, and it serves only Intel's. */
static gboolean has_intel_graphics(void)
{
    g_autoptr(GDir) dir = g_dir_open("/sys/class/drm", 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_strdup_printf("/sys/class/drm/%s/device/vendor", name);
        g_autofree char *vendor = NULL;
        if (g_file_get_contents(path, &vendor, NULL, NULL) && g_str_has_prefix(vendor, "0x8086"))
            return TRUE;
    }
    return FALSE;
}

static gpointer find_accelerator(gpointer unused G_GNUC_UNUSED)
{
    const char *named = g_getenv("RELIEVO_DEVICE");
    if (named && *named)
        return g_str_equal(named, "CPU") ? NULL : (gpointer)g_intern_string(named);
    return has_intel_graphics() && has_ability("GPU", "DEVICE_TYPE", "integrated") ? (gpointer) "GPU" : NULL;
}

const char *rv_device_find_accelerator(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_accelerator, NULL);
}

void rv_device_set_accelerated(gboolean is_accelerated)
{
    g_atomic_int_set(&accelerates, is_accelerated);
}

gboolean rv_device_is_accelerated(void)
{
    return g_atomic_int_get(&accelerates);
}

/* The first processor's lines of features. Others, such as its clock, change from run to run. */
static void add_features(RvKey *key)
{
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL) ? text : "", "\n", 64);
    for (char **line = lines; *line && **line; line++)
        if (g_str_has_prefix(*line, "flags") || g_str_has_prefix(*line, "Features"))
            rv_key_add_text(key, *line);
}

static gpointer describe_processor(gpointer key)
{
    static const char *const variables[] = {"RELIEVO_ARITHMETIC", "RELIEVO_DEVICE", "ONEDNN_MAX_CPU_ISA"};
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++)
        rv_key_add_text(key, g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
    add_features(key);
    ov_version_t version = {0};
    if (ov_get_openvino_version(&version) == OK)
        rv_key_add_text(key, version.buildNumber);
    ov_version_free(&version);
    return key;
}

RvKey rv_device_key(void)
{
    static GOnce once = G_ONCE_INIT;
    static RvKey processor;
    RvKey key = *(const RvKey *)g_once(&once, describe_processor, &processor);
    rv_key_add_number(&key, rv_device_is_accelerated());
    return key;
}
