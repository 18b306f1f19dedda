/* Follows the selected node and the chosen kernel through all the passes that have run. */
#include "app/session/pl-session-private.h"
#include "core/tree/pl-title.h"

#include <glib/gi18n.h>

#define NODES_WORTH_PREPARING 50000

typedef struct
{
  PlSurvey *survey;
  PlQuestion question;
  GArray *fates, *figures;
  gboolean is_asked_for;
} Job;

static void ask (PlSession *self);

static void
question_clear (PlQuestion *question)
{
  g_clear_pointer (&question->stage, pl_loaded_stage_unref);
  g_free (question->kernel);
  *question = (PlQuestion) { NULL };
}

static PlQuestion
question_copy (PlQuestion question)
{
  question.stage = question.stage ? pl_loaded_stage_ref (question.stage) : NULL;
  question.kernel = g_strdup (question.kernel);
  return question;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  pl_survey_unref (job->survey);
  question_clear (&job->question);
  g_clear_pointer (&job->fates, g_array_unref);
  g_clear_pointer (&job->figures, g_array_unref);
  g_free (job);
}

static void
answer_in_thread (GTask *task, gpointer document, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  /* Nobody asked for the stages, so one that cannot be read only ends the answer early. */
  pl_survey_extend (job->survey, job->question.n_stages, cancellable, NULL);
  if (job->question.node)
    job->fates = pl_survey_follow_node (job->survey, job->question.stage, job->question.node);
  if (job->question.kernel)
    job->figures = pl_survey_follow_kernel (job->survey, job->question.kernel);
  g_task_return_boolean (task, TRUE);
}

/* Takes the arrays. */
static void
set_answer (PlSession *self, const PlQuestion *question, GArray *fates, GArray *figures)
{
  PlSurveying *surveying = &self->surveying;

  g_clear_pointer (&surveying->fates, g_array_unref);
  g_clear_pointer (&surveying->figures, g_array_unref);
  g_clear_pointer (&surveying->followed, g_free);
  surveying->fates = fates;
  surveying->figures = figures;
  if (fates)
    {
      GString *name = g_string_new (NULL);

      g_string_printf (name, "[%u] ", question->node->id);
      pl_title_print (question->stage, question->node, TRUE, name);
      surveying->followed = g_string_free (name, FALSE);
    }
}

static void
resume_seeking (PlSession *self)
{
  PlSurveying *surveying = &self->surveying;
  guint stage = surveying->seeking;

  if (stage == self->wanted
      && (stage != pl_tree_get_stage (self->tree)->index || (self->kernel && surveying->is_loading)))
    return;
  surveying->seeking = PL_STAGE_NONE;
  if (stage == self->wanted && pl_session_pass_is_idle (self, stage))
    pl_session_seek_active_pass (self, surveying->seeks_forwards);
}

static void
answered (GObject *document, GAsyncResult *result, gpointer data)
{
  g_autoptr (PlSession) self = data;
  Job *job = g_task_get_task_data (G_TASK (result));
  gboolean was_cancelled = !g_task_propagate_boolean (G_TASK (result), NULL);

  if (job->survey == self->surveying.survey)
    {
      self->surveying.is_loading = FALSE;
      set_answer (self, &job->question, g_steal_pointer (&job->fates), g_steal_pointer (&job->figures));
      g_signal_emit_by_name (self, "survey-changed");
      if (was_cancelled)
        self->surveying.seeking = PL_STAGE_NONE;
      else
        ask (self);
    }
  if (job->is_asked_for)
    pl_session_end_job (self);
}

/* About the node where the user chose it, since the ones that stand in for it have other stories. Borrows. */
static PlQuestion
get_question (PlSession *self)
{
  PlQuestion question = { .kernel = self->kernel, .n_stages = pl_document_get_n_stages (self->document) };

  if (self->removed)
    question.node = pl_session_get_selected_node (self, &question.stage);
  else if (self->anchor_tree)
    {
      question.stage = pl_tree_get_stage (self->anchor_tree);
      question.node = pl_tree_get_node (self->anchor_tree, self->anchor_row);
    }
  return question;
}

static void
start (PlSession *self, gboolean is_asked_for)
{
  PlSurveying *surveying = &self->surveying;
  g_autoptr (GTask) task = g_task_new (self->document, self->cancellable, answered, g_object_ref (self));
  Job *job = g_new0 (Job, 1);

  if (!surveying->survey)
    surveying->survey = pl_survey_new (self->document);
  job->survey = pl_survey_ref (surveying->survey);
  job->question = question_copy (surveying->question);
  job->is_asked_for = is_asked_for;
  surveying->is_loading = TRUE;
  surveying->n_surveyed = job->question.n_stages;
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, answer_in_thread);
  if (is_asked_for)
    pl_session_begin_job (self, _ ("following the selection through the passes"));
}

static void
ask (PlSession *self)
{
  PlSurveying *surveying = &self->surveying;
  PlQuestion question = get_question (self), *last = &surveying->question;
  gboolean is_new = question.node != last->node || question.stage != last->stage
                    || question.n_stages != last->n_stages || g_strcmp0 (question.kernel, last->kernel) != 0;

  if (is_new && !surveying->is_loading)
    {
      question_clear (last);
      *last = question_copy (question);
      if (question.node || question.kernel)
        start (self, TRUE);
      else if (surveying->fates || surveying->figures)
        {
          set_answer (self, NULL, NULL, NULL);
          g_signal_emit_by_name (self, "survey-changed");
        }
    }
  resume_seeking (self);
}

void
pl_session_prepare_survey (PlSession *self)
{
  PlSurveying *surveying = &self->surveying;
  PlQuestion question = get_question (self);

  if (surveying->is_loading || question.node || question.kernel || surveying->n_surveyed >= question.n_stages
      || pl_document_get_summary (self->document, 0)->nodes < NODES_WORTH_PREPARING)
    return;
  for (guint i = surveying->n_surveyed; i < question.n_stages; i++)
    {
      g_autoptr (PlLoadedStage) stage = pl_document_peek_stage (self->document, i);

      if (!stage)
        return;
    }
  question_clear (&surveying->question);
  surveying->question = question;
  start (self, FALSE);
}

static void
results_changed (PlSession *self)
{
  if (pl_session_get_profile (self))
    ask (self);
}

void
pl_session_clear_surveying (PlSession *self)
{
  set_answer (self, NULL, NULL, NULL);
  question_clear (&self->surveying.question);
  g_clear_pointer (&self->surveying.survey, pl_survey_unref);
  self->surveying = (PlSurveying) { .seeking = PL_STAGE_NONE };
}

void
pl_session_init_surveying (PlSession *self)
{
  self->surveying.seeking = PL_STAGE_NONE;
  g_signal_connect (self, "opened", G_CALLBACK (pl_session_clear_surveying), NULL);
  g_signal_connect (self, "selection-changed", G_CALLBACK (ask), NULL);
  g_signal_connect (self, "kernel-changed", G_CALLBACK (ask), NULL);
  g_signal_connect (self, "results-changed", G_CALLBACK (results_changed), NULL);
}

const PlNodeFate *
pl_session_get_fate (PlSession *self, guint stage)
{
  GArray *fates = self->surveying.fates;

  return fates && stage < fates->len ? &g_array_index (fates, PlNodeFate, stage) : NULL;
}

const PlKernelFigures *
pl_session_get_kernel_figures (PlSession *self, guint stage)
{
  GArray *figures = self->surveying.figures;

  if (!figures || stage >= figures->len
      || pl_pass_is_graph_level (pl_document_get_pass (self->document, stage)))
    return NULL;
  return &g_array_index (figures, PlKernelFigures, stage);
}

const char *
pl_session_get_followed (PlSession *self)
{
  return self->surveying.followed;
}

gboolean
pl_session_pass_is_idle (PlSession *self, guint stage)
{
  const Pl__StageSummary *summary = pl_document_get_summary (self->document, stage);
  const PlKernelFigures *figures = pl_session_get_kernel_figures (self, stage);

  return summary && (!summary->changed || (figures && figures->fate <= PL_FATE_UNTOUCHED));
}

guint
pl_session_find_active_pass (PlSession *self, gboolean forwards)
{
  guint n_passes = self->document ? pl_document_get_n_passes (self->document) : 0, stage = self->wanted;

  do
    stage = forwards ? stage + 1 : stage - 1;
  while (stage < n_passes && pl_session_pass_is_idle (self, stage));
  return stage < n_passes ? stage : PL_STAGE_NONE;
}

void
pl_session_seek_active_pass (PlSession *self, gboolean forwards)
{
  self->surveying.seeking = pl_session_find_active_pass (self, forwards);
  self->surveying.seeks_forwards = forwards;
  pl_session_go_to (self, self->surveying.seeking);
}
