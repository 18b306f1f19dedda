/* Two compiles, stage by stage: of two files, or of one under two sets of options. The reference is on the
 * side before. The calls that take a GCancellable block, may come from any thread, and take turns. */
#pragma once

#include "core/diff/pl-diff.h"

#define PL_NO_PARTING G_MAXUINT

#define PL_TYPE_COMPARISON (pl_comparison_get_type ())
G_DECLARE_FINAL_TYPE (PlComparison, pl_comparison, PL, COMPARISON, GObject)

/* @document is open. @reference is opened on first use, unless it is open already. */
PlComparison *pl_comparison_new (PlDocument *reference, PlDocument *document);
PlDocument *pl_comparison_get_document (PlComparison *self);
PlDocument *pl_comparison_get_reference (PlComparison *self);

/* Compares stage @to of the document with stage @from of the reference; with @from -1, with the stage of the
 * same pass, or else of the last pass before it that both have. @kernel, or NULL, is a name of the document.
 *
 * A change's rule is the first that touched the node, in either compile, since they parted. Compiles that
 * differ as imported have none. */
PlDiff *pl_comparison_diff (PlComparison *self, int from, guint to, const char *kernel,
                            GCancellable *cancellable, GError **error);
/* The first stage of the document, up to @last, that differs from the reference's, or PL_NO_PARTING. Of the
 * weights, those of the files count, but not what passes make of them. */
gboolean pl_comparison_find_parting (PlComparison *self, guint last, guint *parting,
                                     GCancellable *cancellable, GError **error);

/* Gives both documents a profile of @runs. They take turns, a few runs at a time, so that a change in the
 * machine's load hits both alike. A snapshot keeps the profile that it has. @flags are for the document. */
gboolean pl_comparison_profile (PlComparison *self, guint runs, PlProfileFlags flags,
                                GCancellable *cancellable, GError **error);

/* The diff of the same pass, with its rows already aligned. */
void pl_comparison_diff_async (PlComparison *self, guint stage, const char *kernel, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer data);
PlDiff *pl_comparison_diff_finish (PlComparison *self, GAsyncResult *result, GError **error);
/* Through all stages. */
void pl_comparison_find_parting_async (PlComparison *self, GCancellable *cancellable,
                                       GAsyncReadyCallback callback, gpointer data);
gboolean pl_comparison_find_parting_finish (PlComparison *self, GAsyncResult *result, guint *parting,
                                            GError **error);
