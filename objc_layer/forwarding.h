#ifndef OBJC_LAYER_FORWARDING_H_
#define OBJC_LAYER_FORWARDING_H_

namespace objc_layer {

// Has any receiver, a proxy too, asked for a forwarding target before it is sent an invocation.
void StartForwarding();

}  // namespace objc_layer

#endif  // OBJC_LAYER_FORWARDING_H_
