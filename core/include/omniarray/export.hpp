#pragma once

/// Marks what the shared library exports.
#define OA_API __attribute__((visibility("default")))
