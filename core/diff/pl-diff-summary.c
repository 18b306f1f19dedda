/* Counts the changes. */
#include "core/diff/pl-diff-private.h"

guint
pl_diff_count_changes (const PlDiff *self)
{
  return self->changes[PL_CHANGE_ADDED]->len + self->changes[PL_CHANGE_REMOVED]->len
         + self->changes[PL_CHANGE_CHANGED]->len;
}

static int
compare_tallies (gconstpointer left, gconstpointer right)
{
  const PlOpTally *a = left, *b = right;

  return a->total != b->total ? (a->total < b->total ? 1 : -1) : strcmp (a->op->name, b->op->name);
}

GArray *
pl_diff_tally_by_op (const PlDiff *self)
{
  GArray *tallies = g_array_new (FALSE, TRUE, sizeof (PlOpTally));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL); /* op → index + 1 */

  for (PlChangeKind kind = PL_CHANGE_ADDED; kind < PL_N_CHANGE_KINDS; kind++)
    for (guint i = 0; i < self->changes[kind]->len; i++)
      {
        const PlChange *change = &g_array_index (self->changes[kind], PlChange, i);
        const PlOp *op = (change->after ? change->after : change->before)->op;
        guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, op));
        PlOpTally *tally;

        if (!place)
          {
            place = g_array_set_size (tallies, tallies->len + 1)->len;
            g_hash_table_insert (places, (gpointer) op, GUINT_TO_POINTER (place));
          }
        tally = &g_array_index (tallies, PlOpTally, place - 1);
        tally->op = op;
        tally->counts[kind]++;
        tally->total++;
      }
  g_array_sort (tallies, compare_tallies);
  return tallies;
}
