#include "rv-device.h"

#include "rv-program.h"

#include <openvino/c/openvino.h>

static gboolean has_bfloat16(void)
{
    ov_core_t *core = NULL;
    char *value = NULL;
    const gboolean has =
        ov_core_create(&core) == OK &&
        ov_core_get_property(core, "CPU", ov_property_key_device_capabilities, &value) == OK &&
        strstr(value, "BF16");
    ov_free(value);
    g_clear_pointer(&core, ov_core_free);
    return has;
}

static gpointer choose_arithmetic(gpointer data)
{
    /* On ARM, OpenVINO only simulates integers. */
#ifdef __x86_64__
    const gboolean has_integers = TRUE;
#else
    const gboolean has_integers = FALSE;
#endif
    RvArithmetic *arithmetic = data;
    const char *named = g_getenv("RELIEVO_ARITHMETIC");
    if (!g_strcmp0(named, "f32"))
        return arithmetic;
    arithmetic->bfloat16 = has_bfloat16();
    arithmetic->integers = !g_strcmp0(named, "int8") || (has_integers && g_strcmp0(named, "bf16") != 0);
    return arithmetic;
}

RvArithmetic rv_device_arithmetic(void)
{
    static GOnce once = G_ONCE_INIT;
    static RvArithmetic arithmetic;
    return *(const RvArithmetic *)g_once(&once, choose_arithmetic, &arithmetic);
}

char *rv_device_card_library(const char *name)
{
    g_autofree char *folder = rv_program_find("lib/relievo/card", "../.deps/card");
    return g_build_filename(folder, name, NULL);
}

static gpointer choose_card_use(gpointer unused G_GNUC_UNUSED)
{
    const char *named = g_getenv("RELIEVO_DEVICE") ? g_getenv("RELIEVO_DEVICE") : "";
    g_autofree char *library = rv_device_card_library("libonnxruntime.so");
    if (g_ascii_strcasecmp(named, "cpu") == 0 || !g_file_test(library, G_FILE_TEST_EXISTS))
        return GINT_TO_POINTER(RV_CARD_NEVER);
    if (g_ascii_strcasecmp(named, "card") == 0)
        return GINT_TO_POINTER(RV_CARD_EVEN_IF_SLOWER);
    const gboolean may_have_card = g_file_test("/dev/dri", G_FILE_TEST_EXISTS) ||
                                   g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS) ||
                                   g_getenv("VK_ICD_FILENAMES");
    return GINT_TO_POINTER(may_have_card ? RV_CARD_IF_QUICKER : RV_CARD_NEVER);
}

RvCardUse rv_device_card_use(void)
{
    static GOnce once = G_ONCE_INIT;
    return GPOINTER_TO_INT(g_once(&once, choose_card_use, NULL));
}

static void add_contents(RvKey *key, const char *path)
{
    g_autofree char *text = NULL;
    rv_key_add_text(key, g_file_get_contents(path, &text, NULL, NULL) ? text : "");
}

/* The cards, their drivers and the runtime. A driver's package renews the folder of Vulkan's drivers. */
static void add_cards(RvKey *key)
{
    enum { MOST_CARDS = 4, FIRST_RENDER_NODE = 128 };
    for (int i = 0; i < MOST_CARDS; i++) {
        g_autofree char *path =
            g_strdup_printf("/sys/class/drm/renderD%d/device/device", FIRST_RENDER_NODE + i);
        add_contents(key, path);
    }
    add_contents(key, "/proc/driver/nvidia/version");
    g_autofree char *library = rv_device_card_library("libonnxruntime.so");
    rv_key_add_file(key, library, NULL);
    rv_key_add_file(key, "/usr/share/vulkan/icd.d", NULL);
    rv_key_add_text(key, g_getenv("VK_ICD_FILENAMES") ? g_getenv("VK_ICD_FILENAMES") : "");
    rv_key_add_number(key, rv_device_card_use());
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

static gpointer describe_machine(gpointer key)
{
    static const char *const variables[] = {"RELIEVO_ARITHMETIC", "ONEDNN_MAX_CPU_ISA"};
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++)
        rv_key_add_text(key, g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
    add_features(key);
    if (rv_device_card_use() != RV_CARD_NEVER)
        add_cards(key);
    ov_version_t version = {0};
    if (ov_get_openvino_version(&version) == OK)
        rv_key_add_text(key, version.buildNumber);
    ov_version_free(&version);
    return key;
}

RvKey rv_device_key(void)
{
    static GOnce once = G_ONCE_INIT;
    static RvKey machine;
    return *(const RvKey *)g_once(&once, describe_machine, &machine);
}
