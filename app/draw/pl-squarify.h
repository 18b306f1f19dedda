/* Cuts a rectangle into tiles of given sizes that are as near to squares as a greedy choice gets: the method
 * of Bruls, Huizing and van Wijk. */
#pragma once

#include "app/draw/pl-pen.h"

/* @sizes are above 0, and descend. */
void pl_squarify (PlRect area, guint count, const double *sizes, PlRect *tiles);
