#include "app/window/pl-looks.h"

#include "app/graph/pl-graph-view.h"
#include "app/listing/pl-listing-view.h"
#include "app/widgets/pl-widgets.h"

#define PROP_TREE 1

struct _PlLooks
{
  GtkBox parent_instance;

  GtkStack *stack;
  AdwBin *tree_slot;
  PlListingView *listing;
  PlGraphView *graph;
  GtkWidget *status, *wrap;
};

G_DEFINE_FINAL_TYPE (PlLooks, pl_looks, GTK_TYPE_BOX)

void
pl_looks_show (PlLooks *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->stack, name);
}

gboolean
pl_looks_shows (PlLooks *self, const char *name)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->stack), name) == 0;
}

static void
look_changed (PlLooks *self)
{
  if (!gtk_widget_get_root (GTK_WIDGET (self)))
    return;
  gtk_widget_set_visible (self->status, !pl_looks_shows (self, "tree"));
  gtk_widget_set_visible (self->wrap, pl_looks_shows (self, "listing"));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "changed");
}

void
pl_looks_set_session (PlLooks *self, PlSession *session, GActionMap *actions)
{
  g_autoptr (GAction) wrap = pl_listing_view_create_wrap_action (self->listing, "wrap-lines");

  g_action_map_add_action (actions, wrap);
  pl_listing_view_set_session (self->listing, session);
  pl_graph_view_set_session (self->graph, session);
  g_signal_connect_object (self->stack, "notify::visible-child", G_CALLBACK (look_changed), self,
                           G_CONNECT_SWAPPED);
}

/* Only the tree searches, and what it finds is selected in the other looks too. */
static void
find_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pl_looks_show (PL_LOOKS (widget), "tree");
  gtk_widget_activate_action (adw_bin_get_child (PL_LOOKS (widget)->tree_slot), "tree.find", NULL);
}

static gboolean
pl_looks_grab_focus (GtkWidget *widget)
{
  PlLooks *self = PL_LOOKS (widget);

  return gtk_widget_grab_focus (pl_looks_shows (self, "tree") ? adw_bin_get_child (self->tree_slot)
                                                              : gtk_stack_get_visible_child (self->stack));
}

static void
pl_looks_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  adw_bin_set_child (PL_LOOKS (object)->tree_slot, g_value_get_object (value));
}

static void
pl_looks_class_init (PlLooksClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = pl_looks_set_property;
  widget_class->grab_focus = pl_looks_grab_focus;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_TREE,
      g_param_spec_object ("tree", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", PL_TYPE_LOOKS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (PL_TYPE_GRAPH_VIEW);
  g_type_ensure (PL_TYPE_LISTING_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, PL_RESOURCES "/window/pl-looks.ui");
  gtk_widget_class_bind_template_child (widget_class, PlLooks, stack);
  gtk_widget_class_bind_template_child (widget_class, PlLooks, tree_slot);
  gtk_widget_class_bind_template_child (widget_class, PlLooks, listing);
  gtk_widget_class_bind_template_child (widget_class, PlLooks, graph);
  gtk_widget_class_bind_template_child (widget_class, PlLooks, status);
  gtk_widget_class_bind_template_child (widget_class, PlLooks, wrap);
  gtk_widget_class_bind_template_callback (widget_class, pl_label_set_printable);
  gtk_widget_class_install_action (widget_class, "looks.find", NULL, find_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "looks.find", NULL);
}

static void
pl_looks_init (PlLooks *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
