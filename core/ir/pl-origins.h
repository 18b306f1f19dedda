/* Which nodes of the model file an IR node came from: a DAG of unions over the file's nodes. */
#pragma once

#include <glib.h>

/* 0 is no origin, 1 to n_sources are the file's nodes, and the rest are unions of two earlier origins. */
typedef guint32 PlOrigin;
#define PL_ORIGIN_NONE ((PlOrigin) 0)

typedef struct PlOrigins PlOrigins;

PlOrigins *pl_origins_new (guint n_sources);
void pl_origins_free (PlOrigins *self);

guint pl_origins_get_n_sources (const PlOrigins *self);
/* The origin that the next union will be. */
PlOrigin pl_origins_get_end (const PlOrigins *self);
/* Two origins for each union from @first to the end. */
const PlOrigin *pl_origins_get_pairs (const PlOrigins *self, PlOrigin first);

PlOrigin pl_origins_unite (PlOrigins *self, PlOrigin a, PlOrigin b);
/* Adds a union that was read from a record. FALSE if it names origins that do not exist yet. */
gboolean pl_origins_append (PlOrigins *self, PlOrigin a, PlOrigin b);

/* The sources under @origin, as ascending guint32 indices from 0. Empty for an unknown origin. */
GArray *pl_origins_flatten (const PlOrigins *self, PlOrigin origin);
/* The lowest of those, in constant time; -1 if there is none. */
gint64 pl_origins_first (const PlOrigins *self, PlOrigin origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlOrigins, pl_origins_free)
