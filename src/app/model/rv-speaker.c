#include "rv-speaker.h"

#include "rv-sound.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

/* In samples: what the device takes at a time, and what is kept ready for it. */
enum { BLOCK = 512, QUEUED = 24 * BLOCK, BYTES = RV_SOUND_CHANNELS * sizeof(float) };
enum { NAP_US = 3000 };

struct RvSpeaker {
    RvCourse course;
    int track;
    GThread *thread;
    GCancellable *cancellable;

    GMutex lock; /* Guards the rest. */
    float gain;
    gboolean is_started, is_silent;
    double position;
    gint64 silent_since; /* When it was at that position, once it only keeps time. */
};

/* What only the thread sees. */
typedef struct {
    RvSpeaker *speaker;
    SDL_AudioDeviceID device;
    RvSound *sound;
    gint64 queued;   /* Samples so far. */
    gint64 next_lap; /* The step at which the sound goes back to the in point. */
} Feeding;

/* SDL's subsystems may be started and stopped by one thread at a time. */
static GMutex sdl_lock;

static SDL_AudioDeviceID open_device(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sdl_lock);
    const SDL_AudioSpec wanted = {
        .freq = RV_SOUND_RATE, .format = AUDIO_F32SYS, .channels = RV_SOUND_CHANNELS, .samples = BLOCK};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Relievo");
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return 0;
    const SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, FALSE, &wanted, NULL, 0);
    if (!device)
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return device;
}

static void close_device(SDL_AudioDeviceID device)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sdl_lock);
    SDL_CloseAudioDevice(device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

static gint64 count_samples_in_lap(const Feeding *feeding)
{
    return llround(RV_SOUND_RATE * rv_course_position(&feeding->speaker->course, feeding->next_lap)) -
           feeding->queued;
}

/* A lap ends on its very sample, so a loop never drifts from its frames. */
static void queue_block(Feeding *feeding, float gain)
{
    const RvCourse *course = &feeding->speaker->course;
    if (count_samples_in_lap(feeding) <= 0) {
        g_clear_pointer(&feeding->sound, rv_sound_free);
        if (course->loops)
            feeding->sound = rv_sound_open(course->source, feeding->speaker->track,
                                           rv_source_time(course->source, course->first));
        feeding->next_lap += course->last - course->first + 1;
    }
    const int count = (int)CLAMP(count_samples_in_lap(feeding), 1, BLOCK);
    float samples[RV_SOUND_CHANNELS * BLOCK] = {0};
    if (feeding->sound)
        rv_sound_read(feeding->sound, samples, count);
    for (int i = 0; i < RV_SOUND_CHANNELS * count; i++)
        samples[i] *= gain;
    SDL_QueueAudio(feeding->device, samples, count * BYTES);
    feeding->queued += count;
}

/* Until it is cancelled, or the device is unplugged. */
static void feed(Feeding *feeding)
{
    RvSpeaker *speaker = feeding->speaker;
    while (rv_check_not_cancelled(NULL) && SDL_GetAudioDeviceStatus(feeding->device) != SDL_AUDIO_STOPPED) {
        const gint64 waiting = SDL_GetQueuedAudioSize(feeding->device) / BYTES;
        g_mutex_lock(&speaker->lock);
        /* The block that the device has taken last is yet to be heard. */
        speaker->position = (double)MAX(feeding->queued - waiting - BLOCK, 0) / RV_SOUND_RATE;
        const gboolean is_started = speaker->is_started;
        const float gain = speaker->gain;
        g_mutex_unlock(&speaker->lock);
        if (waiting < QUEUED) {
            queue_block(feeding, gain);
            continue;
        }
        if (is_started && SDL_GetAudioDeviceStatus(feeding->device) == SDL_AUDIO_PAUSED)
            SDL_PauseAudioDevice(feeding->device, FALSE);
        g_usleep(NAP_US);
    }
}

static gpointer play(gpointer data)
{
    RvSpeaker *speaker = data;
    const RvCourse *course = &speaker->course;
    g_cancellable_push_current(speaker->cancellable);
    Feeding feeding = {.speaker = speaker, .next_lap = course->last + 1 - course->start};
    feeding.sound = course->speed == 1 ? rv_sound_open(course->source, speaker->track,
                                                       rv_source_time(course->source, course->start))
                                       : NULL;
    feeding.device = feeding.sound ? open_device() : 0;
    if (feeding.device) {
        feed(&feeding);
        close_device(feeding.device);
    }
    g_clear_pointer(&feeding.sound, rv_sound_free);
    g_cancellable_pop_current(speaker->cancellable);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&speaker->lock);
    speaker->is_silent = TRUE;
    speaker->silent_since = g_get_monotonic_time();
    return NULL;
}

RvSpeaker *rv_speaker_new(const RvCourse *course, int track, double volume)
{
    RvSpeaker *speaker = g_new(RvSpeaker, 1);
    *speaker = (RvSpeaker){.course = *course, .track = track, .cancellable = g_cancellable_new()};
    g_mutex_init(&speaker->lock);
    rv_speaker_set_volume(speaker, volume);
    speaker->thread = g_thread_new("relievo-speaker", play, speaker);
    return speaker;
}

void rv_speaker_free(RvSpeaker *speaker)
{
    g_cancellable_cancel(speaker->cancellable);
    g_thread_join(speaker->thread);
    g_object_unref(speaker->cancellable);
    g_mutex_clear(&speaker->lock);
    g_free(speaker);
}

void rv_speaker_start(RvSpeaker *speaker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&speaker->lock);
    if (!speaker->is_started)
        speaker->silent_since = g_get_monotonic_time();
    speaker->is_started = TRUE;
}

/* Loudness is heard on about a cube root. */
void rv_speaker_set_volume(RvSpeaker *speaker, double volume)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&speaker->lock);
    speaker->gain = (float)pow(volume, 3);
}

double rv_speaker_get_position(RvSpeaker *speaker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&speaker->lock);
    const gint64 silence =
        speaker->is_silent && speaker->is_started ? g_get_monotonic_time() - speaker->silent_since : 0;
    return speaker->position + (double)silence / G_USEC_PER_SEC;
}
