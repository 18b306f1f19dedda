/* Running shape rules, and what they are written with. */
#pragma once

#include "compiler/ops/pl-op.h"

/* Sets @draft's type, cost and facts from its operands. If its rule rejects it, the graph fails. */
void pl_infer (PlGraph *graph, PlNode *draft);
/* Whether its types and static operands are all known, so that it can be expanded or lowered. */
gboolean pl_is_determined (const PlGraph *graph, const PlNode *node);

/* Fails the graph with whole sentences, cause and remedy, about the node being compiled. Returns NULL. */
gpointer pl_reject (PlGraph *graph, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Likewise, for what is valid ONNX but beyond Passlens. */
gpointer pl_unsupported (PlGraph *graph, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* For an operand that does not fit the others, or an attribute with a value that makes no sense. */
gpointer pl_reject_operand (PlGraph *graph, const PlNode *node, guint operand);
gpointer pl_reject_attribute (PlGraph *graph, const char *name);

/* These reject, and return FALSE or NULL. */
gboolean pl_check_rank (PlGraph *graph, const PlNode *node, guint operand, int least, int most);
gboolean pl_check_same_dtype (PlGraph *graph, const PlNode *node, guint operand, guint other);
/* Whether an operand, if present, has one element, or @count of them in one axis. */
gboolean pl_check_vector (PlGraph *graph, const PlNode *node, guint operand, PlDim count);
/* Whether an operand, if present, can be broadcast to @target without changing that. */
gboolean pl_check_broadcast (PlGraph *graph, const PlNode *node, guint operand, const PlType *target);
/* Makes a negative axis count from @rank. */
gboolean pl_check_axis (PlGraph *graph, gint64 *axis, int rank);
/* The same for a list without repeats; @mask gets a bit for each. */
gboolean pl_check_axes (PlGraph *graph, PlInts *axes, int rank, guint *mask);
/* The common shape of two types, with @a's element type. */
const PlType *pl_broadcast (PlGraph *graph, const PlType *a, const PlType *b);
/* A tensor type, unless @rank is over the limit. */
const PlType *pl_checked_tensor (PlGraph *graph, PlDtype dtype, int rank, const PlDim *dims);
/* An attribute that names an element type by ONNX's number; PL_DTYPE_UNKNOWN after rejecting. */
PlDtype pl_dtype_attribute (PlGraph *graph, const PlNode *node, const char *name, PlDtype fallback);
/* The position of a string attribute among NULL-terminated @choices, of which the first is the default; or
 * -1. */
int pl_choice_attribute (PlGraph *graph, const PlNode *node, const char *name, const char *const *choices);

/* The attribute `axis`, counted from the front. For use after pl_check_axis() has passed. */
int pl_axis_of (const PlNode *node, gint64 fallback, int rank);
/* The most that can be said of a value that has either type. */
const PlType *pl_type_join (const PlType *a, const PlType *b);

/* The value of an operand; NULL if it is absent or not known at compile time. */
PlValue *pl_operand_value (PlGraph *graph, const PlNode *node, guint operand);
/* The elements of a small tensor, symbols among them. FALSE if even their number is unknown. */
gboolean pl_elements_of (PlGraph *graph, const PlNode *value, PlInts *out);
/* Numbers that newer opsets give as an operand and older ones as the attribute @name, which may be NULL.
 * There are none if both are absent. FALSE if the operand's value is not known. */
gboolean pl_static_ints (PlGraph *graph, const PlNode *node, guint operand, const char *name, PlInts *out);
/* For @operand above: there is only the attribute. */
#define PL_NO_OPERAND G_MAXUINT

/* Shape rules that many operators share: the type of operand 0; the broadcast of operands of one element
 * type. */
const PlType *pl_infer_same (PlGraph *graph, const PlNode *node);
const PlType *pl_infer_broadcast (PlGraph *graph, const PlNode *node);
/* The `elements` of an operator that leaves those of operand 0 as they are. */
gboolean pl_same_elements (PlGraph *graph, const PlNode *node, PlInts *out);
