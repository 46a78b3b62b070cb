#ifndef OBJC_LAYER_FOUNDATION_OBSERVING_H_
#define OBJC_LAYER_FOUNDATION_OBSERVING_H_

// Key-value observing. GNUstep's keeps one observation for each observer and key path, whatever the
// context, and confuses the old values of two threads. So the layer has its own.

#import <Foundation/Foundation.h>

namespace objc_layer {

// Moves the object to a subclass whose setter of `key` announces each change, if there is anything
// to set. StopNotifying() moves it back.
void StartNotifying(id object, NSString* key);
void StopNotifying(id object);

// A change that a setter is making. If the setter raises, nobody is told that it was made.
class AnnouncedChange {
 public:
  AnnouncedChange(id object, NSString* key);
  AnnouncedChange(const AnnouncedChange&) = delete;
  AnnouncedChange& operator=(const AnnouncedChange&) = delete;
  ~AnnouncedChange();

  void Finish();

 private:
  __unsafe_unretained id object_;
  NSString* key_;
  bool finished_ = false;
};

// `prefix` and then the key, with a capital.
inline NSString* Prefixed(NSString* prefix, NSString* key) {
  const NSUInteger split = MIN([key length], 1U);
  return
      [NSString stringWithFormat:@"%@%@%@", prefix, [[key substringToIndex:split] uppercaseString],
                                 [key substringFromIndex:split]];
}

}  // namespace objc_layer

#endif  // OBJC_LAYER_FOUNDATION_OBSERVING_H_
