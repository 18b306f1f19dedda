/* Fourier transforms, against their definition. */
#include "kernels/pl-fft.h"
#include "tests/compiler/pl-test-graph.h"

#include <complex.h>
#include <math.h>

#define OUT "\n o = Output(y)\n"
#define LONGEST 150

static double complex
sample (int j)
{
  return j % 7 - 3 + I * (j * j % 5);
}

static void
test_every_length (void)
{
  for (int n = 1; n <= LONGEST; n++)
    {
      PlFft *fft = pl_fft_new (n);
      PlComplex data[LONGEST];

      for (int j = 0; j < n; j++)
        data[j] = (PlComplex) { creal (sample (j)), cimag (sample (j)) };
      pl_fft_run (fft, data);
      pl_fft_free (fft);
      for (int k = 0; k < n; k++)
        {
          double complex sum = 0;

          for (int j = 0; j < n; j++)
            sum += sample (j) * cexp (-2 * G_PI * I * j * k / n);
          g_assert_cmpfloat (cabs (sum - data[k].re - I * data[k].im), <, 1e-9);
        }
    }
}

static void
test_one_side_and_back (void)
{
  static const char *const text = "x = Const {value=[1,2,3,4]} : f32[1,4,1]\n s = DFT(x) {onesided=1}\n"
                                  "y = DFT(s) {onesided=1, inverse=1}\n spectrum = Output(s)" OUT;

  pl_assert_output (text, 0, "f32[1,3,2]", 10, 0, -2, 2, -2, 0);
  pl_assert_output (text, 1, "f32[1,4,1]", 1, 2, 3, 4);
}

static void
test_frames_without_parts (void)
{
  pl_assert_output ("x = Const {value=[1,2,3,4,5]} : f32[1,5]\n step = Const {value=[2]} : i64[1]\n"
                    "w = Const {value=[1,10]} : f32[2]\n y = STFT(x, step, w)" OUT,
                    0, "f32[1,2,2,2]", 21, 0, -19, 0, 43, 0, -37, 0);
}

static void
test_refusals (void)
{
  pl_assert_refused ("x = Input \"x\" : f32[1,4,3]\n y = DFT(x)" OUT, "*input 0*");
  pl_assert_refused ("x = Input \"x\" : f32[1,4,2]\n y = DFT(x) {axis=2, opset=17}" OUT, "*axis*");
  pl_assert_refused ("x = Input \"x\" : f32[1,4]\n step = Const {value=[0]} : i64[1]\n y = STFT(x, step)" OUT,
                     "*input 1 is 0*");
  pl_assert_refused (
      "x = Input \"x\" : f32[1,4]\n step = Const {value=[1]} : i64[1]\n w = Const \"w\" : f32[8]\n"
      "y = STFT(x, step, w)" OUT,
      "*no whole frame*");
}

int
main (int argc, char **argv)
{
  pl_test_init (&argc, &argv);
  g_test_add_func ("/compiler/ops/signal/every-length", test_every_length);
  g_test_add_func ("/compiler/ops/signal/one-side-and-back", test_one_side_and_back);
  g_test_add_func ("/compiler/ops/signal/frames-without-parts", test_frames_without_parts);
  g_test_add_func ("/compiler/ops/signal/refusals", test_refusals);
  return g_test_run ();
}
