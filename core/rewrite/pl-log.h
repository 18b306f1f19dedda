/* What one pass did, and why it declined to do more. */
#pragma once

#include "core/ir/pl-node.h"

/* One node's fate in a rewrite: @before is NULL if it was added, @after if it was removed. */
typedef struct
{
  const PlNode *before;
  const PlNode *after;
} PlEdit;

typedef struct
{
  const char *rule;
  PlId root;
  guint first_edit;
  guint n_edits;
} PlRewrite;

typedef struct
{
  const char *rule;
  PlId node;
  char *text;
  guint rewrites_before;
} PlRemark;

typedef struct
{
  const char *rule;
  guint64 attempts, hits;
  double ms;
} PlRuleTally;

typedef struct
{
  GArray *rewrites; /* PlRewrite, in the order in which they happened */
  GArray *edits;    /* PlEdit; holds a reference to each node */
  GArray *remarks;  /* PlRemark */
  GArray *tallies;  /* PlRuleTally, of the rules that were allowed to run */
} PlLog;

PlLog *pl_log_new (void);
void pl_log_free (PlLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlLog, pl_log_free)
