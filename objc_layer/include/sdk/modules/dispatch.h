#include <modules/all.h>
