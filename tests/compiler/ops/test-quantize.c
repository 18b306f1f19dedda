/* Quantization and the products of quantized tensors, against sums worked out from the specifications. */
#include "tests/compiler/pl-test-graph.h"

/* Ties go to the even step before the zero point is added. */
static void
test_ties_and_saturation (void)
{
  pl_assert_output ("x = Const {value=[1,3,5,-1,-3,1000,-1000,7]} : f32[8]\n"
                    "s = Const {value=[2]} : f32[]\n"
                    "z = Const {value=[11]} : u8[]\n"
                    "y = QuantizeLinear(x, s, z)\n"
                    "o = Output(y)\n",
                    0, "u8[8]", 11, 13, 13, 11, 9, 255, 0, 15);
  pl_assert_output ("x = Const {value=[-9,-8,7,8]} : f32[4]\n"
                    "s = Const {value=[1]} : f32[]\n"
                    "y = QuantizeLinear(x, s) {output_dtype=22}\n"
                    "o = Output(y)\n",
                    0, "i4[4]", -8, -8, 7, 7);
  pl_assert_output ("x = Const {value=[-40000,300,40000,0]} : f32[4]\n"
                    "s = Const {value=[1]} : f32[]\n"
                    "z = Const {value=[-5]} : i16[]\n"
                    "y = com.microsoft.QuantizeLinear(x, s, z)\n"
                    "o = Output(y)\n",
                    0, "i16[4]", -32768, 295, 32767, -5);
}

/* The largest number of E4M3 is 448, and those from 16 to 32 are 2 apart. */
static void
test_float8 (void)
{
  pl_assert_output ("x = Const {value=[2000,-2000,35,1]} : f32[4]\n"
                    "s = Const {value=[2]} : f32[]\n"
                    "q = QuantizeLinear(x, s) {output_dtype=17}\n"
                    "y = DequantizeLinear(q, s)\n"
                    "o = Output(y)\n",
                    0, "f32[4]", 896, -896, 36, 1);
}

static void
test_last_block_is_short (void)
{
  pl_assert_output ("x = Const {value=[1,2,3,4,5]} : u4[1,5]\n"
                    "s = Const {value=[1,10,100]} : f32[1,3]\n"
                    "z = Const {value=[0,1,2]} : u4[1,3]\n"
                    "y = DequantizeLinear(x, s, z) {axis=-1, block_size=2}\n"
                    "o = Output(y)\n",
                    0, "f32[1,5]", 1, 2, 20, 30, 300);
}

static void
test_dynamic_range_of_zeros (void)
{
  pl_assert_output ("x = Const {value=[0]} : f32[3]\n"
                    "y = DynamicQuantizeLinear(x) {results=3}\n"
                    "r = Result(y) {index=1}\n"
                    "p = Output(r)\n",
                    0, "f32[]", 1);
}

/* The sum is odd and above 2^24, so f32 could not hold it. */
static void
test_sums_are_exact (void)
{
  pl_assert_output ("a = Const {value=[255]} : u8[1,1001]\n"
                    "b = Const {value=[255]} : u8[1001,1]\n"
                    "m = MatMulInteger(a, b)\n"
                    "c = Const {value=[65090000]} : i32[]\n"
                    "y = Sub(m, c)\n"
                    "o = Output(y)\n",
                    0, "i32[1,1]", 255 * 255 * 1001 - 65090000);
}

static void
test_padding_is_the_zero_point (void)
{
  pl_assert_output ("x = Const {value=[11,12,13]} : u8[1,1,3]\n"
                    "w = Const {value=[2,3,4,6,6,6]} : u8[2,1,3]\n"
                    "xz = Const {value=[10]} : u8[]\n"
                    "wz = Const {value=[1,5]} : u8[2]\n"
                    "y = ConvInteger(x, w, xz, wz) {pads=[1,1]}\n"
                    "o = Output(y)\n",
                    0, "i32[1,2,3]", 8, 14, 8, 3, 6, 5);
}

static void
test_qgemm (void)
{
  pl_assert_output ("a = Const {value=[3,4]} : u8[1,2]\n"
                    "as = Const {value=[0.5]} : f32[]\n"
                    "az = Const {value=[2]} : u8[]\n"
                    "b = Const {value=[1,2,3,4]} : i8[2,2]\n"
                    "bs = Const {value=[1,2]} : f32[2]\n"
                    "bz = Const {value=[0,1]} : i8[2]\n"
                    "c = Const {value=[1,2]} : i32[2]\n"
                    "y = com.microsoft.QGemm(a, as, az, b, bs, bz, c) {transB=1}\n"
                    "o = Output(y)\n",
                    0, "f32[1,2]", 3, 10);
}

/* The range from 0 to 255 has a scale of 1, so the input is rounded to 255 and 2. */
static void
test_dynamic_product (void)
{
  pl_assert_output ("a = Const {value=[255.0,2.4]} : f32[1,2]\n"
                    "b = Const {value=[1,-3]} : i8[2,1]\n"
                    "s = Const {value=[0.5]} : f32[1]\n"
                    "c = Const {value=[1]} : f32[1]\n"
                    "y = com.microsoft.DynamicQuantizeMatMul(a, b, s, _, c)\n"
                    "o = Output(y)\n",
                    0, "f32[1,1]", 125.5);
}

static void
test_qlinear (void)
{
  pl_assert_output ("a = Const {value=[10,14,255]} : u8[3]\n"
                    "s = Const {value=[0.5]} : f32[]\n"
                    "z = Const {value=[10]} : u8[]\n"
                    "t = Const {value=[0.25]} : f32[]\n"
                    "y = com.microsoft.QLinearAdd(a, s, z, a, t, z, t, z)\n"
                    "o = Output(y)\n",
                    0, "u8[3]", 10, 22, 255);
  pl_assert_output ("a = Const {value=[-4,4]} : i8[2]\n"
                    "s = Const {value=[1]} : f32[]\n"
                    "t = Const {value=[2]} : f32[]\n"
                    "z = Const {value=[0]} : i8[]\n"
                    "y = com.microsoft.QLinearConcat(t, z, a, s, z, a, t, z) {axis=0}\n"
                    "o = Output(y)\n",
                    0, "i8[4]", -2, 2, -4, 4);
}

/* The byte 0x9a holds the codes 10 and 9, and the zero point is 8 unless one is given. */
static void
test_packed_weights (void)
{
  pl_assert_output ("a = Const {value=[1,10,100]} : f32[1,3]\n"
                    "b = Const {value=[154,1]} : u8[1,2,1]\n"
                    "s = Const {value=[1,2]} : f32[2]\n"
                    "y = com.microsoft.MatMulNBits(a, b, s) {K=3, N=1, bits=4, block_size=2}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1]", 2 + 10 - 1400);
  pl_assert_output ("a = Const {value=[1,10,100]} : f32[1,3]\n"
                    "b = Const {value=[154,1]} : u8[1,2,1]\n"
                    "s = Const {value=[1,2]} : f32[2]\n"
                    "z = Const {value=[9]} : u8[1]\n"
                    "y = com.microsoft.MatMulNBits(a, b, s, z) {K=3, N=1, bits=4, block_size=2}\n"
                    "o = Output(y)\n",
                    0, "f32[1,1]", 1 + 0 + 200);
}

static void
test_refusals (void)
{
  pl_assert_refused ("x = Input \"x\" : f32[2,3]\n"
                     "s = Input \"s\" : f32[2]\n"
                     "y = QuantizeLinear(x, s)\n"
                     "o = Output(y)\n",
                     "*input 1*does not fit*");
  pl_assert_refused ("x = Input \"x\" : u8[2,5]\n"
                     "s = Input \"s\" : f32[2,2]\n"
                     "y = DequantizeLinear(x, s) {block_size=2}\n"
                     "o = Output(y)\n",
                     "*input 1*does not fit*");
  pl_assert_refused ("a = Input \"a\" : u8[2,2]\n"
                     "z = Input \"z\" : u8[3]\n"
                     "y = MatMulInteger(a, a, z)\n"
                     "o = Output(y)\n",
                     "*input 2*does not fit*");
  pl_assert_refused ("a = Input \"a\" : f32[1,32]\n"
                     "b = Input \"b\" : u8[2,1,8]\n"
                     "s = Input \"s\" : f32[2]\n"
                     "y = com.microsoft.MatMulNBits(a, b, s) {K=32, N=2, bits=4, block_size=32}\n"
                     "o = Output(y)\n",
                     "*input 1*size of 32*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/quantize/ties-and-saturation", test_ties_and_saturation);
  g_test_add_func ("/compiler/ops/quantize/float8", test_float8);
  g_test_add_func ("/compiler/ops/quantize/last-block-is-short", test_last_block_is_short);
  g_test_add_func ("/compiler/ops/quantize/dynamic-range-of-zeros", test_dynamic_range_of_zeros);
  g_test_add_func ("/compiler/ops/quantize/sums-are-exact", test_sums_are_exact);
  g_test_add_func ("/compiler/ops/quantize/padding-is-the-zero-point", test_padding_is_the_zero_point);
  g_test_add_func ("/compiler/ops/quantize/qgemm", test_qgemm);
  g_test_add_func ("/compiler/ops/quantize/dynamic-product", test_dynamic_product);
  g_test_add_func ("/compiler/ops/quantize/qlinear", test_qlinear);
  g_test_add_func ("/compiler/ops/quantize/packed-weights", test_packed_weights);
  g_test_add_func ("/compiler/ops/quantize/refusals", test_refusals);
  return g_test_run ();
}
