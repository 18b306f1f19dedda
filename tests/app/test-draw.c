#include "app/draw/pl-squarify.h"

#include <math.h>

#define MOST_TILES 40

static double
find_overlap (PlRect a, PlRect b)
{
  return fmax (0, fmin (a.x + a.width, b.x + b.width) - fmax (a.x, b.x))
         * fmax (0, fmin (a.y + a.height, b.y + b.height) - fmax (a.y, b.y));
}

static void
test_tiles_fill_their_area (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint count = 1; count <= MOST_TILES; count++)
    {
      PlRect area = { 5, 7, g_rand_double_range (random, 10, 900), g_rand_double_range (random, 10, 900) },
             tiles[MOST_TILES];
      double sizes[MOST_TILES], total = 0;

      for (guint i = 0; i < count; i++)
        total += sizes[i] = (i ? sizes[i - 1] : 1) * g_rand_double_range (random, 0.3, 1);
      pl_squarify (area, count, sizes, tiles);
      for (guint i = 0; i < count; i++)
        {
          g_assert_cmpfloat_with_epsilon (find_overlap (tiles[i], area),
                                          area.width * area.height * sizes[i] / total, 1e-6);
          for (guint k = 0; k < i; k++)
            g_assert_cmpfloat (find_overlap (tiles[i], tiles[k]), <, 1e-6);
        }
    }
}

static void
test_equal_tiles_are_squares (void)
{
  PlRect tiles[4];

  pl_squarify ((PlRect) { 0, 0, 10, 10 }, 4, (double[]) { 1, 1, 1, 1 }, tiles);
  for (guint i = 0; i < G_N_ELEMENTS (tiles); i++)
    g_assert_cmpfloat_with_epsilon (tiles[i].width, 5, 1e-9);
}

static double
get_lightness (PlColor color)
{
  return 0.2126 * pow (color.red, 2.2) + 0.7152 * pow (color.green, 2.2) + 0.0722 * pow (color.blue, 2.2);
}

/* Then the order shows without any hue. */
static void
test_scales_grow_in_contrast (void)
{
  for (int dark = 0; dark < 2; dark++)
    for (int i = 1; i < 20; i++)
      {
        double sign = dark ? 1 : -1, less = i / 20.0, more = (i + 1) / 20.0;

        g_assert_cmpfloat (sign * get_lightness (pl_heat_color (more, dark)), >,
                           sign * get_lightness (pl_heat_color (less, dark)));
        g_assert_cmpfloat (sign * get_lightness (pl_change_color (more, dark)), >,
                           sign * get_lightness (pl_change_color (less, dark)));
        g_assert_cmpfloat (pl_change_color (more, dark).red, >, pl_change_color (more, dark).blue);
        g_assert_cmpfloat (pl_change_color (-more, dark).red, <, pl_change_color (-more, dark).blue);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/app/draw/tiles-fill-their-area", test_tiles_fill_their_area);
  g_test_add_func ("/app/draw/equal-tiles-are-squares", test_equal_tiles_are_squares);
  g_test_add_func ("/app/draw/scales-grow-in-contrast", test_scales_grow_in_contrast);
  return g_test_run ();
}
