/* The versions of nodes that a delta keeps from between two rewrites. */
#include "core/document/pl-delta.h"
#include "core/document/pl-interim.h"
#include "core/document/pl-record.h"

#define ID 7

/* A pass in which each rewrite relabels one node: rewrite i leaves it with the attribute step=i. */
static Pl__Record *
relabel (guint n_rewrites, gsize label_length)
{
  g_autoptr (PlLog) log = pl_log_new ();
  g_autoptr (PlStage) stage = pl_stage_new ();
  g_autofree char *label = g_strnfill (label_length, 'x');
  g_autoptr (GBytes) packed = NULL;

  for (guint i = 0; i < n_rewrites; i++)
    {
      const PlNode *before = pl_stage_get (stage, ID);
      PlNode *after = pl_node_new (&(PlNode) { .id = ID,
                                               .op = pl_op_intern ("Input"),
                                               .type = pl_type_unknown (),
                                               .label = label,
                                               .n_attrs = 1,
                                               .attrs = &PL_INT ("step", i) });
      PlEdit edit = { before ? pl_node_ref (before) : NULL, pl_node_ref (after) };
      PlRewrite rewrite = { "relabel", ID, i, 1 };

      g_array_append_val (log->edits, edit);
      g_array_append_val (log->rewrites, rewrite);
      pl_stage_put (stage, after);
    }
  packed = pl_delta_pack (1, NULL, stage, log);
  return pl_record_unpack (packed);
}

/* -1 if there is no such version. */
static gint64
find_step (const Pl__Record *record, PlId id, guint first, guint end)
{
  PlInterim *interim = pl_interim_new (record->delta, 1);
  g_autoptr (PlNode) node = pl_interim_find (interim, id, first, end);

  pl_interim_free (interim);
  return node ? pl_node_get_int (node, "step", -2) : -1;
}

static void
test_versions (void)
{
  g_autoptr (Pl__Record) record = relabel (4, 1);

  g_assert_cmpuint (record->delta->interim->complete, ==, 4);
  g_assert_cmpint (find_step (record, ID, 0, 0), ==, -1);
  g_assert_cmpint (find_step (record, ID, 0, 1), ==, 0);
  g_assert_cmpint (find_step (record, ID, 1, 2), ==, 1);
  g_assert_cmpint (find_step (record, ID, 0, 4), ==, 2);
  /* The last version is the stage's own. */
  g_assert_cmpint (find_step (record, ID, 3, 4), ==, -1);
  g_assert_cmpint (find_step (record, ID + 1, 0, 4), ==, -1);
}

static void
test_bounded (void)
{
  g_autoptr (Pl__Record) record = relabel (40, 1 << 20);
  PlInterim *interim = pl_interim_new (record->delta, 1);

  g_assert_cmpuint (record->delta->interim->nodes.len, <, 10 << 20);
  g_assert_true (pl_interim_covers (interim, 3));
  g_assert_false (pl_interim_covers (interim, 30));
  pl_interim_free (interim);
}

static void
test_damaged (void)
{
  g_autoptr (Pl__Record) record = relabel (4, 1);
  Pl__Interim *interim = record->delta->interim;

  memset (interim->nodes.data, 0xff, interim->ends[0]);
  g_assert_cmpint (find_step (record, ID, 0, 1), ==, -1);
  g_assert_cmpint (find_step (record, ID, 0, 2), ==, 1);
  interim->ends[2] = G_MAXUINT32;
  g_assert_cmpint (find_step (record, ID, 0, 2), ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trace/interim/versions", test_versions);
  g_test_add_func ("/trace/interim/bounded", test_bounded);
  g_test_add_func ("/trace/interim/damaged", test_damaged);
  return g_test_run ();
}
