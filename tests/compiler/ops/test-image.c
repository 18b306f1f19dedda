/* Operators on images, against values worked out from their definitions. */
#include "tests/compiler/pl-test-graph.h"

#define OUT "\n o = Output(y)\n"
#define ROW "x = Const {value=[1,2,3]} : f32[1,1,3]\n"
#define SQUARE "x = Const {value=[1,2,3,4]} : f32[1,1,2,2]\n"
#define RAMP "x = Const {value=[0,10,20,30]} : f32[4]\n none = Const : f32[0]\n"

/* Pixel i adds its value times tap k at i × stride + k × dilation, which is then cropped. */
static void
check_conv_transpose (int n_taps, int stride, int dilation, int crop)
{
  static const char *const filters[] = { "1", "1,5", "1,5,25", "1,5,25,125" };
  int length = 2 * stride + (n_taps - 1) * dilation + 1 - crop;
  g_autofree char *text =
      g_strdup_printf (ROW "w = Const {value=[%s]} : f32[1,1,%d]\n"
                           "y = ConvTranspose(x, w) {strides=[%d], dilations=[%d], pads=[%d,0]}" OUT,
                       filters[n_taps - 1], n_taps, stride, dilation, crop);
  g_autofree char *type = g_strdup_printf ("f32[1,1,%d]", length);
  double expected[32] = { 0 };

  for (int i = 0; i < 3; i++)
    for (int k = 0, weight = 1; k < n_taps; k++, weight *= 5)
      expected[i * stride + k * dilation] += (i + 1) * weight;
  pl_assert_output_is (text, 0, type, expected + crop, (gsize) length);
}

static void
test_conv_transpose (void)
{
  for (int n_taps = 1; n_taps <= 4; n_taps++)
    for (int stride = 1; stride <= 4; stride++)
      for (int dilation = 1; dilation <= 3; dilation++)
        check_conv_transpose (n_taps, stride, dilation, (n_taps + dilation) % 3);
}

static void
test_conv_transpose_groups (void)
{
  pl_assert_output (
      "x = Const {value=[1,2,10,20]} : f32[1,2,2]\n w = Const {value=[1,2,3,4,5,6]} : f32[2,1,3]\n"
      "y = ConvTranspose(x, w) {group=2, strides=[2]}" OUT,
      0, "f32[1,2,5]", 1, 2, 5, 4, 6, 40, 50, 140, 100, 120);
  pl_assert_output (
      "x = Const {value=[1,10]} : f32[1,2,1]\n w = Const {value=[1,2,3,4,5,6,7,8]} : f32[2,2,2]\n"
      "b = Const {value=[0,100,200,300]} : f32[4]\n"
      "y = ConvTranspose(x, w, b) {group=2, strides=[2]}" OUT,
      0, "f32[1,4,2]", 1, 2, 103, 104, 250, 260, 370, 380);
}

static void
test_symbolic_sizes (void)
{
  g_autoptr (PlTestGraph) graph =
      pl_test_graph_new ("x = Input \"x\" : f32[batch,4,h,w]\n w = Const \"w\" : f32[4,8,4,4]\n"
                         "t = ConvTranspose(x, w) {strides=[2,2], pads=[1,1,1,1]}\n"
                         "s = Const {value=[1,1,3,1]} : f32[4]\n r = Resize(t, s) {opset=10}\n"
                         "y = DepthToSpace(r) {blocksize=2}" OUT);

  g_assert_cmpstr (pl_test_graph_node (graph, "infer-shapes", "y")->type->text, ==,
                   "f32[batch,2,\"12*h\",\"4*w\"]");
}

static void
test_resize (void)
{
  /* Halving widens the triangle to the weights 1, 3, 3, 1. */
  pl_assert_output (RAMP "s = Const {value=[0.5]} : f32[1]\n"
                         "y = Resize(x, none, s) {mode=\"linear\", antialias=1}" OUT,
                    0, "f32[2]", 6.25, 23.75);
  pl_assert_output (RAMP "s = Const {value=[0.5]} : f32[1]\n"
                         "y = Resize(x, none, s) {mode=\"linear\", antialias=1, exclude_outside=1}" OUT,
                    0, "f32[2]", 50. / 7, 160. / 7);
  pl_assert_output (RAMP "r = Const {value=[0.5,1.5]} : f32[2]\n n = Const {value=[3]} : i64[1]\n"
                         "y = Resize(x, r, none, n) {mode=\"linear\", extrapolation_value=-1.0, "
                         "coordinate_transformation_mode=\"tf_crop_and_resize\"}" OUT,
                    0, "f32[3]", 15, 30, -1);
  pl_assert_output (SQUARE
                    "none = Const : f32[0]\n n = Const {value=[9,4]} : i64[2]\n"
                    "y = Resize(x, none, none, n) {axes=[3,2], keep_aspect_ratio_policy=\"not_larger\"}" OUT,
                    0, "f32[1,1,4,4]", 1, 1, 2, 2, 1, 1, 2, 2, 3, 3, 4, 4, 3, 3, 4, 4);
}

/* The cubic filter overshoots a step by a tenth. */
static void
test_resize_saturates (void)
{
  pl_assert_output (
      "x = Const {value=[0,255]} : u8[2]\n none = Const : f32[0]\n s = Const {value=[2]} : f32[1]\n"
      "y = Resize(x, none, s) {mode=\"cubic\"}" OUT,
      0, "u8[4]", 0, 58, 197, 255);
}

static void
test_rearranging (void)
{
  pl_assert_output (ROW "n = Const {value=[6]} : i64[1]\n y = CenterCropPad(x, n) {axes=[-1]}" OUT, 0,
                    "f32[1,1,6]", 0, 1, 2, 3, 0, 0);
  pl_assert_output ("x = Const {value=[1,2,3,10,20,30]} : f32[1,2,3]\n n = Const {value=[4]} : i64[1]\n"
                    "k = Const {value=[2]} : i64[1]\n y = Col2Im(x, n, k)" OUT,
                    0, "f32[1,1,4]", 1, 12, 23, 30);
}

static void
test_group_normalization (void)
{
#define CHANNELS "x = Const {value=[1,3,10,30]} : f32[1,4,1]\n b = Const {value=[5]} : f32[1]\n"
  pl_assert_output (CHANNELS "s = Const {value=[1,2]} : f32[2]\n"
                             "y = GroupNormalization(x, s, b) {num_groups=2, epsilon=0.0, opset=18}" OUT,
                    0, "f32[1,4,1]", 4, 6, 3, 7);
  pl_assert_output (CHANNELS "s = Const {value=[1,2,3,4]} : f32[4]\n"
                             "y = GroupNormalization(x, s, b) {num_groups=2, epsilon=0.0, opset=21}" OUT,
                    0, "f32[1,4,1]", 4, 7, 2, 9);
}

static void
test_sampling (void)
{
  pl_assert_output (ROW "g = Const {value=[0.5,1.5,1e30,nan]} : f32[1,4,1]\n"
                        "y = GridSample(x, g) {align_corners=1}" OUT,
                    0, "f32[1,1,4]", 2.5, 1.5, 0, 0);
  pl_assert_output (ROW "g = Const {value=[1.5,-3.5]} : f32[1,2,1]\n"
                        "y = GridSample(x, g) {align_corners=1, padding_mode=\"reflection\"}" OUT,
                    0, "f32[1,1,2]", 2.5, 2.5);
  pl_assert_output ("t = Const {value=[2,0,1,0,1,3]} : f32[1,2,3]\n n = Const {value=[1,1,1,2]} : i64[4]\n"
                    "y = AffineGrid(t, n)" OUT,
                    0, "f32[1,1,2,2]", 0, 3, 2, 3);
  pl_assert_output (ROW
                    "w = Const {value=[1,10]} : f32[1,1,2]\n d = Const {value=[0.5,0,0,0.5]} : f32[1,2,2]\n"
                    "y = DeformConv(x, w, d)" OUT,
                    0, "f32[1,1,2]", 21.5, 17);
}

static void
test_regions (void)
{
  pl_assert_output (SQUARE "r = Const {value=[0,0,0,1,1,0,5,5,6,6]} : f32[2,5]\n"
                           "y = MaxRoiPool(x, r) {pooled_shape=[1,2]}" OUT,
                    0, "f32[2,1,1,2]", 3, 4, 0, 0);
  pl_assert_output (SQUARE "r = Const {value=[0,0,2,2,-1e30,-1e30,1e30,1e30]} : f32[2,4]\n"
                           "i = Const {value=[0,0]} : i64[2]\n y = RoiAlign(x, r, i)" OUT,
                    0, "f32[2,1,1,1]", 2.5, 0);
  pl_assert_refused (
      SQUARE "r = Const {value=[1,0,0,1,1]} : f32[1,5]\n y = MaxRoiPool(x, r) {pooled_shape=[1,1]}" OUT,
      "*batch index 1*");
}

static void
test_refusals (void)
{
  pl_assert_refused (ROW "y = ConvTranspose(x, x) {pads=[3,3]}" OUT, "*pads*");
  pl_assert_refused (ROW "y = ConvTranspose(x, x) {output_shape=[1,2]}" OUT, "*output_shape*");
  pl_assert_refused (RAMP "s = Const {value=[nan]} : f32[1]\n y = Resize(x, none, s)" OUT, "*scales*");
  pl_assert_refused (RAMP "y = Resize(x, none, none)" OUT, "*scales*");
  pl_assert_refused (SQUARE "y = SpaceToDepth(x) {blocksize=3}" OUT, "*blocksize*");
  pl_assert_refused (SQUARE "y = DepthToSpace(x) {blocksize=0}" OUT, "*blocksize*");
  pl_assert_refused (ROW "y = GroupNormalization(x, x, x) {num_groups=2}" OUT, "*num_groups*");
  pl_assert_refused (ROW "y = GridSample(x, x)" OUT, "*input 1*");
  pl_assert_refused (ROW "i = Const {value=[0,2,6]} : i64[1,1,3]\n"
                         "y = MaxUnpool(x, i) {kernel_shape=[2], strides=[2]}" OUT,
                     "*index 6 is out of range*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/image/conv-transpose", test_conv_transpose);
  g_test_add_func ("/compiler/ops/image/conv-transpose-groups", test_conv_transpose_groups);
  g_test_add_func ("/compiler/ops/image/symbolic-sizes", test_symbolic_sizes);
  g_test_add_func ("/compiler/ops/image/resize", test_resize);
  g_test_add_func ("/compiler/ops/image/resize-saturates", test_resize_saturates);
  g_test_add_func ("/compiler/ops/image/rearranging", test_rearranging);
  g_test_add_func ("/compiler/ops/image/group-normalization", test_group_normalization);
  g_test_add_func ("/compiler/ops/image/sampling", test_sampling);
  g_test_add_func ("/compiler/ops/image/regions", test_regions);
  g_test_add_func ("/compiler/ops/image/refusals", test_refusals);
  return g_test_run ();
}
