#include "rv-course.h"

static int count_frames(const RvCourse *course)
{
    return course->last - course->first + 1;
}

/* Counted in frames from the end of the range that the course comes from, through all its laps. */
static gint64 place_of(const RvCourse *course, gint64 step)
{
    return step + (course->speed > 0 ? course->start - course->first : course->last - course->start);
}

int rv_course_frame(const RvCourse *course, gint64 step)
{
    const gint64 place = place_of(course, step);
    const int within = (int)(place % count_frames(course));
    if (!course->loops && place >= count_frames(course))
        return -1;
    if (course->speed > 0)
        return course->first + within;
    return course->last - within;
}

static double seconds_to(const RvCourse *course, gint64 place)
{
    const double start = rv_source_time(course->source, course->first);
    const double end = rv_source_time(course->source, course->last + 1);
    const gint64 laps = place / count_frames(course);
    const int within = (int)(place % count_frames(course));
    return (double)laps * fmax(end - start, 1e-3) +
           (course->speed > 0 ? rv_source_time(course->source, course->first + within) - start
                              : end - rv_source_time(course->source, course->last + 1 - within));
}

double rv_course_position(const RvCourse *course, gint64 step)
{
    return (seconds_to(course, place_of(course, step)) - seconds_to(course, place_of(course, 0))) /
           ABS(course->speed);
}

gint64 rv_course_step(const RvCourse *course, double position)
{
    gint64 step = 0;
    for (gint64 stride = (gint64)1 << 32; stride > 0; stride /= 2)
        if (rv_course_position(course, step + stride) <= position)
            step += stride;
    return step;
}
