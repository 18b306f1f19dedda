/* The child process and its socket. The worker exits when that closes, so it never outlives its parent. */
#pragma once

#include <gio/gio.h>

typedef struct PlWorkerProcess PlWorkerProcess;

PlWorkerProcess *pl_worker_process_new (GError **error);
/* Lets an idle worker go, without waiting for it. */
void pl_worker_process_free (PlWorkerProcess *self);

int pl_worker_process_get_fd (const PlWorkerProcess *self);
/* Ends the worker now, and waits until it is gone. */
void pl_worker_process_kill (PlWorkerProcess *self);
/* For a worker that has closed its socket: a phrase such as “signal 11, Segmentation fault”. */
char *pl_worker_process_describe_end (PlWorkerProcess *self);
