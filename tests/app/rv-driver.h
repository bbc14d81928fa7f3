/* Drives the real window as a person does: input goes through the X server, and pixels come back from it. */
#pragma once

#include "rv-lesson-bar.h"
#include "rv-test.h"
#include "rv-window.h"

/* Runs the main loop until @condition holds. The limit only ends a test that would hang. */
#define RV_WAIT_UNTIL(condition)                                                                             \
    for (const gint64 rv_limit = g_get_monotonic_time() + 240 * G_TIME_SPAN_SECOND; !(condition);            \
         rv_driver_pump())                                                                                   \
    g_assert_true(g_get_monotonic_time() < rv_limit)

void rv_driver_pump(void);

typedef struct {
    RvWindow *window;
    RvDocument *document;
    RvPreview *preview;
    RvCanvas *canvas;
} RvFixture;

/* Gives @test a new window. With a @method, that is chosen and the stages are unfolded. */
void rv_driver_add_test(const char *path, const char *method,
                        void (*test)(RvFixture *f, gconstpointer method));
double rv_driver_number(const RvFixture *f, const char *name);
/* Another one, as the user's preferences have it. */
RvWindow *rv_driver_new_window(void);
void rv_driver_open_sample(const RvFixture *f);
/* A smaller photo, with one plain subject. */
#define RV_CUP SOURCE_ROOT "/tests/data/cup.jpg"
void rv_driver_open_cup(const RvFixture *f);
void rv_driver_choose_stage(const RvFixture *f, const char *id);
/* In the row of one of the chosen stage's parameters. */
GtkWidget *rv_driver_control(const RvFixture *f, const char *parameter, GType type);
/* By their codes. By their names, xdotool would add Alt under newer keyboard maps. */
#define RV_KEY_F11 "95"
#define RV_KEY_F12 "96"
/* Presses keys over the canvas, and waits for all that follows. */
void rv_driver_press(const RvFixture *f, const char *keys);
/* Between fractions of @widget. */
void rv_driver_drag(gpointer widget, double from_x, double from_y, double to_x, double to_y);
/* Clicks the button with this label under @root. */
void rv_driver_click_label(gpointer root, const char *label);
/* Saves the screen as NAME.png in the folder RELIEVO_SCREENSHOTS, if that is set. */
void rv_driver_screenshot(const RvFixture *f, const char *name);

/* Opens @path and waits for all its layers. Settling and clicking also check that every control has an
 * accessible name. */
void rv_driver_open(RvWindow *window, const char *path);
void rv_driver_settle(RvWindow *window);

/* The visible widget under @root with this widget name or template id, or NULL. */
GtkWidget *rv_driver_find(gpointer root, const char *name);
GtkWidget *rv_driver_find_type(gpointer root, GType type);

/* The visible window that is transient for @parent, or NULL. */
GtkWindow *rv_driver_find_dialog(gpointer parent);

/* Waits for a question with this heading over @parent, and presses the button with that label. */
void rv_driver_answer(gpointer parent, const char *heading, const char *label);
/* A clip of 96 × 64 pixels, each frame as grey as four times its number. */
char *rv_driver_make_clip(const char *name, int frames);
const char *rv_driver_text(const RvFixture *f, const char *name);
void rv_driver_act(gpointer widget, const char *action, const char *target);

/* Arguments of xdotool. */
void rv_driver_send(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Moves the pointer to these fractions of @widget. */
void rv_driver_point(gpointer widget, double x, double y);
void rv_driver_click(gpointer widget);

RvLessonBar *rv_driver_lesson_bar(const RvFixture *f);
void rv_driver_wait_for_scene(const RvFixture *f);
/* A shipped one, by its file's name. It then asks its first question. */
void rv_driver_open_lesson(const RvFixture *f, const char *name);
/* Presses Page Down until that many more answers have been shown. */
void rv_driver_reveal(const RvFixture *f, int answers);

/* Waits for the export dialog, which is opening. */
GtkWindow *rv_driver_export_dialog(gpointer window);
/* Chooses the item with that id in the dialog's row of that name. */
void rv_driver_choose(gpointer dialog, const char *row, const char *id);
/* Accepts that dialog, and types @path into the file dialog that follows. */
void rv_driver_export_to(gpointer window, const char *path);

/* Types @path into the file dialog that is opening over @window, and accepts it. */
void rv_driver_answer_file_dialog(gpointer window, const char *path);

/* The same in two steps, for a file that exists. */
void rv_driver_type_file_name(gpointer window, const char *path);
void rv_driver_confirm_replacing(gpointer window);

/* Whether the screen shows @rgb, give or take @tolerance, at these fractions of @widget. */
gboolean rv_driver_screen_shows(gpointer widget, double x, double y, const guint8 *rgb, int tolerance);

/* That the window could be made 960 × 600 as it is now, or fill half of a laptop's screen. */
void rv_driver_check_fits_small_screen(const RvFixture *f);
