/* A rule, or a pass as a whole: its attempts, hits and time, and its switch. */
#pragma once

#include "app/session/pl-session.h"

#include <adwaita.h>

#define PL_TYPE_RULE_ROW (pl_rule_row_get_type ())
G_DECLARE_FINAL_TYPE (PlRuleRow, pl_rule_row, PL, RULE_ROW, GtkListBoxRow)

/* For @rule of the pass that made @stage, or for all its rules if that is NULL. */
GtkWidget *pl_rule_row_new (const PlLoadedStage *stage, const Pl__Rule *rule);
/* NULL for all. */
const char *pl_rule_row_get_rule (PlRuleRow *self);
void pl_rule_row_show_switch (PlRuleRow *self, PlSession *session);
