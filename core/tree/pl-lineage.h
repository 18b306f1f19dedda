/* Leads from a node of the graph to the code that computes it, and back.
 *
 * Equal kernels are merged, and the body that stays carries the origins of one call. The plan, which is the
 * last graph stage, has each call with its own origins, and so translates between the two. */
#pragma once

#include "core/document/pl-document.h"

/* By origin: whether any of @sources, which are guint32 indices, is under it. */
guint8 *pl_lineage_mark_origins (const PlOrigins *origins, const GArray *sources);
/* Whether @node is a step within a kernel's loops or code. */
gboolean pl_lineage_is_below_kernel (const PlLoadedStage *stage, const PlNode *node);

/* The last stage of a level, or -1 if the pipeline has none. */
int pl_lineage_find_last_stage (PlDocument *document, const char *level);

/* The calls of the kernel with that name, as nodes of @plan. */
GPtrArray *pl_lineage_list_calls (const PlLoadedStage *plan, const char *kernel);
/* The sources that the body of @call's kernel carries. */
GArray *pl_lineage_get_body_sources (const PlLoadedStage *plan, const PlNode *call);
/* What @sources, which are among @from, are among @to: the same operators, in the same order. */
GArray *pl_lineage_translate (const Pl__Model *model, const GArray *sources, const GArray *from,
                              const GArray *to);

/* The call of @plan that computes @node, a node of @stage; NULL if none does. */
const PlNode *pl_lineage_find_call (const PlLoadedStage *plan, const PlLoadedStage *stage,
                                    const PlNode *node);
/* The node of @target that stands for @node within the kernel of @call: a statement or a line, or else
 * the kernel. NULL if @target lacks that kernel. */
const PlNode *pl_lineage_find_code (const PlLoadedStage *plan, const PlNode *call, const PlLoadedStage *stage,
                                    const PlNode *node, const PlLoadedStage *target);
