// Thrust includes this by name, and must not find the toolkit's.
#pragma once

#include <cuda_runtime.h>
