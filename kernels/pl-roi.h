/* Pooling a region of an image into a grid of bins. How much each bin reads depends on the region. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Pairs are for rows, then columns. */
typedef struct
{
  bool wide; /* image and result hold doubles, not floats */
  int64_t channels;
  int64_t size[2]; /* of the image; at least 1 */
  int64_t bins[2];
  double scale; /* from a box's units to pixels */

  /* For pl_roi_align() only. */
  int64_t samples; /* along each axis of a bin; 0 for about one in each pixel */
  bool half_pixel;
  bool largest; /* instead of the mean */
} PlRoiPooling;

/* @box is left, top, right and bottom, and may hold any numbers. @image is [channel, row, column], and so is
 * @result. They give false without memory. */
bool pl_roi_align (const PlRoiPooling *pooling, const void *image, const double box[4], void *result);
bool pl_roi_max_pool (const PlRoiPooling *pooling, const void *image, const double box[4], void *result);
