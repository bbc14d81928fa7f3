/* The few functions of ONNX Runtime that are used. Its builds come without a header, and it is loaded only
 * where it is installed, so they are declared here. */
#pragma once

#include "rv-error.h"

#include <stdint.h>

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtEnv OrtEnv;
typedef struct OrtEpDevice OrtEpDevice;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtShape OrtShape;
typedef struct OrtStatus OrtStatus; /* NULL is success. */
typedef struct OrtValue OrtValue;

enum { ORT_LOG_FATAL = 4, ORT_FLOAT = 1, ORT_INT64 = 7, ORT_DEVICE_ALLOCATOR = 0, ORT_DEFAULT_MEMORY = 0 };

typedef struct {
    const char *(*GetErrorMessage)(const OrtStatus *status);
    OrtStatus *(*CreateEnv)(int log_level, const char *name, OrtEnv **env);
    OrtStatus *(*CreateSession)(const OrtEnv *env, const char *path, const OrtSessionOptions *options,
                                OrtSession **session);
    OrtStatus *(*CreateSessionFromArray)(const OrtEnv *env, const void *graph, size_t size,
                                         const OrtSessionOptions *options, OrtSession **session);
    OrtStatus *(*Run)(OrtSession *session, const void *options, const char *const *input_names,
                      OrtValue *const *inputs, size_t n_inputs, const char *const *output_names,
                      size_t n_outputs, OrtValue **outputs);
    OrtStatus *(*CreateSessionOptions)(OrtSessionOptions **options);
    OrtStatus *(*SetIntraOpNumThreads)(OrtSessionOptions *options, int threads);
    OrtStatus *(*SessionGetInputName)(const OrtSession *session, size_t index, OrtAllocator *allocator,
                                      char **name);
    OrtStatus *(*SessionGetOutputName)(const OrtSession *session, size_t index, OrtAllocator *allocator,
                                       char **name);
    OrtStatus *(*CreateTensorWithDataAsOrtValue)(const OrtMemoryInfo *memory, void *values, size_t size,
                                                 const int64_t *axes, size_t rank, int type,
                                                 OrtValue **value);
    OrtStatus *(*GetTensorMutableData)(OrtValue *value, void **values);
    OrtStatus *(*GetTensorElementType)(const OrtShape *shape, int *type);
    OrtStatus *(*GetDimensionsCount)(const OrtShape *shape, size_t *rank);
    OrtStatus *(*GetDimensions)(const OrtShape *shape, int64_t *axes, size_t rank);
    OrtStatus *(*GetTensorTypeAndShape)(const OrtValue *value, OrtShape **shape);
    OrtStatus *(*CreateCpuMemoryInfo)(int allocator, int type, OrtMemoryInfo **memory);
    OrtStatus *(*AllocatorFree)(OrtAllocator *allocator, void *memory);
    OrtStatus *(*GetAllocatorWithDefaultOptions)(OrtAllocator **allocator);
    void (*ReleaseStatus)(OrtStatus *status);
    void (*ReleaseSession)(OrtSession *session);
    void (*ReleaseValue)(OrtValue *value);
    void (*ReleaseTensorTypeAndShapeInfo)(OrtShape *shape);
    void (*ReleaseSessionOptions)(OrtSessionOptions *options);
    OrtStatus *(*RegisterExecutionProviderLibrary)(OrtEnv *env, const char *name, const char *path);
    OrtStatus *(*GetEpDevices)(const OrtEnv *env, const OrtEpDevice *const **devices, size_t *count);
    OrtStatus *(*SessionOptionsAppendExecutionProvider_V2)(OrtSessionOptions *options, OrtEnv *env,
                                                           const OrtEpDevice *const *devices,
                                                           size_t n_devices, const char *const *keys,
                                                           const char *const *values, size_t n_keys);
    const char *(*EpDevice_EpName)(const OrtEpDevice *device);
} RvOrt;

/* Loads the library at @path, for good, and fills in @ort. */
gboolean rv_ort_load(const char *path, RvOrt *ort, GError **error);
