/* The versions of nodes that existed only between two rewrites of one pass. */
#pragma once

#include "core/ir/pl-node.h"
#include "core/records.pb-c.h"

typedef struct PlInterim PlInterim;

/* Copies what it needs. If @delta has none, or they make no sense, the result covers no rewrite. */
PlInterim *pl_interim_new (const Pl__StageDelta *delta, PlOrigin origin_end);
void pl_interim_free (PlInterim *self);

/* Whether all the versions that this rewrite read and made were kept. */
gboolean pl_interim_covers (const PlInterim *self, guint rewrite);
/* A new reference to the last version of @id made by the rewrites from @first to before @end, or NULL. */
PlNode *pl_interim_find (const PlInterim *self, PlId id, guint first, guint end);
