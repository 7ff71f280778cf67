/* Cudafy's C interface: modules, and the devices that run them. See docs/c-api.md. */
#ifndef CUDAFY_CUDAFY_H
#define CUDAFY_CUDAFY_H

#include "cudafy/device.h"
#include "cudafy/module.h"
#include "cudafy/status.h"
#include "cudafy/type.h"

#endif
