#include "rv-net.h"

#include "rv-device.h"
#include "rv-disk-cache.h"
#include "rv-parallel.h"
#include "rv-timings.h"

#include <openvino/c/openvino.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROCESSORS_A_THREAD_IF_SMALL = 4 };

struct RvNet {
    ov_compiled_model_t *compiled;
    ov_infer_request_t *request;
    RvNetOptions options;
    GBytes *stored; /* A model that has been read back keeps its weights there. */
    gboolean is_broken;
};

/* A compiled model that is read back takes its settings from the core, so there is one for each set of
 * options. */
static ov_core_t *new_core(RvNetOptions options)
{
    ov_core_t *core = NULL;
    ov_core_create(&core);
    if (!core)
        return core;
    const int processors_a_thread = options.is_small ? PROCESSORS_A_THREAD_IF_SMALL : 1;
    g_autofree char *threads = g_strdup_printf("%d", MAX(rv_parallel_threads() / processors_a_thread, 1));
    const gboolean is_quick = options.precision == RV_NET_QUICK && rv_device_arithmetic().bfloat16;
    ov_core_set_property(core, "CPU", ov_property_key_hint_inference_precision, is_quick ? "bf16" : "f32");
    /* Pinned threads collide when several conversions run at once. */
    ov_core_set_property(core, "CPU", ov_property_key_hint_enable_cpu_pinning, "NO");
    ov_core_set_property(core, "CPU", ov_property_key_hint_enable_hyper_threading, "YES");
    ov_core_set_property(core, "CPU", ov_property_key_inference_num_threads, threads);
    return core;
}

static const ov_core_t *core_for(RvNetOptions options)
{
    static GMutex lock;
    static ov_core_t *cores[RV_NET_QUICK + 1][2];
    ov_core_t **core = &cores[options.precision][options.is_small];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!*core)
        *core = new_core(options);
    return *core;
}

void rv_net_free(RvNet *net)
{
    g_clear_pointer(&net->request, ov_infer_request_free);
    g_clear_pointer(&net->compiled, ov_compiled_model_free);
    g_bytes_unref(net->stored);
    g_free(net);
}

/* Takes @compiled, which may be NULL. */
static RvNet *make_ready(ov_compiled_model_t *compiled, RvNetOptions options)
{
    RvNet *net = g_new(RvNet, 1);
    *net = (RvNet){.compiled = compiled, .options = options};
    if (!compiled || ov_compiled_model_create_infer_request(compiled, &net->request) != OK)
        g_clear_pointer(&net, rv_net_free);
    return net;
}

/* Takes @model, which is NULL if it could not be read. OpenVINO's own messages are C++ traces. */
static RvNet *compile(ov_model_t *model, RvNetOptions options, GError **error)
{
    if (!model) {
        rv_fail(error, RV_ERROR_FAILED,
                _("This is not an ONNX model, or it is damaged or lacks its weights"));
        return NULL;
    }
    ov_compiled_model_t *compiled = NULL;
    ov_core_compile_model(core_for(options), model, "CPU", 0, &compiled);
    ov_model_free(model);
    RvNet *net = make_ready(compiled, options);
    if (!net)
        rv_fail(error, RV_ERROR_FAILED, _("OpenVINO cannot run this model on this processor"));
    return net;
}

RvNet *rv_net_load(const char *path, RvNetOptions options, GError **error)
{
    ov_model_t *model = NULL;
    /* An ONNX file starts with its field 1. OpenVINO would try its other readers on the rest, noisily. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0 && g_mapped_file_get_contents(file)[0] == 1 << 3)
        ov_core_read_model(core_for(options), path, NULL, &model);
    return compile(model, options, error);
}

/* A model that will not take the shape fails when it is run. */
static void fix_shape(const ov_model_t *model, const RvTensor *input)
{
    ov_partial_shape_t shape;
    if (ov_partial_shape_create_static(input->rank, input->shape, &shape) != OK)
        return;
    ov_model_reshape_input_by_name(model, input->name, shape);
    ov_partial_shape_free(&shape);
}

RvNet *rv_net_load_bytes(GBytes *graph, RvNetOptions options, const RvTensor *fixed, int n_fixed,
                         GError **error)
{
    ov_model_t *model = NULL;
    ov_core_read_model_from_memory_buffer(core_for(options), g_bytes_get_data(graph, NULL),
                                          g_bytes_get_size(graph), NULL, &model);
    for (int i = 0; model && i < n_fixed; i++)
        fix_shape(model, &fixed[i]);
    return compile(model, options, error);
}

static RvDiskPlace place_of_compiled(RvKey key, RvNetOptions options)
{
    rv_key_add_number(&key, rv_device_key());
    rv_key_add_number(&key, options.precision);
    rv_key_add_number(&key, (guint64)rv_parallel_threads());
    return (RvDiskPlace){.file = key, .key = key};
}

/* OpenVINO's own cache has no checksums and no budget. It exports only to a path, so it gets one in memory.
 */
void rv_net_store(const RvNet *net, RvKey key)
{
    const RvDiskPlace place = place_of_compiled(key, net->options);
    const int memory =
        rv_disk_cache_is_on() && !rv_disk_cache_has(place) ? (int)syscall(SYS_memfd_create, "model", 0) : -1;
    if (memory < 0)
        return;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", memory);
    g_autoptr(GMappedFile) file = ov_compiled_model_export_model(net->compiled, path) == OK
                                      ? g_mapped_file_new_from_fd(memory, FALSE, NULL)
                                      : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    if (bytes)
        rv_disk_cache_write(place, bytes, NULL);
    close(memory);
}

RvNet *rv_net_restore(RvKey key, RvNetOptions options)
{
    g_autoptr(GBytes) bytes = rv_disk_cache_read(place_of_compiled(key, options));
    ov_compiled_model_t *compiled = NULL;
    if (bytes)
        ov_core_import_model(core_for(options), g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "CPU",
                             &compiled);
    RvNet *net = make_ready(compiled, options);
    if (net)
        net->stored = g_steal_pointer(&bytes);
    return net;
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

GStrv rv_net_list_outputs(const RvNet *net)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    size_t count = 0;
    ov_compiled_model_outputs_size(net->compiled, &count);
    for (size_t i = 0; i < count; i++) {
        ov_output_const_port_t *port = NULL;
        char *name = NULL;
        const gboolean is_named = ov_compiled_model_output_by_index(net->compiled, i, &port) == OK &&
                                  ov_port_get_any_name(port, &name) == OK;
        g_strv_builder_add(names, is_named ? name : "");
        g_clear_pointer(&name, ov_free);
        g_clear_pointer(&port, ov_output_const_port_free);
    }
    return g_strv_builder_end(names);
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
    g_auto(RvTimer) timer = rv_timer_start("(networks)");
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
