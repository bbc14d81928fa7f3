#include "rv-estimator.h"

#include <glib/gi18n.h>
#include <math.h>

char *rv_estimator_describe(RvEstimator *estimator, const char *activity, double fraction)
{
    const gint64 now = g_get_monotonic_time();
    if (!estimator->start || estimator->activity != g_str_hash(activity) ||
        fraction < estimator->first_fraction)
        *estimator = (RvEstimator){g_str_hash(activity), now, fraction};
    const double spent = (double)(now - estimator->start) / G_USEC_PER_SEC;
    if (spent < 2 || fraction <= estimator->first_fraction)
        return g_strdup_printf(_("%s: %.0f %%"), activity, 100 * fraction);
    const double left = spent * (1 - fraction) / (fraction - estimator->first_fraction);
    if (left < 100)
        return g_strdup_printf(_("%s: %.0f %%, %.0f s left"), activity, 100 * fraction, ceil(left));
    if (left < 6000)
        return g_strdup_printf(_("%s: %.0f %%, %.0f min left"), activity, 100 * fraction, left / 60);
    return g_strdup_printf(_("%s: %.0f %%, %.1f h left"), activity, 100 * fraction, left / 3600);
}
