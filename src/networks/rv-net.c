#include "rv-net.h"

#include "rv-parallel.h"

#include <openvino/c/openvino.h>

struct RvNet {
    ov_compiled_model_t *compiled;
    ov_infer_request_t *request;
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

/* Takes @model, which is NULL if it could not be read. OpenVINO's own messages are C++ traces. */
static RvNet *compile(ov_model_t *model, GError **error)
{
    if (!model) {
        rv_fail(error, RV_ERROR_FAILED,
                _("This is not an ONNX model, or it is damaged or lacks its weights"));
        return NULL;
    }
    g_autofree char *threads = g_strdup_printf("%d", rv_parallel_threads());
    RvNet *net = g_new0(RvNet, 1);
    /* 16-bit arithmetic would make results depend on the processor, and pinned threads collide when several
     * conversions run at once. */
    const gboolean done = ov_core_compile_model(core(), model, "CPU", 8, &net->compiled,
                                                ov_property_key_hint_inference_precision, "f32",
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

RvNet *rv_net_load(const char *path, GError **error)
{
    ov_model_t *model = NULL;
    /* An ONNX file starts with its field 1. OpenVINO would try its other readers on the rest, noisily. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0 && g_mapped_file_get_contents(file)[0] == 1 << 3)
        ov_core_read_model(core(), path, NULL, &model);
    return compile(model, error);
}

RvNet *rv_net_load_bytes(GBytes *graph, GError **error)
{
    ov_model_t *model = NULL;
    ov_core_read_model_from_memory_buffer(core(), g_bytes_get_data(graph, NULL), g_bytes_get_size(graph),
                                          NULL, &model);
    return compile(model, error);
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

static gboolean set_input(RvNet *net, int index, const RvImage *image)
{
    int64_t axes[] = {1, image->channels, image->height, image->width};
    ov_tensor_t *tensor = NULL;
    const gboolean done =
        ov_tensor_create_from_host_ptr(F32, (ov_shape_t){4, axes}, image->data, &tensor) == OK &&
        ov_infer_request_set_input_tensor_by_index(net->request, index, tensor) == OK;
    g_clear_pointer(&tensor, ov_tensor_free);
    return done;
}

static RvImage *take_output(RvNet *net, GError **error)
{
    ov_tensor_t *tensor = NULL;
    ov_shape_t shape = {0};
    ov_element_type_e type = F32;
    size_t count = 0;
    void *values = NULL;
    RvImage *image = NULL;
    if (ov_infer_request_get_output_tensor_by_index(net->request, 0, &tensor) == OK &&
        ov_tensor_get_element_type(tensor, &type) == OK && type == F32 &&
        ov_tensor_get_shape(tensor, &shape) == OK && shape.rank >= 2 &&
        ov_tensor_get_size(tensor, &count) == OK && count > 0 && count < G_MAXINT &&
        ov_tensor_data(tensor, &values) == OK) {
        const int width = (int)shape.dims[shape.rank - 1], height = (int)shape.dims[shape.rank - 2];
        image = rv_image_new(width, height, (int)count / (width * height));
        memcpy(image->data, values, count * sizeof(float));
    } else {
        rv_fail(error, RV_ERROR_FAILED, _("The model's first output is not a map of 32-bit floats"));
    }
    ov_shape_free(&shape);
    g_clear_pointer(&tensor, ov_tensor_free);
    return image;
}

RvImage *rv_net_run(RvNet *net, const RvImage *const *inputs, GError **error)
{
    gboolean done = set_input(net, 0, inputs[0]);
    for (int i = 1; done && inputs[i]; i++)
        done = set_input(net, i, inputs[i]);
    /* Never ov_infer_request_cancel(): like a failure, it leaves the graph with shapes that do not match. */
    done = done && rv_check_not_cancelled(NULL) && ov_infer_request_infer(net->request) == OK;
    if (!rv_check_not_cancelled(error))
        return NULL;
    if (done)
        return take_output(net, error);
    rv_fail(error, RV_ERROR_FAILED, _("The model failed on a picture of %d × %d pixels"), inputs[0]->width,
            inputs[0]->height);
    return NULL;
}
