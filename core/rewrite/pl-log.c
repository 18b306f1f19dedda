#include "core/rewrite/pl-log.h"

static void
clear_edit (gpointer data)
{
  PlEdit *edit = data;

  pl_node_unref (edit->before);
  pl_node_unref (edit->after);
}

static void
clear_remark (gpointer data)
{
  g_free (((PlRemark *) data)->text);
}

PlLog *
pl_log_new (void)
{
  PlLog *self = g_new (PlLog, 1);

  self->rewrites = g_array_new (FALSE, FALSE, sizeof (PlRewrite));
  self->edits = g_array_new (FALSE, FALSE, sizeof (PlEdit));
  self->remarks = g_array_new (FALSE, FALSE, sizeof (PlRemark));
  self->tallies = g_array_new (FALSE, FALSE, sizeof (PlRuleTally));
  g_array_set_clear_func (self->edits, clear_edit);
  g_array_set_clear_func (self->remarks, clear_remark);
  return self;
}

void
pl_log_free (PlLog *self)
{
  g_array_unref (self->rewrites);
  g_array_unref (self->edits);
  g_array_unref (self->remarks);
  g_array_unref (self->tallies);
  g_free (self);
}
