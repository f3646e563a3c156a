// Looking at what the core sends to a plugin.
#pragma once

#include <omniarray/plugin.h>

/// Makes `compile` fail for a program with a type, a depth or arguments that the device has not
/// declared. Call one of these at most, and once.
void hold_to_declaration(oa_plugin& table);

/// Lists on the standard error, at exit, each slot and each part of the program format that was
/// never used.
void list_what_is_unused(oa_plugin& table);
