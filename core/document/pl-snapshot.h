/* The container of a .passlens file, as docs/formats.md describes it: compressed records and their index. */
#pragma once

#include "core/records.pb-c.h"

#include <glib.h>

#define PL_SNAPSHOT_VERSION 1

/* As in the file, where it is little-endian. */
typedef struct
{
  guint32 kind;  /* the record's field number in Record */
  guint32 stage; /* of a summary or delta; else 0 */
  guint64 offset;
  guint64 size;
} PlSnapshotEntry;

typedef struct PlSnapshotWriter PlSnapshotWriter;

PlSnapshotWriter *pl_snapshot_writer_new (const char *path, GError **error);
void pl_snapshot_writer_add (PlSnapshotWriter *self, guint stage, GBytes *packed);
/* Until this succeeds, a file that was at the path stays as it was. */
gboolean pl_snapshot_writer_finish (PlSnapshotWriter *self, GError **error);
void pl_snapshot_writer_free (PlSnapshotWriter *self);

typedef struct PlSnapshot PlSnapshot;

gboolean pl_snapshot_has_magic (const char *head, gsize size);
PlSnapshot *pl_snapshot_open (const char *path, GError **error);
void pl_snapshot_free (PlSnapshot *self);
const PlSnapshotEntry *pl_snapshot_get_entries (const PlSnapshot *self, guint *n_entries);
/* The encoded record, once its checksum has been verified. */
GBytes *pl_snapshot_read (const PlSnapshot *self, const PlSnapshotEntry *entry, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlSnapshotWriter, pl_snapshot_writer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PlSnapshot, pl_snapshot_free)
