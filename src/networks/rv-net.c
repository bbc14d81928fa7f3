#include "rv-net.h"

#include "rv-parallel.h"

#include <openvino/c/openvino.h>

struct RvNet {
    ov_compiled_model_t *compiled;
    ov_infer_request_t *request;
    gboolean is_broken;
};

static gpointer new_core(gpointer unused G_GNUC_UNUSED)
{
    ov_core_t *core = NULL;
    ov_core_create(&core);
    return core;
}

static const ov_core_t *core(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, new_core, NULL);
}

void rv_net_free(RvNet *net)
{
    g_clear_pointer(&net->request, ov_infer_request_free);
    g_clear_pointer(&net->compiled, ov_compiled_model_free);
    g_free(net);
}

static const char *name_arithmetic(RvNetPrecision precision)
{
    char *abilities = NULL;
    ov_core_get_property(core(), "CPU", ov_property_key_device_capabilities, &abilities);
    const gboolean has_bf16 = abilities && strstr(abilities, "BF16");
    ov_free(abilities);
    return precision == RV_NET_QUICK && has_bf16 ? "bf16" : "f32";
}

/* Takes @model, which is NULL if it could not be read. OpenVINO's own messages are C++ traces. */
static RvNet *compile(ov_model_t *model, RvNetPrecision precision, GError **error)
{
    if (!model) {
        rv_fail(error, RV_ERROR_FAILED,
                _("This is not an ONNX model, or it is damaged or lacks its weights"));
        return NULL;
    }
    g_autofree char *threads = g_strdup_printf("%d", rv_parallel_threads());
    RvNet *net = g_new0(RvNet, 1);
    /* Pinned threads collide when several conversions run at once. */
    const gboolean done =
        ov_core_compile_model(core(), model, "CPU", 8, &net->compiled,
                              ov_property_key_hint_inference_precision, name_arithmetic(precision),
                              ov_property_key_hint_enable_cpu_pinning, "NO",
                              ov_property_key_hint_enable_hyper_threading, "YES",
                              ov_property_key_inference_num_threads, threads) == OK &&
        ov_compiled_model_create_infer_request(net->compiled, &net->request) == OK;
    ov_model_free(model);
    if (done)
        return net;
    rv_net_free(net);
    rv_fail(error, RV_ERROR_FAILED, _("OpenVINO cannot run this model on this processor"));
    return NULL;
}

RvNet *rv_net_load(const char *path, RvNetPrecision precision, GError **error)
{
    ov_model_t *model = NULL;
    /* An ONNX file starts with its field 1. OpenVINO would try its other readers on the rest, noisily. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0 && g_mapped_file_get_contents(file)[0] == 1 << 3)
        ov_core_read_model(core(), path, NULL, &model);
    return compile(model, precision, error);
}

RvNet *rv_net_load_bytes(GBytes *graph, GError **error)
{
    ov_model_t *model = NULL;
    ov_core_read_model_from_memory_buffer(core(), g_bytes_get_data(graph, NULL), g_bytes_get_size(graph),
                                          NULL, &model);
    return compile(model, RV_NET_EXACT, error);
}

static int fixed_length(ov_dimension_t axis)
{
    return axis.min == axis.max && axis.min > 0 ? (int)MIN(axis.min, G_MAXINT) : 0;
}

gboolean rv_net_picture_size(const RvNet *net, int *width, int *height, GError **error)
{
    ov_output_const_port_t *port = NULL;
    ov_partial_shape_t shape = {0};
    ov_element_type_e type = F32;
    gboolean fits = ov_compiled_model_input(net->compiled, &port) == OK &&
                    ov_port_get_element_type(port, &type) == OK && type == F32 &&
                    ov_port_get_partial_shape(port, &shape) == OK && fixed_length(shape.rank) == 4;
    if (fits) {
        fits = fixed_length(shape.dims[0]) <= 1 &&
               (fixed_length(shape.dims[1]) == 0 || fixed_length(shape.dims[1]) == 3);
        *height = fixed_length(shape.dims[2]);
        *width = fixed_length(shape.dims[3]);
    }
    ov_partial_shape_free(&shape);
    g_clear_pointer(&port, ov_output_const_port_free);
    return fits || rv_fail(error, RV_ERROR_FAILED,
                           _("A depth model must take one picture, as 1×3×height×width 32-bit floats"));
}

static gboolean set_input(RvNet *net, const RvTensor *input)
{
    int64_t axes[RV_MOST_AXES];
    memcpy(axes, input->shape, sizeof axes);
    const ov_element_type_e type = input->type == RV_TENSOR_FLOAT ? F32 : I64;
    ov_tensor_t *tensor = NULL;
    if (ov_tensor_create_from_host_ptr(type, (ov_shape_t){input->rank, axes}, input->values, &tensor) != OK)
        return FALSE;
    const ov_status_e status = input->name
                                   ? ov_infer_request_set_tensor(net->request, input->name, tensor)
                                   : ov_infer_request_set_input_tensor_by_index(net->request, 0, tensor);
    ov_tensor_free(tensor);
    return status == OK;
}

static gboolean copy_tensor(const ov_tensor_t *tensor, RvTensor *copy)
{
    ov_shape_t shape = {0};
    ov_element_type_e type = F32;
    size_t bytes = 0;
    void *values = NULL;
    const gboolean is_read =
        ov_tensor_get_element_type(tensor, &type) == OK && ov_tensor_get_shape(tensor, &shape) == OK &&
        ov_tensor_get_byte_size(tensor, &bytes) == OK && ov_tensor_data(tensor, &values) == OK;
    const gboolean fits = is_read && (type == F32 || type == I64) && shape.rank <= RV_MOST_AXES;
    if (fits) {
        copy->type = type == F32 ? RV_TENSOR_FLOAT : RV_TENSOR_INT64;
        copy->rank = (int)shape.rank;
        for (int axis = 0; axis < copy->rank; axis++)
            copy->shape[axis] = shape.dims[axis];
        copy->values = g_memdup2(values, bytes);
    }
    ov_shape_free(&shape);
    return fits;
}

static gboolean take_output(RvNet *net, RvTensor *output)
{
    ov_tensor_t *tensor = NULL;
    const ov_status_e status = output->name
                                   ? ov_infer_request_get_tensor(net->request, output->name, &tensor)
                                   : ov_infer_request_get_output_tensor_by_index(net->request, 0, &tensor);
    const gboolean done = status == OK && copy_tensor(tensor, output);
    g_clear_pointer(&tensor, ov_tensor_free);
    return done;
}

gboolean rv_net_run(RvNet *net, const RvTensor *inputs, int n_inputs, RvTensor *outputs, int n_outputs,
                    GError **error)
{
    if (!rv_check_not_cancelled(error))
        return FALSE;
    for (int i = 0; i < n_inputs; i++)
        net->is_broken |= !set_input(net, &inputs[i]);
    /* Never ov_infer_request_cancel(): like a failure, it leaves the graph with shapes that do not match. */
    net->is_broken = net->is_broken || ov_infer_request_infer(net->request) != OK;
    if (!rv_check_not_cancelled(error))
        return FALSE;
    if (net->is_broken) {
        const int last = MAX(inputs[0].rank - 1, 1);
        return rv_fail(error, RV_ERROR_FAILED, _("The model failed on a picture of %d × %d pixels"),
                       (int)inputs[0].shape[last], (int)inputs[0].shape[last - 1]);
    }
    for (int i = 0; i < n_outputs; i++)
        if (!take_output(net, &outputs[i]))
            return rv_fail(error, RV_ERROR_FAILED,
                           _("The model has no output “%s” of floats or whole numbers"),
                           outputs[i].name ? outputs[i].name : "1");
    return TRUE;
}

gboolean rv_net_is_broken(const RvNet *net)
{
    return net->is_broken;
}

RvKey rv_net_machine_key(void)
{
    return 1;
}
