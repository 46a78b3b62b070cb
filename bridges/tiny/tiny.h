#ifndef BRIDGES_TINY_TINY_H_
#define BRIDGES_TINY_TINY_H_

#include <glib-object.h>

#define TINY_TYPE_THING tiny_thing_get_type()
G_DECLARE_DERIVABLE_TYPE(TinyThing, tiny_thing, TINY, THING, GObject)

/**
 * TinyThingClass::gift:
 * Returns: (transfer full):
 */
struct _TinyThingClass {
  GObjectClass parent_class;
  TinyThing* (*gift)(TinyThing* self);
};

typedef void (*TinyTask)(gpointer user_data);
typedef void (*TinyVisitor)(TinyThing* thing, gpointer user_data);
/**
 * TinyReceiver:
 * @thing: (transfer full):
 * @user_data: (closure):
 */
typedef void (*TinyReceiver)(TinyThing* thing, gpointer user_data);

int tiny_thing_references(TinyThing* self);
// Calls the virtual function, and drops the reference that it gives.
void tiny_thing_borrow_gift(TinyThing* self);
int tiny_alive(void);

// Each gives native code one Thing, on which the next four work.
void tiny_hold(TinyThing* thing);
void tiny_hold_on_thread(TinyThing* thing);
/**
 * tiny_take:
 * @thing: (transfer full):
 */
void tiny_take(TinyThing* thing);
void tiny_hold_weakly(TinyThing* thing);
void tiny_create(const char* type);

/**
 * tiny_held:
 * Returns: (transfer none) (nullable):
 */
TinyThing* tiny_held(void);
void tiny_fire(void);
/**
 * tiny_lend:
 * @visitor: (scope call):
 */
void tiny_lend(TinyVisitor visitor, gpointer user_data);
/**
 * tiny_bestow:
 * @receiver: (scope call):
 */
void tiny_bestow(TinyReceiver receiver, gpointer user_data);

void tiny_on_finalize(TinyTask task, gpointer user_data, GDestroyNotify destroy);
void tiny_disconnect_on_thread(TinyThing* thing, gulong handler);
// A thread keeps loading a weak reference to it, and dropping what it gets.
void tiny_watch(TinyThing* thing);
// Another thread lets go of the callback, without calling it.
void tiny_drop_on_thread(TinyTask task, gpointer user_data, GDestroyNotify destroy);

#endif  // BRIDGES_TINY_TINY_H_
