#include "compiler/onnx/pl-npy.h"
#include "core/pl-error.h"

#include <string.h>

/* Written by NumPy, in base 64: x = arange(6, dtype="f4").reshape(2, 3) and ids.0 = array([-1, 7]).
 * The last was written with the zipfile module's zip64 limits set to 1. */
static const char stored[] =
    "UEsDBC0AAAAAAAAAIQBP6QAq//////////8FABQAeC5ucHkBABAAmAAAAAAAAACYAAAAAAAAAJNOVU1QWQEAdgB7J2Rlc2NyJzog"
    "JzxmNCcsICdmb3J0cmFuX29yZGVyJzogRmFsc2UsICdzaGFwZSc6ICgyLCAzKSwgfSAgICAgICAgICAgICAgICAgICAgICAgICAg"
    "ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAKAAAAAAAAgD8AAABAAABAQAAAgEAAAKBAUEsDBC0AAAAAAAAAIQDD7vqY"
    "//////////8JABQAaWRzLjAubnB5AQAQAJAAAAAAAAAAkAAAAAAAAACTTlVNUFkBAHYAeydkZXNjcic6ICc8aTgnLCAnZm9ydHJh"
    "bl9vcmRlcic6IEZhbHNlLCAnc2hhcGUnOiAoMiwpLCB9ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg"
    "ICAgICAgICAgICAgICAgICAgCv//////////BwAAAAAAAABQSwECLQMtAAAAAAAAACEAT+kAKpgAAACYAAAABQAAAAAAAAAAAAAA"
    "gAEAAAAAeC5ucHlQSwECLQMtAAAAAAAAACEAw+76mJAAAACQAAAACQAAAAAAAAAAAAAAgAHPAAAAaWRzLjAubnB5UEsFBgAAAAAC"
    "AAIAagAAAJoBAAAAAA==";
static const char deflated[] =
    "UEsDBC0AAAAIAAAAIQBP6QAq//////////8FABQAeC5ucHkBABAAmAAAAAAAAABVAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxcpG6l"
    "oG6TZqKuo6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GkY6CsaaOgq1CmQDLgYwaLAHEg5ABMQNQLzAAQBQSwMELQAAAAgA"
    "AAAhAMPu+pj//////////wkAFABpZHMuMC5ucHkBABAAkAAAAAAAAABKAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxcpG6loG6TaaGu"
    "o6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GkY6mjoKtQoUAK7/UMDOAAEAUEsBAi0DLQAAAAgAAAAhAE/pACpVAAAAmAAA"
    "AAUAAAAAAAAAAAAAAIABAAAAAHgubnB5UEsBAi0DLQAAAAgAAAAhAMPu+phKAAAAkAAAAAkAAAAAAAAAAAAAAIABjAAAAGlkcy4w"
    "Lm5weVBLBQYAAAAAAgACAGoAAAARAQAAAAA=";
static const char zip64[] =
    "UEsDBC0AAAAIAAAAIQBP6QAq//////////8FABQAeC5ucHkBABAAmAAAAAAAAABVAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxcpG6l"
    "oG6TZqKuo6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GkY6CsaaOgq1CmQDLgYwaLAHEg5ABMQNQLzAAQBQSwMELQAAAAgA"
    "AAAhAMPu+pj//////////wkAFABpZHMuMC5ucHkBABAAkAAAAAAAAABKAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxcpG6loG6TaaGu"
    "o6Cell9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GkY6mjoKtQoUAK7/UMDOAAEAUEsBAi0DLQAAAAgAAAAhAE/pACr/////////"
    "/wUAFAAAAAAAAAAAAIABAAAAAHgubnB5AQAQAJgAAAAAAAAAVQAAAAAAAABQSwECLQMtAAAACAAAACEAw+76mP//////////CQAc"
    "AAAAAAAAAAAAgAH/////aWRzLjAubnB5AQAYAJAAAAAAAAAASgAAAAAAAACMAAAAAAAAAFBLBgYsAAAAAAAAAC0ALQAAAAAAAAAA"
    "AAIAAAAAAAAAAgAAAAAAAACaAAAAAAAAABEBAAAAAAAAUEsGBwAAAACrAQAAAAAAAAEAAABQSwUGAAAAAAIAAgCaAAAAEQEAAAAA";

static GBytes *
decode (const char *text)
{
  gsize size;
  guchar *data = g_base64_decode (text, &size);

  return g_bytes_new_take (data, size);
}

static GBytes *
make_npy (guint8 version, const char *header, gconstpointer data, gsize size)
{
  const guint8 start[] = { 0x93, 'N', 'U', 'M', 'P', 'Y', version, 0, (guint8) strlen (header), 0, 0, 0 };
  GByteArray *file = g_byte_array_new ();

  g_byte_array_append (file, start, version == 1 ? 10 : 12);
  g_byte_array_append (file, (const guint8 *) header, (guint) strlen (header));
  return g_byte_array_free_to_bytes (g_byte_array_append (file, data, (guint) size));
}

static void
assert_array (const PlNpyArray *array, const char *name, const char *type, gconstpointer data, gsize size)
{
  g_autoptr (GBytes) expected = g_bytes_new_static (data, size);

  g_assert_cmpstr (array->name, ==, name);
  g_assert_cmpstr (array->type->text, ==, type);
  g_assert_true (g_bytes_equal (array->data, expected));
  g_assert_cmpuint ((guintptr) g_bytes_get_data (array->data, NULL) % pl_dtype_size (array->type->dtype), ==,
                    0);
}

static void
test_npy (void)
{
  static const struct
  {
    guint8 version;
    const char *header;
    const char *type;
    gsize size;
    const char *in_file;
    const char *in_memory;
  } cases[] = {
    { 1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }\n", "f32[2]", 8, "abcdefgh", "abcdefgh" },
    { 2, "{'descr': '>i4', 'fortran_order': False, 'shape': (2L, 1L), }", "i32[2,1]", 8, "abcdefgh",
      "dcbahgfe" },
    { 3, "{\"shape\":(),\"fortran_order\":False,\"descr\":\">f8\"}", "f64[]", 8, "abcdefgh", "hgfedcba" },
    { 1, "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3, 2), }", "u8[2,3,2]", 12, "agciekbhdjfl",
      "abcdefghijkl" },
    { 1, "{'descr': '>f2', 'fortran_order': True, 'shape': (2, 2), }", "f16[2,2]", 8, "bafedchg",
      "abcdefgh" },
    { 1, "{'descr': '|b1', 'fortran_order': True, 'shape': (0, 3), }", "bool[0,3]", 0, "", "" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) file = make_npy (cases[i].version, cases[i].header, cases[i].in_file, cases[i].size);
      g_autoptr (GError) error = NULL;
      g_autoptr (GPtrArray) arrays = pl_npy_read (file, "a.npy", &error);

      g_assert_no_error (error);
      g_assert_true (pl_npy_sniff (file));
      g_assert_cmpuint (arrays->len, ==, 1);
      assert_array (arrays->pdata[0], NULL, cases[i].type, cases[i].in_memory, cases[i].size);
    }
}

static void
test_bad_npy (void)
{
  static const char *const cases[][2] = {
    { "{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "astype" },
    { "{'descr': '<f16', 'fortran_order': False, 'shape': ()}", "astype" },
    { "{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': ()}", "astype" },
    { "{'descr': '<f4', 'fortran_order': False, 'shape': (2,)}", "fewer elements" },
    { "{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "fewer elements" },
    { "{'descr': '<f4', 'fortran_order': False, 'shape': (1,1,1,1,1,1,1,1,1,1,1,1,1)}", "more axes" },
    { "{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}", "damaged" },
    { "{'descr': '<f4', 'shape': (1,)}", "damaged" },
    { "{'descr': '<f4', 'fortran_order': False, 'shape': (1,)}", "versions 1 to 3" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) file = make_npy (i + 1 < G_N_ELEMENTS (cases) ? 1 : 4, cases[i][0], "abcd", 4);
      g_autoptr (GError) error = NULL;

      g_assert_null (pl_npy_read (file, "a.npy", &error));
      g_assert_error (error, PL_ERROR, PL_ERROR_INPUT);
      g_assert_true (g_str_has_prefix (error->message, "a.npy: "));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

static void
assert_fixture_arrays (GPtrArray *arrays)
{
  static const float x[] = { 0, 1, 2, 3, 4, 5 };
  static const gint64 ids[] = { -1, 7 };

  g_assert_cmpuint (arrays->len, ==, 2);
  assert_array (arrays->pdata[0], "x", "f32[2,3]", x, sizeof x);
  assert_array (arrays->pdata[1], "ids.0", "i64[2]", ids, sizeof ids);
}

static void
test_npz (gconstpointer fixture)
{
  g_autoptr (GBytes) file = decode (fixture);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) arrays = pl_npy_read (file, "a.npz", &error);

  g_assert_no_error (error);
  g_assert_true (pl_npy_sniff (file));
  assert_fixture_arrays (arrays);
}

/* A file that is cut short is refused, and one with a wrong byte never gives wrong numbers. */
static void
test_damaged_npz (gconstpointer fixture)
{
  g_autoptr (GBytes) file = decode (fixture);
  gsize size;
  const guint8 *data = g_bytes_get_data (file, &size);

  for (gsize i = 0; i < size; i++)
    {
      guint8 *copy = g_memdup2 (data, size);
      g_autoptr (GBytes) changed = g_bytes_new_take (copy, size);
      g_autoptr (GBytes) cut = g_bytes_new (data, i);
      g_autoptr (GPtrArray) arrays = NULL;
      g_autoptr (GError) error = NULL;

      g_assert_null (pl_npy_read (cut, "a.npz", &error));
      g_assert_error (error, PL_ERROR, PL_ERROR_INPUT);
      g_clear_error (&error);

      copy[i] ^= 0xff;
      arrays = pl_npy_read (changed, "a.npz", &error);
      if (!arrays)
        {
          g_assert_error (error, PL_ERROR, PL_ERROR_INPUT);
          continue;
        }
      /* No checksum covers the names. */
      for (guint k = 0; k < arrays->len; k++)
        {
          PlNpyArray *array = arrays->pdata[k];

          g_free (array->name);
          array->name = g_strdup (k ? "ids.0" : "x");
        }
      assert_fixture_arrays (arrays);
    }
}

static void
test_other_files (void)
{
  g_autoptr (GBytes) text = g_bytes_new_static ("1, 2, 3\n", 8);
  g_autoptr (GBytes) empty = g_bytes_new (NULL, 0);
  g_autoptr (GError) error = NULL;

  g_assert_false (pl_npy_sniff (text));
  g_assert_false (pl_npy_sniff (empty));
  g_assert_null (pl_npy_read (text, "a.csv", &error));
  g_assert_nonnull (strstr (error->message, "a.csv: this is not a NumPy array"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compiler/npy/arrays", test_npy);
  g_test_add_func ("/compiler/npy/bad-arrays", test_bad_npy);
  g_test_add_func ("/compiler/npy/other-files", test_other_files);
  g_test_add_data_func ("/compiler/npy/archive/stored", stored, test_npz);
  g_test_add_data_func ("/compiler/npy/archive/deflated", deflated, test_npz);
  g_test_add_data_func ("/compiler/npy/archive/zip64", zip64, test_npz);
  g_test_add_data_func ("/compiler/npy/damaged-archive/stored", stored, test_damaged_npz);
  g_test_add_data_func ("/compiler/npy/damaged-archive/deflated", deflated, test_damaged_npz);
  g_test_add_data_func ("/compiler/npy/damaged-archive/zip64", zip64, test_damaged_npz);
  return g_test_run ();
}
