"""Joins the code blocks of the README and the manual into one program, a function for each page.

Usage: manual.py OUTPUT PAGE...   The program takes a page's name, and runs its blocks in order.
"""

import re
import sys
from pathlib import Path

output, *pages = map(Path, sys.argv[1:])
includes = ["#include <iostream>", "#include <string>", "#include <semspace/semspace.hpp>"]
code, calls = [], []

for page in pages:
    text = page.read_text(encoding="utf-8")
    outside, inside = [], []
    for block in re.finditer(r"^```cpp\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        includes += re.findall(r"^#include.*", block[1], re.MULTILINE)
        body = re.sub(r"^#include.*", "", block[1], flags=re.MULTILINE)
        line = text.count("\n", 0, block.start(1)) + 1
        if "int main()" in body:  # a whole program
            body = body.replace("int main()", f"void main_of_{page.stem}()")
            inside.append(f"main_of_{page.stem}();")
        is_outside = body.lstrip().startswith("// At namespace scope") or "main_of_" in body
        (outside if is_outside else inside).append(f'#line {line} "{page}"\n{body}')
    code += [*outside, f"void page_{page.stem}() {{", *inside, "}"]
    calls.append(f'  if (page == "{page.stem}") page_{page.stem}();')

main = ["int main(int, char** argv) {", "  const std::string page = argv[1];", *calls, "}\n"]
output.write_text("\n".join([*includes, "namespace ss = semspace;", *code, *main]), "utf-8")
