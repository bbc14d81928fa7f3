/* Named tensors, on a graph with several inputs and outputs, and the pool of loaded networks. */
#include "rv-net-pool.h"
#include "rv-test.h"

/* sum = a + b, and gathered = the entries of a at the places. */
static const char graph[] =
    "from onnx import parser, save; import sys; save(parser.parse_model('<ir_version: 8, opset_import: "
    "[\\\"\\\": 17]> "
    "g (float[N] a, float[N] b, int64[M] places) => (float[N] sum, float[M] gathered, int64[1] length) "
    "{ sum = Add(a, b) gathered = Gather(a, places) length = Shape(a) }'), sys.argv[1])";

static RvNet *load(void)
{
    g_autofree char *path = rv_test_path("graph.onnx");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_free(rv_test_command("/usr/bin/python3 -c \"%s\" '%s'", graph, path));
    RvNet *net = rv_net_load(path, (RvNetOptions){RV_NET_EXACT}, NULL);
    g_assert_nonnull(net);
    return net;
}

static void test_named_tensors(void)
{
    RvNet *net = load();
    const RvTensor inputs[] = {
        {.name = "places", .type = RV_TENSOR_INT64, .rank = 1, .shape = {2}, .values = (gint64[]){2, 0}},
        {.name = "b", .rank = 1, .shape = {3}, .values = (float[]){10, 20, 30}},
        {.name = "a", .rank = 1, .shape = {3}, .values = (float[]){1, 2, 3}},
    };
    RvTensor outputs[] = {{.name = "gathered"}, {.name = "length"}, {.name = "sum"}};
    g_assert_true(rv_net_run(net, inputs, 3, outputs, 3, NULL));
    g_assert_cmpmem(outputs[0].values, rv_tensor_count(&outputs[0]) * sizeof(float), ((const float[]){3, 1}),
                    8);
    g_assert_cmpint(outputs[1].type, ==, RV_TENSOR_INT64);
    g_assert_cmpint(*(const gint64 *)outputs[1].values, ==, 3);
    g_assert_cmpmem(outputs[2].values, rv_tensor_count(&outputs[2]) * sizeof(float),
                    ((const float[]){11, 22, 33}), 12);
    for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++)
        rv_tensor_clear(&outputs[i]);

    g_autoptr(GError) error = NULL;
    g_assert_false(rv_net_run(net, inputs, 3, &(RvTensor){.name = "product"}, 1, &error));
    g_assert_nonnull(strstr(error->message, "product"));
    rv_net_free(net);
}

/* Returns whether it had to be loaded. */
static gboolean use(RvKey key)
{
    g_autoptr(RvNetSlot) slot = rv_net_slot_take(key);
    const gboolean is_new = !slot->net;
    if (is_new)
        slot->net = load();
    return is_new;
}

static void test_several_stay_loaded(void)
{
    for (RvKey key = 1; key <= RV_LOADED_NETS; key++)
        g_assert_true(use(key));
    for (RvKey key = RV_LOADED_NETS; key >= 1; key--)
        g_assert_false(use(key));
    g_assert_true(use(100));
    g_assert_false(use(1));
    g_assert_true(use(RV_LOADED_NETS));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/tensors/named", test_named_tensors);
    g_test_add_func("/tensors/several-stay-loaded", test_several_stay_loaded);
    return g_test_run();
}
