/* MATLAB stores columns first: rows × columns × channels × scenes. */
#include "rv-mat.h"

#include "rv-output-file.h"
#include "rv-resample.h"

#include <matio.h>

enum { LONGEST_SIDE = 8192, KINECT_WIDTH = 640, KINECT_HEIGHT = 480, KINECT_BORDER = 8 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mat_t, Mat_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

struct RvNyu {
    char *path;
    mat_t *file;
    matvar_t *images, *depths;
};

static gboolean fail(const char *path, const char *cause, GError **error)
{
    return rv_fail_on(error, path, cause);
}

static void stay_quiet(int level G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

static mat_t *open_file(const char *path, GError **error)
{
    if (!rv_check_readable(path, error)) {
        rv_blame(error, path);
        return NULL;
    }
    /* The message is const in libmatio 1.5.30 but not in 1.5.23, and a plain pointer suits both. */
    G_GNUC_EXTENSION Mat_LogInitFunc("relievo", (gpointer)stay_quiet);
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    if (!file)
        fail(path, _("This is not a MATLAB file, or it is truncated"), error);
    return file;
}

static size_t axis(const matvar_t *variable, int index)
{
    return index < variable->rank ? variable->dims[index] : 1;
}

static gboolean holds_pictures(const matvar_t *variable)
{
    return variable && variable->rank >= 2 && variable->rank <= 4 && !variable->isComplex &&
           MIN(axis(variable, 0), axis(variable, 1)) > 0 &&
           MAX(axis(variable, 0), axis(variable, 1)) <= LONGEST_SIDE &&
           (variable->class_type == MAT_C_UINT8 || variable->class_type == MAT_C_SINGLE ||
            variable->class_type == MAT_C_DOUBLE);
}

/* One rows × columns slice, into a channel of @image. */
static gboolean read_slice(mat_t *file, matvar_t *variable, int third, int fourth, RvImage *image,
                           int channel)
{
    int start[] = {0, 0, third, fourth}, stride[] = {1, 1, 1, 1},
        edge[] = {image->height, image->width, 1, 1};
    g_autofree void *values = g_new0(double, rv_image_area(image));
    if (Mat_VarReadData(file, variable, values, start, stride, edge) != 0)
        return FALSE;
    for (int x = 0, i = 0; x < image->width; x++)
        for (int y = 0; y < image->height; y++, i++)
            rv_image_row(image, channel, y)[x] =
                variable->class_type == MAT_C_UINT8    ? (float)((guint8 *)values)[i] / 255
                : variable->class_type == MAT_C_SINGLE ? ((float *)values)[i]
                                                       : (float)((double *)values)[i];
    return TRUE;
}

static RvImage *transpose(const RvImage *image)
{
    RvImage *turned = rv_image_new(image->height, image->width, 1);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            rv_image_row(turned, 0, x)[y] = rv_image_row(image, 0, y)[x];
    return turned;
}

RvImage *rv_make3d_read(const char *path, GError **error)
{
    enum { RANGE_PLANE = 3 };
    g_autoptr(mat_t) file = open_file(path, error);
    if (!file)
        return NULL;
    g_autoptr(matvar_t) grid = Mat_VarReadInfo(file, "Position3DGrid");
    if (!holds_pictures(grid) || axis(grid, 2) <= RANGE_PLANE) {
        fail(path, _("This is not a Make3D depth file: it has no Position3DGrid"), error);
        return NULL;
    }
    g_autoptr(RvImage) distance = rv_image_new((int)axis(grid, 1), (int)axis(grid, 0), 1);
    if (!read_slice(file, grid, RANGE_PLANE, 0, distance, 0)) {
        fail(path, _("The file is truncated or damaged"), error);
        return NULL;
    }
    /* The scan has 55 rows of 305 points. Some files hold it the other way round. */
    return distance->height > distance->width ? transpose(distance) : g_steal_pointer(&distance);
}

RvNyu *rv_nyu_open(const char *path, int *count, GError **error)
{
    g_autoptr(RvNyu) nyu = g_new0(RvNyu, 1);
    nyu->path = g_strdup(path);
    if (!(nyu->file = open_file(path, error)))
        return NULL;
    nyu->images = Mat_VarReadInfo(nyu->file, "images");
    const matvar_t *images = nyu->images;
    nyu->depths = Mat_VarReadInfo(nyu->file, "depths");
    const matvar_t *depths = nyu->depths;
    if (!holds_pictures(images) || !holds_pictures(depths) || images->class_type != MAT_C_UINT8 ||
        axis(images, 2) != 3 || axis(images, 0) != axis(depths, 0) || axis(images, 1) != axis(depths, 1) ||
        axis(images, 3) != axis(depths, 2)) {
        fail(path,
             _("This is not NYU's labelled file: it lacks matching variables “images” and “depths”. For "
               "Make3D, give the folder"),
             error);
        return NULL;
    }
    *count = (int)MIN(axis(images, 3), G_MAXINT);
    return g_steal_pointer(&nyu);
}

void rv_nyu_close(RvNyu *nyu)
{
    g_clear_pointer(&nyu->images, Mat_VarFree);
    g_clear_pointer(&nyu->depths, Mat_VarFree);
    g_clear_pointer(&nyu->file, Mat_Close);
    g_free(nyu->path);
    g_free(nyu);
}

gboolean rv_nyu_read(RvNyu *nyu, int index, RvPicture **picture, RvImage **distance, GError **error)
{
    g_autoptr(RvImage) colour = rv_image_new((int)axis(nyu->images, 1), (int)axis(nyu->images, 0), 3);
    g_autoptr(RvImage) depth = rv_image_new_like(colour, 1);
    gboolean done = read_slice(nyu->file, nyu->depths, index, 0, depth, 0);
    for (int c = 0; done && c < 3; c++)
        done = read_slice(nyu->file, nyu->images, c, index, colour, c);
    if (!done)
        return fail(nyu->path, _("The file is truncated or damaged"), error);
    const float border = colour->width == KINECT_WIDTH && colour->height == KINECT_HEIGHT ? KINECT_BORDER : 0;
    const RvRegion inside = {border / KINECT_WIDTH, border / KINECT_HEIGHT, 1 - border / KINECT_WIDTH,
                             1 - border / KINECT_HEIGHT};
    g_autoptr(RvImage) cut = rv_image_crop(colour, inside);
    *picture = rv_picture_from_image(cut);
    *distance = rv_image_crop(depth, inside);
    return TRUE;
}
