#include "rv-ort.h"

#include <dlfcn.h>

/* That of release 1.22, which brought plug-ins. */
enum { API_VERSION = 22 };

typedef void (*Function)(void);

typedef struct {
    const Function *(*GetApi)(uint32_t version);
} ApiBase;

/* The library's table, OrtApi, only ever grows at its end, so a function keeps its place. */
static void take_functions(const Function *table, RvOrt *ort)
{
#define TAKE(name, place) memcpy(&ort->name, &table[place], sizeof(Function))
    TAKE(GetErrorMessage, 2);
    TAKE(CreateEnv, 3);
    TAKE(CreateSession, 7);
    TAKE(CreateSessionFromArray, 8);
    TAKE(Run, 9);
    TAKE(CreateSessionOptions, 10);
    TAKE(SetIntraOpNumThreads, 24);
    TAKE(SessionGetInputName, 36);
    TAKE(SessionGetOutputName, 37);
    TAKE(CreateTensorWithDataAsOrtValue, 49);
    TAKE(GetTensorMutableData, 51);
    TAKE(GetTensorElementType, 60);
    TAKE(GetDimensionsCount, 61);
    TAKE(GetDimensions, 62);
    TAKE(GetTensorTypeAndShape, 65);
    TAKE(CreateCpuMemoryInfo, 69);
    TAKE(AllocatorFree, 76);
    TAKE(GetAllocatorWithDefaultOptions, 78);
    TAKE(ReleaseStatus, 93);
    TAKE(ReleaseSession, 95);
    TAKE(ReleaseValue, 96);
    TAKE(ReleaseTensorTypeAndShapeInfo, 99);
    TAKE(ReleaseSessionOptions, 100);
    TAKE(RegisterExecutionProviderLibrary, 301);
    TAKE(GetEpDevices, 303);
    TAKE(SessionOptionsAppendExecutionProvider_V2, 304);
    TAKE(EpDevice_EpName, 312);
#undef TAKE
}

gboolean rv_ort_load(const char *path, RvOrt *ort, GError **error)
{
    /* The library reads this as it is loaded, and its own switch comes too late. rv_program_init() sets it.
     */
    if (g_strcmp0(g_getenv("ORT_DISABLE_TELEMETRY"), "1") != 0)
        return rv_fail(error, RV_ERROR_FAILED, _("ONNX Runtime is not loaded while its telemetry is on"));
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const void *symbol = library ? dlsym(library, "OrtGetApiBase") : NULL;
    if (!symbol)
        return rv_fail(error, RV_ERROR_FAILED, "%s", dlerror());
    const ApiBase *(*get_base)(void);
    memcpy(&get_base, &symbol, sizeof symbol);
    const Function *table = get_base()->GetApi(API_VERSION);
    if (!table)
        return rv_fail(error, RV_ERROR_FAILED, _("ONNX Runtime is older than version 1.22"));
    take_functions(table, ort);
    return TRUE;
}
