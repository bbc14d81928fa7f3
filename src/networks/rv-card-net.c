#include "rv-card-net.h"

#include "rv-device.h"
#include "rv-ort.h"
#include "rv-timings.h"

struct RvCardNet {
    OrtSession *session;
    char *first_input, *first_output;
};

static RvOrt ort;
static OrtEnv *environment;
static const OrtEpDevice *card;
static OrtMemoryInfo *host_memory;

/* All networks share one device, whose queue takes one thread at a time. */
static GMutex lock;

static gboolean check(OrtStatus *status, GError **error)
{
    if (!status)
        return TRUE;
    const char *message = ort.GetErrorMessage(status);
    g_autofree char *first_line = g_utf8_make_valid(message, (gssize)strcspn(message, "\n"));
    ort.ReleaseStatus(status);
    return rv_fail(error, RV_ERROR_FAILED, "%s", first_line);
}

static gboolean find_card(GError **error)
{
    g_autofree char *library = rv_device_card_library("libonnxruntime.so");
    g_autofree char *plugin = rv_device_card_library("libonnxruntime_providers_webgpu.so");
    const OrtEpDevice *const *devices = NULL;
    size_t count = 0;
    if (!rv_ort_load(library, &ort, error) ||
        !check(ort.CreateEnv(ORT_LOG_FATAL, "relievo", &environment), error) ||
        !check(ort.CreateCpuMemoryInfo(ORT_DEVICE_ALLOCATOR, ORT_DEFAULT_MEMORY, &host_memory), error) ||
        !check(ort.RegisterExecutionProviderLibrary(environment, "webgpu", plugin), error) ||
        !check(ort.GetEpDevices(environment, &devices, &count), error))
        return FALSE;
    for (size_t i = 0; i < count && !card; i++)
        if (g_str_equal(ort.EpDevice_EpName(devices[i]), "WebGpuExecutionProvider"))
            card = devices[i];
    return card || rv_fail(error, RV_ERROR_FAILED, _("ONNX Runtime finds no graphics card"));
}

/* Returns why it could not. */
static gpointer start_runtime(gpointer unused G_GNUC_UNUSED)
{
    GError *fault = NULL;
    find_card(&fault);
    return fault;
}

static gboolean check_started(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const GError *fault = g_once(&once, start_runtime, NULL);
    return !fault || rv_fail(error, RV_ERROR_FAILED, "%s", fault->message);
}

static char *find_first_name(const OrtSession *session, gboolean is_input)
{
    OrtAllocator *allocator = NULL;
    char *name = NULL;
    if (!check(ort.GetAllocatorWithDefaultOptions(&allocator), NULL) ||
        !check((is_input ? ort.SessionGetInputName : ort.SessionGetOutputName)(session, 0, allocator, &name),
               NULL))
        return g_strdup("");
    char *copy = g_strdup(name);
    check(ort.AllocatorFree(allocator, name), NULL);
    return copy;
}

/* From @graph if it is given, and else from @path. */
static RvCardNet *load(const char *path, GBytes *graph, GError **error)
{
    OrtSessionOptions *options = NULL;
    if (!check_started(error) || !check(ort.CreateSessionOptions(&options), error))
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    OrtSession *session = NULL;
    /* The processor is left only the arithmetic of shapes, and the runtime's idle threads would spin. */
    const gboolean is_loaded =
        check(ort.SetIntraOpNumThreads(options, 1), error) &&
        check(ort.SessionOptionsAppendExecutionProvider_V2(options, environment, &card, 1, NULL, NULL, 0),
              error) &&
        check(graph ? ort.CreateSessionFromArray(environment, g_bytes_get_data(graph, NULL),
                                                 g_bytes_get_size(graph), options, &session)
                    : ort.CreateSession(environment, path, options, &session),
              error);
    ort.ReleaseSessionOptions(options);
    if (!is_loaded)
        return NULL;
    RvCardNet *net = g_new(RvCardNet, 1);
    *net = (RvCardNet){session, find_first_name(session, TRUE), find_first_name(session, FALSE)};
    return net;
}

RvCardNet *rv_card_net_load(const char *path, GError **error)
{
    return load(path, NULL, error);
}

RvCardNet *rv_card_net_load_bytes(GBytes *graph, GError **error)
{
    return load(NULL, graph, error);
}

void rv_card_net_free(RvCardNet *net)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    ort.ReleaseSession(net->session);
    g_free(net->first_input);
    g_free(net->first_output);
    g_free(net);
}

static gboolean wrap(const RvTensor *tensor, OrtValue **value, GError **error)
{
    const int type = tensor->type == RV_TENSOR_FLOAT ? ORT_FLOAT : ORT_INT64;
    return check(ort.CreateTensorWithDataAsOrtValue(host_memory, tensor->values, rv_tensor_bytes(tensor),
                                                    tensor->shape, tensor->rank, type, value),
                 error);
}

static gboolean copy_out(OrtValue *value, RvTensor *tensor, GError **error)
{
    OrtShape *shape = NULL;
    int type = 0;
    size_t rank = 0;
    void *values = NULL;
    const gboolean is_read = check(ort.GetTensorTypeAndShape(value, &shape), error) &&
                             check(ort.GetTensorElementType(shape, &type), error) &&
                             check(ort.GetDimensionsCount(shape, &rank), error) &&
                             check(ort.GetDimensions(shape, tensor->shape, MIN(rank, RV_MOST_AXES)), error) &&
                             check(ort.GetTensorMutableData(value, &values), error);
    ort.ReleaseTensorTypeAndShapeInfo(shape);
    if (!is_read)
        return FALSE;
    if (rank > RV_MOST_AXES || (type != ORT_FLOAT && type != ORT_INT64))
        return rv_fail(error, RV_ERROR_FAILED, _("The model has no output “%s” of floats or whole numbers"),
                       tensor->name ? tensor->name : "1");
    tensor->type = type == ORT_FLOAT ? RV_TENSOR_FLOAT : RV_TENSOR_INT64;
    tensor->rank = (int)rank;
    tensor->values = g_memdup2(values, rv_tensor_bytes(tensor));
    return TRUE;
}

gboolean rv_card_net_run(RvCardNet *net, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                         int n_outputs, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_auto(RvTimer) timer = rv_timer_start("(card)");
    /* The inputs', and then the outputs'. */
    g_autofree const char **names = g_new(const char *, n_inputs + n_outputs);
    g_autofree OrtValue **values = g_new0(OrtValue *, n_inputs + n_outputs);
    gboolean done = TRUE;
    for (int i = 0; done && i < n_inputs; i++) {
        names[i] = inputs[i].name ? inputs[i].name : net->first_input;
        done = wrap(&inputs[i], &values[i], error);
    }
    for (int i = 0; i < n_outputs; i++)
        names[n_inputs + i] = outputs[i].name ? outputs[i].name : net->first_output;
    done = done && check(ort.Run(net->session, NULL, names, values, n_inputs, names + n_inputs, n_outputs,
                                 values + n_inputs),
                         error);
    for (int i = 0; done && i < n_outputs; i++)
        done = copy_out(values[n_inputs + i], &outputs[i], error);
    for (int i = 0; i < n_inputs + n_outputs; i++)
        ort.ReleaseValue(values[i]);
    return done;
}
