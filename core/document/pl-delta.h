/* A stage as its difference from the stage before, with the log of the pass that made it. */
#pragma once

#include "core/ir/pl-stage.h"
#include "core/records.pb-c.h"
#include "core/rewrite/pl-log.h"

/* Writes a Record that holds the StageDelta. @before and @log may be NULL. */
gboolean pl_delta_send (int fd, guint index, const PlStage *before, const PlStage *after, const PlLog *log,
                        GError **error);
/* The same Record, encoded. */
GBytes *pl_delta_pack (guint index, const PlStage *before, const PlStage *after, const PlLog *log);

/* The stage that @delta makes of @before, which may be NULL. Nothing in @delta is trusted: the result is a
 * verified stage whose origins are below @origin_end, and the delta's rule names can be looked up. */
PlStage *pl_delta_apply (const Pl__StageDelta *delta, const PlStage *before, PlOrigin origin_end,
                         GError **error);
/* One node of a delta that has these @strings; NULL if it is invalid. Its operands need not exist. */
PlNode *pl_delta_decode_node (const Pl__Node *node, char **strings, gsize n_strings, PlOrigin origin_end);
