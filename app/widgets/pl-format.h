/* Figures for people, in their locale. Free the results with g_free(). */
#pragma once

#include <glib.h>

/* Three significant digits, in µs, ms or s. */
char *pl_format_ms (double ms);
/* @share runs from 0 to 1. */
char *pl_format_share (double share);
/* 1.82 G, for counts of operations. */
char *pl_format_quantity (double quantity);
/* +12 or −60. */
char *pl_format_change (gint64 change);
/* Printable, with a capital first letter. */
char *pl_format_sentence (const char *phrase);
/* Printable, without the folder. */
char *pl_format_file_name (const char *path);
