// A Windows library has to name the file that each import comes from, and the host may be node.exe, bun.exe
// or a renamed copy. So the add-on imports nothing of Node-API. It defines the pointers that such calls go
// through, and fills them from the running program. `scripts/build.js` lists the functions.
#ifdef _WIN32
#include <windows.h>

#define IMPORT(name) FARPROC __imp_##name = GetProcAddress(GetModuleHandleW(nullptr), #name);

extern "C" {
QUANTAB_IMPORTS
}
#endif
