#include "app/window/pl-welcome.h"

#include "app/widgets/pl-widgets.h"

struct _PlWelcome
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (PlWelcome, pl_welcome, ADW_TYPE_BIN)

static void
pl_welcome_class_init (PlWelcomeClass *klass)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass),
                                               PL_RESOURCES "/window/pl-welcome.ui");
}

static void
pl_welcome_init (PlWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
