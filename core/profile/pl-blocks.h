/* Names that repeated modules have in common. */
#pragma once

#include "core/tree/pl-modules.h"

/* By module: its path with * for each part that is a number, and for the number that ends a name which five
 * or more siblings share. So layers.7.fc2 is layers.*.fc2, and denselayer12 is denselayer*. */
GStrv pl_blocks_find_patterns (const PlModules *modules);
