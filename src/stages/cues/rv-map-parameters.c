#include "rv-map-parameters.h"

#include "rv-spread.h"

const RvChoice rv_depth_meanings[] = {[RV_DEPTH_UNSAID] = {"unsaid", N_("Not specified")},
                                      [RV_DEPTH_DISTANCE] = {"distance", N_("Distance: white is far")},
                                      [RV_DEPTH_NEARNESS] = {"nearness", N_("Nearness: white is near")},
                                      {0}};

gboolean rv_plan_reading_map(RvPlanning *planning, const char *path, RvDepthIs holds, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return rv_map_add_to_key(&(RvMapRequest){.path = path, .holds = holds}, planning->source, planning->frame,
                             &planning->key, error);
}

RvImage *rv_run_read_map(const RvRun *run, const RvMapRequest *request, GError **error)
{
    RvImage *map = rv_map_read_frame(request, run->source, run->frame, error);
    if (map)
        rv_fill_unknown(map, 0);
    return map;
}
