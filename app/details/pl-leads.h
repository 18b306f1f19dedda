/* The parts of the details pane that lead from a node to its code, and from code back to the model. */
#pragma once

#include "app/session/pl-session.h"

#include <gtk/gtk.h>

/* Emits "changed" when it has more to say about the selection than it had. */
#define PL_TYPE_LEADS (pl_leads_get_type ())
G_DECLARE_FINAL_TYPE (PlLeads, pl_leads, PL, LEADS, GObject)

PlLeads *pl_leads_new (PlSession *session);
/* The links activate details.follow, whose target is for pl_leads_follow(). */
void pl_leads_add_code_links (PlLeads *self, GtkBox *sheet);
/* The nodes of the file behind the selection; in a shared kernel, those of each call. */
void pl_leads_add_origins (PlLeads *self, GtkBox *sheet);
void pl_leads_follow (PlLeads *self, guint stage);
