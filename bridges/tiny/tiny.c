// The native side of the stand-alone scripts for GObject bridges, as the namespace Tiny. It has
// nothing of bridgefuzz.

#include "tiny.h"

#include <glib-object.h>

G_DEFINE_TYPE(TinyThing, tiny_thing, G_TYPE_OBJECT)

static int alive;
static TinyThing* held;
static TinyTask on_finalize;
static gpointer on_finalize_data;

static void tiny_thing_init(TinyThing* self) { g_atomic_int_inc(&alive); }

static void tiny_thing_finalize(GObject* object) {
  g_atomic_int_add(&alive, -1);
  if (on_finalize) on_finalize(on_finalize_data);
  G_OBJECT_CLASS(tiny_thing_parent_class)->finalize(object);
}

static void tiny_thing_class_init(TinyThingClass* cls) {
  G_OBJECT_CLASS(cls)->finalize = tiny_thing_finalize;
  g_signal_new("fired", TINY_TYPE_THING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

int tiny_thing_references(TinyThing* self) { return G_OBJECT(self)->ref_count; }
void tiny_thing_borrow_gift(TinyThing* self) {
  g_object_unref(TINY_THING_GET_CLASS(self)->gift(self));
}
int tiny_alive(void) { return g_atomic_int_get(&alive); }

void tiny_hold(TinyThing* thing) { held = g_object_ref(thing); }
void tiny_hold_on_thread(TinyThing* thing) {
  g_thread_join(g_thread_new(NULL, (GThreadFunc)tiny_hold, thing));
}
void tiny_take(TinyThing* thing) { held = thing; }
void tiny_hold_weakly(TinyThing* thing) { g_set_weak_pointer(&held, thing); }
void tiny_create(const char* type) { held = g_object_new(g_type_from_name(type), NULL); }
TinyThing* tiny_held(void) { return held; }
void tiny_fire(void) { g_signal_emit_by_name(held, "fired"); }

void tiny_lend(TinyVisitor visitor, gpointer user_data) { visitor(held, user_data); }
void tiny_bestow(TinyReceiver receiver, gpointer user_data) {
  receiver(g_object_ref(held), user_data);
}

void tiny_on_finalize(TinyTask task, gpointer user_data, GDestroyNotify destroy) {
  on_finalize = task;
  on_finalize_data = user_data;
}

static gulong doomed_handler;
static gpointer disconnect(gpointer thing) {
  g_signal_handler_disconnect(thing, doomed_handler);
  return NULL;
}

void tiny_disconnect_on_thread(TinyThing* thing, gulong handler) {
  doomed_handler = handler;
  g_thread_join(g_thread_new(NULL, disconnect, thing));
}

enum { kSlots = 256 };
static GWeakRef watched[kSlots];

static gpointer load_for_ever(gpointer unused) {
  for (unsigned i = 0;; ++i) {
    GObject* object = g_weak_ref_get(&watched[i % kSlots]);
    if (object) g_object_unref(object);
  }
}

void tiny_watch(TinyThing* thing) {
  static unsigned next;
  if (next == 0) g_thread_unref(g_thread_new(NULL, load_for_ever, NULL));
  g_weak_ref_set(&watched[next++ % kSlots], thing);
}

static GDestroyNotify destroy_task;
static void destroy_one(gpointer user_data, gpointer unused) { destroy_task(user_data); }

void tiny_drop_on_thread(TinyTask task, gpointer user_data, GDestroyNotify destroy) {
  static GThreadPool* pool;
  if (!pool) pool = g_thread_pool_new(destroy_one, NULL, 4, TRUE, NULL);
  destroy_task = destroy;
  g_thread_pool_push(pool, user_data, NULL);
}
