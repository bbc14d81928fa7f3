/* When a graphics card gets a graph, with a card that is only pretended. The graph doubles its input. */
#include "rv-device.h"
#include "rv-placement.h"
#include "rv-test.h"

static struct {
    float gain; /* 2 is right. */
    gboolean is_slow, is_broken;
    int runs;
} card;

RvCardUse __wrap_rv_device_card_use(void);
RvCardNet *__wrap_rv_card_net_load(const char *path, GError **error);
void __wrap_rv_card_net_free(RvCardNet *net);
gboolean __wrap_rv_card_net_run(RvCardNet *net, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                                int n_outputs, GError **error);

/* Speed is judged only where the card is made far slower, so that no other test depends on the clock. */
RvCardUse __wrap_rv_device_card_use(void)
{
    return card.is_slow ? RV_CARD_IF_QUICKER : RV_CARD_EVEN_IF_SLOWER;
}

RvCardNet *__wrap_rv_card_net_load(const char *path G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return (RvCardNet *)(void *)&card;
}

void __wrap_rv_card_net_free(RvCardNet *net G_GNUC_UNUSED)
{
}

gboolean __wrap_rv_card_net_run(RvCardNet *net G_GNUC_UNUSED, const RvTensor *inputs,
                                int n_inputs G_GNUC_UNUSED, RvTensor *outputs, int n_outputs G_GNUC_UNUSED,
                                GError **error)
{
    card.runs++;
    if (card.is_broken)
        return rv_fail(error, RV_ERROR_FAILED, "device lost");
    if (card.is_slow)
        g_usleep(G_USEC_PER_SEC);
    float *values = g_memdup2(inputs->values, rv_tensor_bytes(inputs));
    for (gsize i = 0; i < rv_tensor_count(inputs); i++)
        values[i] *= card.gain;
    *outputs = (RvTensor){.rank = 1, .shape = {inputs->shape[0]}, .values = values};
    return TRUE;
}

/* A new file each time, which has had no trial. */
static RvGraph new_graph(const char *name)
{
    g_autofree char *path = rv_test_path(name);
    g_free(rv_test_command("/usr/bin/python3 -c \"from onnx import parser, save; import sys; "
                           "save(parser.parse_model('<ir_version: 8, opset_import: [\\\"\\\": 17]> "
                           "g (float[N] a) => (float[N] b) { b = Add(a, a) }'), sys.argv[1])\" '%s'",
                           path));
    return (RvGraph){.path = g_intern_string(path)};
}

/* Returns how often the card has run for it. */
static int run_and_check(const RvGraph *graph)
{
    const RvTensor input = {.rank = 1, .shape = {3}, .values = (float[]){1, 2, 3}};
    g_auto(RvTensor) output = {0};
    card.runs = 0;
    g_assert_true(rv_graph_run(graph, &input, 1, &output, 1, NULL));
    g_assert_cmpmem(output.values, rv_tensor_bytes(&output), ((const float[]){2, 4, 6}), 3 * sizeof(float));
    return card.runs;
}

static void check_is_left_alone(const RvGraph *graph)
{
    g_assert_cmpint(run_and_check(graph), >, 0);
    g_assert_cmpint(run_and_check(graph), ==, 0);
    g_assert_null(rv_card_note());
}

static void test_a_wrong_card_is_left_alone(void)
{
    const RvGraph graph = new_graph("wrong.onnx");
    card.gain = 2.1f;
    check_is_left_alone(&graph);
}

static void test_a_slow_card_is_left_alone(void)
{
    const RvGraph graph = new_graph("slow.onnx");
    card.gain = 2;
    card.is_slow = TRUE;
    check_is_left_alone(&graph);
    card.is_slow = FALSE;
}

/* It comes last, since the card then stays out for the rest of the process. */
static void test_the_processor_takes_over(void)
{
    const RvGraph graph = new_graph("right.onnx");
    card.gain = 2;
    run_and_check(&graph);
    g_assert_cmpint(run_and_check(&graph), ==, 1);
    g_assert_null(rv_card_note());
    card.is_broken = TRUE;
    g_assert_cmpint(run_and_check(&graph), ==, 1);
    g_assert_cmpint(run_and_check(&graph), ==, 0);
    g_autofree char *note = rv_card_note();
    g_assert_nonnull(strstr(note, "device lost"));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/placement/a-wrong-card-is-left-alone", test_a_wrong_card_is_left_alone);
    g_test_add_func("/placement/a-slow-card-is-left-alone", test_a_slow_card_is_left_alone);
    g_test_add_func("/placement/the-processor-takes-over", test_the_processor_takes_over);
    return g_test_run();
}
