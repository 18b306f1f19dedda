/* The models that the window's benchmark opens. */
#pragma once

#include <glib.h>

/* Residual blocks, each a module, with work for most graph passes. Has at least @n_nodes operators. */
void pl_bench_write_blocks (const char *path, guint n_nodes);
/* A chain of sums, whose tree has at least @n_rows rows. */
void pl_bench_write_chain (const char *path, guint n_rows);
