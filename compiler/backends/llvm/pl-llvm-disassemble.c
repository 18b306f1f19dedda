/* Matches loaded machine code with its listing. */
#include "compiler/backends/llvm/pl-llvm-private.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

#define LONGEST_INSTRUCTION 16

static LLVMDisasmContextRef
open_disassembler (const PlProcessor *processor)
{
  LLVMInitializeAllDisassemblers ();
  return LLVMCreateDisasmCPUFeatures (processor->triple, processor->cpu, processor->features, NULL, 0, NULL,
                                      NULL);
}

GArray *
pl_llvm_find_instructions (const PlLlvmModule *self, PlNestFunc function, const GPtrArray *listed)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gsize));
  LLVMDisasmContextRef disassembler = open_disassembler (self->processor);
  gsize offset = 0;

  while (disassembler && ends->len < listed->len)
    {
      const char *expected = ((const PlNode *) listed->pdata[ends->len])->op->name;
      char text[256] = "";
      gsize size = LLVMDisasmInstruction (disassembler, (uint8_t *) function + offset, LONGEST_INSTRUCTION,
                                          offset, text, sizeof text);

      offset += size;
      /* The listing leaves out the padding that aligns loops. */
      if (g_str_has_prefix (g_strchug (text), "nop") && !g_str_has_prefix (expected, "nop"))
        continue;
      /* One instruction can have several spellings, but they start alike. */
      if (size == 0 || text[0] != expected[0])
        break;
      g_array_append_val (ends, offset);
    }
  g_clear_pointer (&disassembler, LLVMDisasmDispose);
  return ends->len == listed->len ? g_steal_pointer (&ends) : NULL;
}
