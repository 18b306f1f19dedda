#define CL_TARGET_OPENCL_VERSION 120

#include "compiler/backends/opencl/pl-opencl-device.h"

#include "core/pl-error.h"

#include <CL/cl.h>
#include <glib/gi18n.h>

#define MAX_PLATFORMS 16
#define WORK_GROUP_SIZE 64

static struct
{
  PlOpenclDevice described;
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  GError *failure;
} device;

static const char *
status_name (cl_int status)
{
  /* clang-format off */
#define NAMED(status) case status: return #status
  /* clang-format on */
  switch (status)
    {
      NAMED (CL_DEVICE_NOT_AVAILABLE);
      NAMED (CL_COMPILER_NOT_AVAILABLE);
      NAMED (CL_MEM_OBJECT_ALLOCATION_FAILURE);
      NAMED (CL_OUT_OF_RESOURCES);
      NAMED (CL_OUT_OF_HOST_MEMORY);
      NAMED (CL_BUILD_PROGRAM_FAILURE);
      NAMED (CL_INVALID_VALUE);
      NAMED (CL_INVALID_COMMAND_QUEUE);
      NAMED (CL_INVALID_BUFFER_SIZE);
      NAMED (CL_INVALID_WORK_GROUP_SIZE);
      NAMED (CL_INVALID_GLOBAL_WORK_SIZE);
    default:
      return "CL_ERROR";
    }
#undef NAMED
}

static gboolean
check (cl_int status, const char *call, GError **error)
{
  if (status != CL_SUCCESS)
    g_set_error (error, PL_ERROR, PL_ERROR_DEVICE,
                 _ ("The OpenCL driver failed in %s with %s (%d). Use smaller sizes, or the target cpu."),
                 call, status_name (status), status);
  return status == CL_SUCCESS;
}

static gboolean
find_device (GError **error)
{
  static const cl_device_type kinds[] = { CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR,
                                          CL_DEVICE_TYPE_ALL };
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint n_platforms = 0;

  /* PoCL would otherwise make the whole process ignore an integer division by zero. */
  g_setenv ("POCL_SIGFPE_HANDLER", "0", FALSE);
  if (clGetPlatformIDs (MAX_PLATFORMS, platforms, &n_platforms) != CL_SUCCESS)
    n_platforms = 0;
  for (gsize kind = 0; kind < G_N_ELEMENTS (kinds); kind++)
    for (cl_uint i = 0; i < MIN (n_platforms, MAX_PLATFORMS); i++)
      if (clGetDeviceIDs (platforms[i], kinds[kind], 1, &device.id, NULL) == CL_SUCCESS)
        return TRUE;

  g_set_error_literal (error, PL_ERROR, PL_ERROR_DEVICE,
                       n_platforms ? _ ("The OpenCL driver finds no device. Check that yours is enabled, or "
                                        "install PoCL to use the CPU as one.")
                                   : _ ("No OpenCL driver is installed. Install your GPU’s, or PoCL "
                                        "(pocl-opencl-icd) to use the CPU as a device."));
  return FALSE;
}

static gboolean
open_device (GError **error)
{
  char name[256] = "";
  cl_ulong largest = 0;
  cl_int status;

  if (!find_device (error))
    return FALSE;
  device.context = clCreateContext (NULL, 1, &device.id, NULL, NULL, &status);
  if (!check (status, "clCreateContext", error))
    return FALSE;
  device.queue = clCreateCommandQueue (device.context, device.id, 0, &status);
  clGetDeviceInfo (device.id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  clGetDeviceInfo (device.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
  device.described = (PlOpenclDevice) { g_strstrip (g_utf8_make_valid (name, -1)), largest };
  return check (status, "clCreateCommandQueue", error);
}

const PlOpenclDevice *
pl_opencl_device_get (GError **error)
{
  if (!device.queue && !device.failure)
    open_device (&device.failure);
  if (!device.failure)
    return &device.described;
  g_propagate_error (error, g_error_copy (device.failure));
  return NULL;
}

static gboolean
build (cl_program program, GError **error)
{
  cl_int status = clBuildProgram (program, 1, &device.id, "", NULL, NULL);
  g_autofree char *log = NULL;
  g_autofree char *valid = NULL;
  size_t size = 0;

  if (status != CL_BUILD_PROGRAM_FAILURE)
    return check (status, "clBuildProgram", error);
  clGetProgramBuildInfo (program, device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (program, device.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  valid = g_utf8_make_valid (log, -1);
  g_set_error (error, PL_ERROR, PL_ERROR_DEVICE,
               _ ("The OpenCL driver could not build the kernels. Use the target cpu. Its log says:\n%s"),
               valid);
  return FALSE;
}

static gboolean
find_kernels (cl_program program, PlCode *code, GError **error)
{
  cl_int status = CL_SUCCESS;

  for (guint i = 0; code->source && i < code->nests->len && status == CL_SUCCESS; i++)
    {
      g_autofree char *name = g_strdup_printf ("%s_%u", code->kernel->label, i);

      code->loaded[i].on_device = clCreateKernel (program, name, &status);
    }
  return check (status, "clCreateKernel", error);
}

gboolean
pl_opencl_load (GPtrArray *codes, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  cl_program program;
  gboolean loaded;
  cl_int status;

  for (guint i = 0; i < codes->len; i++)
    if (((PlCode *) codes->pdata[i])->source)
      g_ptr_array_add (sources, ((PlCode *) codes->pdata[i])->source);
  if (sources->len == 0)
    return TRUE;
  if (!pl_opencl_device_get (error))
    return FALSE;

  program =
      clCreateProgramWithSource (device.context, sources->len, (const char **) sources->pdata, NULL, &status);
  if (!check (status, "clCreateProgramWithSource", error))
    return FALSE;
  loaded = build (program, error);
  for (guint i = 0; loaded && i < codes->len; i++)
    loaded = find_kernels (program, codes->pdata[i], error);
  clReleaseProgram (program);
  return loaded;
}

void
pl_opencl_unload (GPtrArray *codes)
{
  for (guint i = 0; i < codes->len; i++)
    {
      PlCode *code = codes->pdata[i];

      for (guint k = 0; k < code->nests->len; k++)
        if (code->loaded[k].on_device)
          clReleaseKernel (g_steal_pointer (&code->loaded[k].on_device));
    }
}

gpointer
pl_opencl_buffer_new (gint64 size, gconstpointer contents, GError **error)
{
  cl_int status;
  cl_mem buffer = clCreateBuffer (
      device.context, contents && size ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE,
      (size_t) MAX (size, 1), size ? (gpointer) contents : NULL, &status);

  return check (status, "clCreateBuffer", error) ? buffer : NULL;
}

void
pl_opencl_buffer_free (gpointer buffer)
{
  clReleaseMemObject (buffer);
}

gboolean
pl_opencl_write (gpointer buffer, gconstpointer data, gint64 size, GError **error)
{
  return size == 0
         || check (
             clEnqueueWriteBuffer (device.queue, buffer, CL_TRUE, 0, (size_t) size, data, 0, NULL, NULL),
             "clEnqueueWriteBuffer", error);
}

gboolean
pl_opencl_read (gpointer buffer, gpointer data, gint64 size, GError **error)
{
  return size == 0
         || check (clEnqueueReadBuffer (device.queue, buffer, CL_TRUE, 0, (size_t) size, data, 0, NULL, NULL),
                   "clEnqueueReadBuffer", error);
}

gboolean
pl_opencl_launch (const PlNestCode *nest, guint n_buffers, gpointer const *buffers, GError **error)
{
  size_t group = 1, n_items;

  for (guint i = 0; i < n_buffers; i++)
    if (!check (clSetKernelArg (nest->on_device, i, sizeof (cl_mem), &buffers[i]), "clSetKernelArg", error))
      return FALSE;
  clGetKernelWorkGroupInfo (nest->on_device, device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group,
                            NULL);
  /* A nest without a parallel loop does not test its work-item's number, so it must have just one. */
  group = nest->n_steps == 1 ? 1 : CLAMP (group, 1, WORK_GROUP_SIZE);
  n_items = ((size_t) nest->n_steps + group - 1) / group * group;
  return check (
      clEnqueueNDRangeKernel (device.queue, nest->on_device, 1, NULL, &n_items, &group, 0, NULL, NULL),
      "clEnqueueNDRangeKernel", error);
}

gboolean
pl_opencl_wait (GError **error)
{
  return check (clFinish (device.queue), "clFinish", error);
}
