/* The OpenCL device of this process: a GPU or accelerator if there is one, else any. Its queue runs in order.
 */
#pragma once

#include "compiler/backends/pl-code.h"

typedef struct
{
  char *name;
  guint64 largest_buffer;
} PlOpenclDevice;

/* Opens it the first time. The error says what is missing, and how to get it. */
const PlOpenclDevice *pl_opencl_device_get (GError **error);

/* Builds the source of each code that has some, as one program. */
gboolean pl_opencl_load (GPtrArray *codes, GError **error);
void pl_opencl_unload (GPtrArray *codes);

/* @contents may be NULL. */
gpointer pl_opencl_buffer_new (gint64 size, gconstpointer contents, GError **error);
void pl_opencl_buffer_free (gpointer buffer);

/* Both return when the copy is complete. */
gboolean pl_opencl_write (gpointer buffer, gconstpointer data, gint64 size, GError **error);
gboolean pl_opencl_read (gpointer buffer, gpointer data, gint64 size, GError **error);
/* Returns at once. */
gboolean pl_opencl_launch (const PlNestCode *nest, guint n_buffers, gpointer const *buffers, GError **error);
gboolean pl_opencl_wait (GError **error);
