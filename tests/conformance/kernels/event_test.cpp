// Events, callbacks and launches that do not block.
#include "support/backends.hpp"
