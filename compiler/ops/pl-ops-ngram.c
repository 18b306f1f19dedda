/* Counting n-grams of integer tokens. */
#include "compiler/ops/pl-library.h"

/* The pool lists all 1-grams, then all 2-grams, and so on. */
typedef struct
{
  const gint64 *pool, *starts, *columns;
  const double *weights;
  guint pool_size, n_lengths, n_grams, n_weights;
  gboolean counts_once;
  gint64 shortest, longest, most_skipped;
} Vocabulary;

static Vocabulary
read_vocabulary (const PlNode *node)
{
  Vocabulary self = { .shortest = pl_node_get_int (node, "min_gram_length", 0),
                      .longest = pl_node_get_int (node, "max_gram_length", 0),
                      .most_skipped = pl_node_get_int (node, "max_skip_count", 0) };

  self.pool = pl_node_get_ints (node, "pool_int64s", &self.pool_size);
  self.starts = pl_node_get_ints (node, "ngram_counts", &self.n_lengths);
  self.columns = pl_node_get_ints (node, "ngram_indexes", &self.n_grams);
  self.counts_once = g_str_equal (pl_node_get_string (node, "mode", ""), "IDF");
  if (self.counts_once || g_str_equal (pl_node_get_string (node, "mode", ""), "TFIDF"))
    self.weights = pl_node_get_floats (node, "weights", &self.n_weights);
  return self;
}

static gint64
end_of_length (const Vocabulary *self, guint length)
{
  return length < self->n_lengths ? self->starts[length] : self->pool_size;
}

static gboolean
pool_is_whole (const Vocabulary *self)
{
  gint64 n_grams = 0;

  for (guint length = 1; length <= self->n_lengths; length++)
    {
      gint64 start = self->starts[length - 1], end = end_of_length (self, length);

      if (start < 0 || start > end || end > self->pool_size || (end - start) % length)
        return FALSE;
      n_grams += (end - start) / length;
    }
  return n_grams <= self->n_grams;
}

static const PlType *
vectorizer_infer (PlGraph *graph, const PlNode *node)
{
  const PlType *tokens = pl_operand_type (graph, node, 0);
  Vocabulary vocabulary = read_vocabulary (node);
  PlDim dims[2] = { tokens->dims[0] }, width = 0;

  if (!pl_check_rank (graph, node, 0, 1, 2)
      || pl_choice_attribute (graph, node, "mode", (const char *[]) { "TF", "IDF", "TFIDF", NULL }) < 0)
    return NULL;
  if (!pl_dtype_is_integer (tokens->dtype))
    return pl_reject_operand (graph, node, 0);
  if (vocabulary.shortest < 1 || vocabulary.longest < vocabulary.shortest || vocabulary.most_skipped < 0)
    return pl_reject_attribute (graph, vocabulary.most_skipped < 0 ? "max_skip_count" : "min_gram_length");
  if (!pool_is_whole (&vocabulary))
    return pl_reject_attribute (graph, "ngram_counts");
  if (vocabulary.n_weights && vocabulary.n_weights != vocabulary.n_grams)
    return pl_reject_attribute (graph, "weights");
  for (guint i = 0; i < vocabulary.n_grams; i++)
    {
      if (vocabulary.columns[i] < 0 || vocabulary.columns[i] >= G_MAXINT32)
        return pl_reject_attribute (graph, "ngram_indexes");
      width = MAX (width, vocabulary.columns[i] + 1);
    }
  dims[tokens->rank - 1] = width;
  return pl_type_tensor (PL_F32, tokens->rank, dims);
}

/* From an n-gram's tokens to its entry in the vocabulary's columns. */
static GHashTable *
index_vocabulary (const Vocabulary *self)
{
  GHashTable *table =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  const gint64 *column = self->columns;

  for (guint length = 1; length <= self->n_lengths; length++)
    for (gint64 at = self->starts[length - 1]; at < end_of_length (self, length); at += length)
      g_hash_table_insert (table, g_bytes_new_static (self->pool + at, length * sizeof (gint64)),
                           (gpointer) column++);
  return table;
}

static void
count_row (const Vocabulary *self, GHashTable *table, const PlValue *tokens, gint64 row, float *counts)
{
  gint64 n_tokens = tokens->type->dims[tokens->type->rank - 1],
         longest = MIN (self->longest, self->n_lengths);
  g_autofree gint64 *gram = g_new (gint64, longest + 1);

  for (gint64 skipped = 0; skipped <= MIN (self->most_skipped, n_tokens); skipped++)
    for (gint64 start = 0; start < n_tokens; start++)
      for (gint64 length = 1, at = start; length <= longest && at < n_tokens; length++, at += skipped + 1)
        {
          g_autoptr (GBytes) key = NULL;
          const gint64 *column;

          gram[length - 1] = pl_value_get_int (tokens, row * n_tokens + at);
          /* A single token is the same n-gram however many are skipped, and counts once. */
          if (length < self->shortest || (length == 1 && skipped > 0))
            continue;
          key = g_bytes_new_static (gram, (gsize) length * sizeof *gram);
          column = g_hash_table_lookup (table, key);
          if (column)
            counts[*column] = (self->counts_once ? 0 : counts[*column])
                              + (self->n_weights ? (float) self->weights[column - self->columns] : 1);
        }
}

static PlValue *
vectorizer_run (const PlNode *node, PlValue *const *operands, GError **error)
{
  Vocabulary vocabulary = read_vocabulary (node);
  g_autoptr (GHashTable) table = index_vocabulary (&vocabulary);
  gint64 width = node->type->dims[node->type->rank - 1];
  PlValue *result = pl_value_new (node->type, error);

  for (gint64 row = 0; result && row * width < pl_type_count (node->type); row++)
    count_row (&vocabulary, table, operands[0], row, (float *) result->data + row * width);
  return result;
}

const PlOpDef pl_ngram_ops[] = {
  { "TfIdfVectorizer", N_ ("Counts and weighs the n-grams of a vocabulary in sequences of tokens."), 1, 1,
    PL_WHOLE, PL_SYMBOLIC, vectorizer_infer, .run = vectorizer_run },
  { NULL },
};
